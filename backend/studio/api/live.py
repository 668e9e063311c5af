"""The state: a snapshot over HTTP, and the same kept live over one socket."""

import asyncio
import contextlib
import time
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field, ValidationError, create_model
from starlette.responses import Response

from studio.api.access import PHONE, Who
from studio.api.phones.pairing import Pairing
from studio.core.action import Caller
from studio.core.desk import Desk
from studio.core.model import Model
from studio.core.store import Store

# The panel takes a longer silence for a lost link.
HEARTBEAT_S = 0.7


class Subscription(Model):
    feeds: tuple[str, ...] = Field(max_length=50)


class Viewer(Model):
    desk: bool
    pictures: bool


def _visible(store: Store, caller: Caller) -> list[str]:
    return [name for name, one in store.slices.items() if caller.desk or not one.desk_only]


def _as_json(parts: dict[str, str]) -> str:
    return "{" + ",".join(f'"{name}":{text}' for name, text in parts.items()) + "}"


def _slices_json(store: Store, names: list[str] | set[str]) -> str:
    return _as_json({name: store.slices[name].json for name in names})


class _Client:
    """Keeps only the newest of whatever is unsent, so a client that does not read costs nothing."""

    def __init__(self, socket: WebSocket, desk: Desk, caller: Caller, viewer: Viewer) -> None:
        self._socket = socket
        self._desk = desk
        self._viewer = viewer
        self._visible = _visible(desk.store, caller)
        self._slices = set(self._visible)
        self._frames: dict[str, Model] = {}
        self._news = asyncio.Event()

    def on_change(self, name: str) -> None:
        if name in self._visible:
            self._slices.add(name)
            self._news.set()

    async def write(self) -> None:
        while True:
            self._news.clear()
            parts = {
                "now": repr(time.time()),
                "viewer": self._viewer.model_dump_json(),
                "slices": _slices_json(self._desk.store, self._slices),
                "feeds": _as_json({name: frame.model_dump_json() for name, frame in self._frames.items()}),
            }
            self._slices, self._frames = set(), {}
            await self._socket.send_text(_as_json(parts))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_S):
                    await self._news.wait()

    async def read(self) -> None:
        with contextlib.ExitStack() as listening:
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                wanted = Subscription.model_validate_json(message.get("text") or "").feeds
                # The new ones first, so that a feed in both lists is not stopped and started.
                with listening.pop_all():
                    for feed in self._desk.feeds:
                        if feed.name in wanted and (self._viewer.pictures or not feed.picture):
                            listening.enter_context(feed.listening(self._taker(feed.name)))

    def _taker(self, name: str) -> Any:
        def take(frame: Model) -> None:
            self._frames[name] = frame
            self._news.set()

        return take


def state_model(desk: Desk) -> type[BaseModel]:
    fields: dict[str, Any] = {name: (type(one.value), ...) for name, one in desk.store.slices.items()}
    return create_model("State", __doc__="A phone is not sent the slices that are for the desk alone.", **fields)


def message_model(desk: Desk, state: type[BaseModel]) -> type[BaseModel]:
    frames: dict[str, Any] = {feed.name: (feed.frame, ...) for feed in desk.feeds}
    feeds = create_model("Feeds", **frames)
    return create_model("LiveMessage", now=(float, ...), viewer=(Viewer, ...), slices=(state, ...), feeds=(feeds, ...))


def routes(desk: Desk, pairing: Pairing, state: type[BaseModel]) -> APIRouter:
    router = APIRouter(tags=["State"])

    @router.get("/api/state", response_model=state, openapi_extra=PHONE)
    async def get_state(caller: Who) -> Response:
        """Everything that studio has observed."""
        return Response(_slices_json(desk.store, _visible(desk.store, caller)), media_type="application/json")

    @router.get("/api/viewer", openapi_extra=PHONE)
    async def get_viewer(caller: Who) -> Viewer:
        """What the caller counts as. A stranger gets 401."""
        return Viewer(desk=caller.desk, pictures=pairing.may_see(caller))

    async def live(socket: WebSocket, caller: Who) -> None:
        with pairing.present(caller) as dismissed:
            await socket.accept()
            client = _Client(socket, desk, caller, await get_viewer(caller))
            unwatch = desk.store.watch(client.on_change)
            tasks = [asyncio.create_task(work) for work in (client.read(), client.write(), dismissed.wait())]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                unwatch()
                for task in tasks:
                    task.cancel()
                reading, *_ = await asyncio.gather(*tasks, return_exceptions=True)
        with contextlib.suppress(RuntimeError, WebSocketDisconnect):
            if isinstance(reading, ValidationError):
                await socket.close(1003, 'Send {"feeds": [names]}.')
            else:
                await socket.close(1008)

    vars(live)["access"] = PHONE
    router.add_api_websocket_route("/api/live", live)
    return router
