"""Watches the sound server: PulseAudio, or PipeWire through its Pulse interface."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

from studio.core.documents import Document
from studio.core.driver import READY, Driver
from studio.core.errors import NotFound, Unavailable
from studio.core.store import Slice
from studio.devices.audio.model import AudioState, AudioWishes, Input, pick_mic, volume_to_db
from studio.devices.audio.pulse import Pulse, connect

# A frozen server sends no event.
HEARTBEAT_S = 2
HARDWARE_VOLUME = 0x1


class Audio(Driver[AudioState]):
    title = "the sound server"
    retry_s = 0.7

    def __init__(self, state: Slice[AudioState], wishes: Document[AudioWishes]) -> None:
        super().__init__(state)
        self.wishes = wishes
        self._pulse: Pulse | None = None
        self._dirty = asyncio.Event()
        self._reading = asyncio.Lock()
        wishes.watch(self._dirty.set)

    async def observe(self) -> None:
        async with connect() as pulse, asyncio.TaskGroup() as group:
            self._pulse = pulse
            try:
                group.create_task(pulse.lost())
                await pulse.subscribe(self._dirty.set, "source", "server")
                while True:
                    self._dirty.clear()
                    await self.refresh()
                    await self._wait_for_change()
            finally:
                self._pulse = None

    async def call(self, method: Callable[[Any], Awaitable[Any]]) -> Any:
        if self._pulse is None:
            raise Unavailable("The sound server has stopped.")
        return await self._pulse.call(method)

    async def refresh(self) -> AudioState:
        """Read back. One at a time, so that an older reading never replaces a newer one."""
        async with self._reading:
            server = await self.call(lambda client: client.server_info())
            sources = await self.call(lambda client: client.source_list())
            inputs = tuple(_read_input(source, server) for source in sources if not source.monitor_of_sink_name)
            chosen = self.wishes.value.mic
            mic, stands_in = pick_mic(inputs, server.default_source_name, chosen)
            state = AudioState(
                link=READY,
                server="PipeWire" if "PipeWire" in server.server_name else "PulseAudio",
                inputs=inputs,
                default_input=server.default_source_name,
                mic=mic,
                missing_mic=chosen.label if chosen and stands_in else None,
            )
            self.state.set(state)
            return state

    def input(self, name: str | None = None) -> Input:
        """An input by name or label; the mic in use if left out."""
        state = self.ready()
        if name is None:
            if state.mic is None:
                raise Unavailable("There is no microphone.", "Plug one in.")
            return state.mic
        for source in sorted(state.inputs, key=lambda source: source.id != name):
            if name in (source.id, source.label):
                return source
        labels = ", ".join(source.label for source in state.inputs) or "none"
        raise NotFound(f"There is no input “{name}”.", f"The inputs are: {labels}.")

    async def _wait_for_change(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_S):
                    await self._dirty.wait()
                    return
            await self.call(lambda client: client.server_info())


def _read_input(source: Any, server: Any) -> Input:
    properties = source.proplist
    bluetooth = properties.get("device.bus") == "bluetooth" or properties.get("device.api", "").startswith("bluez")
    return Input(
        id=source.name,
        label=source.description or source.name,
        hardware=_hardware(properties, bluetooth),
        instance=f"{server.cookie}/{source.index}",
        muted=bool(source.mute),
        gain_db=volume_to_db(max(source.volume.values, default=0)),
        bluetooth=bluetooth,
        ceiling_dbfs=0 if source.flags & HARDWARE_VOLUME else min(0, volume_to_db(max(source.volume.values))),
    )


def _hardware(properties: dict[str, str], bluetooth: bool) -> str | None:
    if bluetooth:
        return properties.get("api.bluez5.address") or properties.get("device.string")
    if properties.get("device.bus") != "usb":
        return None
    # PipeWire writes ids with 0x, PulseAudio without.
    ids = [properties.get(f"device.{part}.id", "").removeprefix("0x") for part in ("vendor", "product")]
    return ":".join([*ids, properties.get("device.serial") or properties.get("device.bus_path", "")])
