"""One listening socket, served by Uvicorn."""

import contextlib
import errno
import socket
import ssl
from collections.abc import AsyncIterator

import uvicorn
from starlette.types import ASGIApp

from studio.core.errors import Conflict


def bind(address: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((address, port), backlog=128)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise Conflict(f"Cannot listen on {address}:{port}: {error.strerror}.") from None
        remedy = "Stop that, or choose another port with STUDIO_PORT or [server] port in config.toml."
        raise Conflict(f"Port {port} is taken by {_holder(address, port)}.", remedy) from None
    # asyncio does this only for sockets made with an explicit protocol. Without it a reply waits 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _holder(address: str, port: int) -> str:
    import psutil

    with contextlib.suppress(psutil.Error):
        for found in psutil.net_connections("tcp"):
            if (
                found.status == "LISTEN"
                and found.pid
                and found.laddr in ((address, port), ("0.0.0.0", port), ("::", port))
            ):
                process = psutil.Process(found.pid)
                ours = "serve" in process.cmdline() and any(word.endswith("studio") for word in process.cmdline())
                return f"{'another studio' if ours else process.name()} (process {found.pid})"
    return "another user's program"


@contextlib.asynccontextmanager
async def serving(
    api: ASGIApp, listening: socket.socket, certificate: str | None = None, key: str | None = None
) -> AsyncIterator[None]:
    config = uvicorn.Config(
        api,
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        ws_max_size=16 * 1024,
        ws_per_message_deflate=False,
        ws_ping_interval=5,
        ws_ping_timeout=10,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=1,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        # Or OpenSSL would stop and ask on the terminal.
        ssl_keyfile_password="-",
    )
    with listening:
        try:
            config.load()
        except (OSError, ssl.SSLError) as error:
            remedy = "Check tls_certificate and tls_key in config.toml: PEM files, with no passphrase."
            raise Conflict(f"Cannot use the certificate {certificate}: {error.strerror}.", remedy) from None
        # Started by hand, because `Server.serve` takes over the signals and wakes ten times a second.
        server = uvicorn.Server(config)
        server.lifespan = config.lifespan_class(config)
        await server.startup([listening])
        try:
            yield
        finally:
            await server.shutdown([listening])
