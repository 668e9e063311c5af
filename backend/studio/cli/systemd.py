"""What the service tells systemd, when it runs under it: see sd_notify(3) and sd-daemon(3)."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import AsyncIterator

PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4}


class JournalFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = f"<{PRIORITIES.get(record.levelno, 3)}>"
        return "\n".join(prefix + line for line in super().format(record).splitlines())


def logs_to_journal() -> bool:
    """The variable is inherited, so it counts only if it names this very stream."""
    stream = os.fstat(2)
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"


@contextlib.asynccontextmanager
async def supervised(status: str) -> AsyncIterator[None]:
    """Ready for as long as the block lasts. The watchdog is fed from the event loop, so a stuck loop starves it."""
    # Taken away, or a child such as systemd-run would speak in studio's name.
    address = os.environ.pop("NOTIFY_SOCKET", "")
    interval_s = int(os.environ.pop("WATCHDOG_USEC", 0)) / 3e6

    def notify(message: str) -> None:
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            if address:
                systemd.sendto(
                    message.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if address[0] == "@" else address
                )

    async def feed() -> None:
        while interval_s:
            notify("WATCHDOG=1")
            await asyncio.sleep(interval_s)

    notify(f"READY=1\nSTATUS={status}")
    feeding = asyncio.create_task(feed())
    try:
        yield
    finally:
        feeding.cancel()
        notify("STOPPING=1")
