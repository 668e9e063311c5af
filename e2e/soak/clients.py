"""Panels that watch and press, one that never reads, and a witness of what OBS was really asked."""

import asyncio
import contextlib
import itertools
import json
import socket
from collections import Counter
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from rig.obs import Obs
from rig.obs_remote import identify

GENERAL_EVENTS = 1
RETRY_S = 0.1


class Panel:
    """Reconnects, as the real one does."""

    def __init__(self, port: int, feeds: list[str]) -> None:
        self._url = f"ws://127.0.0.1:{port}/api/live"
        self._feeds = feeds
        self._socket: ClientConnection | None = None
        self._with_faces: str | None = None
        self._refs = itertools.count()
        self._unanswered: dict[int, asyncio.Future[int | None]] = {}

    @property
    def faces(self) -> dict[str, Any]:
        """Parsed only when asked for, or twenty panels would cost more than the service."""
        message = self._with_faces
        return json.loads(message)["slices"]["faces"]["faces"] if message else {}

    async def press(self, key: str) -> int | None:
        """The status of the answer; 503 if there was no link, and None if it broke."""
        if self._socket is None:
            return 503
        ref = next(self._refs)
        answer = self._unanswered[ref] = asyncio.Future[int | None]()
        with contextlib.suppress(WebSocketException):
            await self._socket.send(json.dumps({"press": {"ref": ref, "key": key}}))
        return await answer

    async def run(self) -> None:
        while True:
            with contextlib.suppress(OSError, WebSocketException):
                async with connect(self._url, proxy=None, ping_interval=None, max_size=None) as self._socket:
                    await self._socket.send(json.dumps({"feeds": self._feeds}))
                    async for message in self._socket:
                        self._take(str(message))
            self._socket = self._with_faces = None
            while self._unanswered:
                self._unanswered.popitem()[1].set_result(None)
            await asyncio.sleep(RETRY_S)

    def _take(self, message: str) -> None:
        if '"faces":{"faces"' in message:
            self._with_faces = message
        if self._unanswered and '"ref":' in message:
            for answer in json.loads(message)["answers"]:
                self._unanswered.pop(answer["ref"]).set_result((answer["problem"] or {"status": 200})["status"])


async def never_read(port: int, for_s: float) -> None:
    """Asks for pictures, so that its buffers fill."""
    while True:
        with contextlib.suppress(OSError, WebSocketException), socket.socket() as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
            connection.setblocking(False)
            await asyncio.get_running_loop().sock_connect(connection, ("127.0.0.1", port))
            deaf = await connect(f"ws://127.0.0.1:{port}/api/live", sock=connection, ping_interval=None)
            try:
                await deaf.send(json.dumps({"feeds": ["obs.pictures", "obs.meters", "mic.level"]}))
                deaf.transport.pause_reading()
                await asyncio.sleep(for_s)
            finally:
                deaf.transport.abort()
        await asyncio.sleep(RETRY_S)


async def witness(obs: Obs, heard: Counter[str]) -> None:
    """Counts each announcement. It may miss some around a crash, but never makes one up."""
    while True:
        with contextlib.suppress(OSError, WebSocketException):
            async with connect(f"ws://127.0.0.1:{obs.port}", proxy=None, ping_interval=None) as link:
                await link.send(json.dumps(identify(json.loads(await link.recv()), obs.password, GENERAL_EVENTS)))
                async for message in link:
                    if (event := json.loads(message)["d"]).get("eventType") == "CustomEvent":
                        heard[event["eventData"]["tag"]] += 1
        await asyncio.sleep(RETRY_S)
