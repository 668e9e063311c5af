"""Reads the server's default devices, which on PipeWire one lasting connection cannot do.

pipewire-pulse keeps the defaults apart for each connection, and updates them from metadata events. While a new client
is being sent the metadata, PipeWire drops those events for everybody else (`metadata_property` in its
module-metadata), and nothing sends them again. So the defaults are read on a connection of their own, which is
replaced after another client has connected. The main one stays, so that readings of mute never go back in time.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import Any

from studio.core.errors import StudioError
from studio.devices.audio.pulse import Pulse, open_connection

# Clients come in bursts, and ours could hide a change that one of them is making from the other programs.
RENEW_AFTER_S = 1
UNSEEN_CLIENT = -1


class Defaults:
    def __init__(self, main: Pulse, on_change: Callable[[], object]) -> None:
        self._main = main
        self._pulse = main
        self._on_change = on_change
        self._newcomers: dict[int | None, float] = {}
        """When each came."""
        self._arrived = asyncio.Event()
        self._renewing = asyncio.Lock()
        self._in_use = asyncio.Lock()
        self._closed = False

    async def server_info(self) -> Any:
        async with self._in_use:
            return await self._pulse.call(lambda client: client.server_info())

    def note_client(self, index: int) -> None:
        self._newcomers[index] = time.monotonic()
        self._arrived.set()

    async def catch_up(self) -> None:
        """Afterwards, `server_info` has missed nothing."""
        async with self._renewing:
            # A connection is told of all that happens while it is the new one.
            if not self._newcomers.keys() - {self._pulse.index}:
                return
            # One that has only just come may be sent the metadata later than our new connection is.
            settled = [index for index, came in self._newcomers.items() if time.monotonic() - came >= RENEW_AFTER_S]
            spare = await open_connection(patient=True)
            try:
                await spare.subscribe(lambda _: self._on_change(), "server")
                async with self._in_use:
                    if not self._closed:
                        for index in (*settled, self._pulse.index):
                            self._newcomers.pop(index, None)
                        self._pulse, spare = spare, self._pulse
            finally:
                await self._close(spare)
        self._on_change()

    async def keep(self) -> None:
        # One may have come before the main connection asked for events.
        self.note_client(UNSEEN_CLIENT)
        try:
            while True:
                await self._arrived.wait()
                await asyncio.sleep(RENEW_AFTER_S)
                self._arrived.clear()
                # If the server has gone, the main connection says so.
                with contextlib.suppress(StudioError):
                    await self.catch_up()
                if self._newcomers.keys() - {self._pulse.index}:
                    self._arrived.set()
        finally:
            self._closed = True
            last, self._pulse = self._pulse, self._main
            self._newcomers.clear()
            await self._close(last)

    async def _close(self, pulse: Pulse) -> None:
        if pulse is not self._main:
            await pulse.close()
