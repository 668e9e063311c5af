"""Desk-wide mute. A server moves a call to the next mic when one drops out, so every input is muted.

With no mic left it moves the call to what the speakers play. That source is shared with OBS's desktop sound,
so there the call's own stream is muted.
"""

import asyncio
import contextlib
import logging
import time

from studio.core.alerts import Alert, Alerts
from studio.core.documents import Document
from studio.core.errors import Conflict, StudioError
from studio.core.model import Model
from studio.core.suspend import on_resume
from studio.devices.audio.direct import direct_recorders
from studio.devices.audio.driver import Audio
from studio.devices.audio.model import AudioState, Input, SoundStream

log = logging.getLogger(__name__)
STILL_HEARD = "mic.still_heard"
# A server gives a device its old settings just after it arrives, wakes or changes socket. That unmute is no press.
RESTORING_S = 2
IN_THE_CALL_TOO = "Mute it in your call as well."


class Muting(Model):
    muted: bool = False
    silenced: tuple[str, ...] = ()
    """The inputs that studio muted, and has yet to open. Others were muted before, and stay so."""
    hushed: tuple[str, ...] = ()
    """Programs whose stream studio muted. A server remembers that for their next call, so studio must too."""
    seen_muted: tuple[str, ...] = ()
    """The instances of the mic and Studio Mic when last seen muted. If that very one is open, a person opened it."""


class DeskMute:
    def __init__(self, audio: Audio, saved: Document[Muting], alerts: Alerts) -> None:
        self.audio = audio
        self._saved = saved
        self._alerts = alerts
        # Held in memory and saved afterwards: mute waits for no disk, and works on a full one.
        self._now = saved.value
        self._seen_open: set[str] = set()
        self._last_open: set[str] = set()
        self._arrived_at: dict[str, float] = {}
        self._ports: dict[str, str | None] = {}
        self._began_on_a_mic: set[int] = set()
        self._lock = asyncio.Lock()

    @property
    def wanted(self) -> bool:
        return self._now.muted

    @property
    def muted(self) -> bool:
        state = self.audio.state.value
        return any(source.muted for source in state.voice_path) or (state.mic is None and self._now.muted)

    async def set(self, muted: bool | None) -> None:
        """None toggles."""
        try:
            async with self._lock:
                if muted is None:
                    muted = not self.muted
                self.audio.mutes_asked += muted
                await (self._mute() if muted else self._unmute())
        finally:
            await self._save()

    async def keep(self) -> None:
        """Mute new arrivals, and follow what a person does to the mic in the desktop's own mixer."""
        with on_resume(lambda: self._arrived_at.update(dict.fromkeys(self._arrived_at, time.monotonic()))):
            while True:
                async with self._lock:
                    state = self.audio.state.value
                    with contextlib.suppress(StudioError):
                        if state.link.ready:
                            await self._follow(state)
                await self._save()
                await self.audio.state.changed_from(state)

    async def warn(self) -> None:
        """Say so while the desk is muted and something can still be heard."""
        while True:
            state = await self.audio.state.until(lambda _: self._now.muted)
            direct = await asyncio.to_thread(direct_recorders)
            async with self._lock:
                leak = self._leak(self.audio.state.value)
            if direct and not leak:
                leak = f"{direct[0]} reads a sound card directly, so muting does not silence it."
            if leak and self._now.muted:
                self._alerts.show(Alert(id=STILL_HEARD, message=leak, remedy=IN_THE_CALL_TOO))
            else:
                self._alerts.clear(STILL_HEARD)
            await self.audio.state.changed_from(state)

    async def _follow(self, state: AudioState) -> None:
        now, path = self._now, state.voice_path
        self._note_arrivals(state)
        settled = [one for one in path if self._has_settled(one)]
        if now.muted and any(not source.muted and source.instance in now.seen_muted for source in settled):
            await self._unmute()
        elif (now.muted and self._leak(state)) or any(one.muted and one.instance in self._seen_open for one in path):
            await self._mute()
        elif not now.muted and (hushed := self._hushed(state)):
            await self._write([], hushed, muted=False)
        else:
            self._note(state)

    async def _mute(self) -> None:
        # Whatever happens from here on, no input that is found open counts as a person's doing.
        self._now = self._now.but(muted=True, seen_muted=())
        # Twice, for an input that arrives during the first round.
        for _ in range(2):
            state = self.audio.ready()
            opened, strays = state.open_inputs, self._strays(state)
            self._now = self._now.but(
                silenced=tuple(dict.fromkeys([*self._now.silenced, *(source.id for source in opened)])),
                hushed=tuple(dict.fromkeys([*self._now.hushed, *(stream.program for stream in strays)])),
            )
            if not (leak := self._leak(await self._write(opened, strays, muted=True))):
                return
        raise Conflict(leak or "", IN_THE_CALL_TOO)

    async def _unmute(self) -> None:
        state = self.audio.ready()
        ours = [source for source in state.sources if source.id in self._now.silenced or source in state.voice_path]
        # A server gives a mic that is away now its mute back when it returns. The next unmute opens that one.
        away = tuple(name for name in self._now.silenced if all(source.id != name for source in state.sources))
        self._now = Muting(silenced=away, hushed=self._now.hushed)
        self._alerts.clear(STILL_HEARD)
        for source in (await self._write(ours, self._hushed(state), muted=False)).voice_path:
            if source.muted:
                raise Conflict(f"“{source.label}” stayed muted.", "Look for a mute switch on the device.")

    def _strays(self, state: AudioState) -> list[SoundStream]:
        listening = (stream for stream in state.recorders if stream.monitor and not stream.muted)
        return [stream for stream in listening if stream.role == "call" or stream.index in self._began_on_a_mic]

    def _hushed(self, state: AudioState) -> list[SoundStream]:
        return [stream for stream in state.recorders if stream.muted and stream.program in self._now.hushed]

    def _leak(self, state: AudioState) -> str | None:
        leaks = [f"“{source.label}” would not mute, and may still be heard." for source in state.open_inputs]
        leaks += [f"{stream.program} still hears “{stream.device_label}”." for stream in self._strays(state)]
        return next(iter(leaks), None)

    async def _write(self, sources: list[Input], streams: list[SoundStream], *, muted: bool) -> AudioState:
        async def write(method: str, index: int) -> None:
            # One that has just gone must not keep the others open.
            with contextlib.suppress(Conflict):
                await self.audio.call(lambda client: getattr(client, method)(index, muted))

        writes = [write("source_mute", source.index) for source in sources]
        await asyncio.gather(*writes, *(write("source_output_mute", stream.index) for stream in streams))
        if not muted:
            done = {stream.program for stream in streams}
            self._now = self._now.but(hushed=tuple(name for name in self._now.hushed if name not in done))
        state = await self.audio.refresh("source_list", "source_output_list")
        self._note(state)
        return state

    def _note_arrivals(self, state: AudioState) -> None:
        def arrived_at(source: Input) -> float:
            if self._ports.get(source.instance, source.port) != source.port:
                return time.monotonic()
            now = self._now
            watched = source.instance not in now.seen_muted if now.muted else source.id in now.silenced
            return self._arrived_at.get(source.instance, time.monotonic() if watched else -RESTORING_S)

        self._arrived_at = {source.instance: arrived_at(source) for source in state.sources}
        self._ports = {source.instance: source.port for source in state.sources}

    def _has_settled(self, source: Input) -> bool:
        return time.monotonic() - self._arrived_at[source.instance] > RESTORING_S

    def _note(self, state: AudioState) -> None:
        self._note_arrivals(state)
        self._seen_open = {source.instance for source in state.voice_path if not source.muted}
        self._began_on_a_mic &= {stream.index for stream in state.recorders}
        self._began_on_a_mic |= {stream.index for stream in state.recorders if stream.device and not stream.monitor}
        if self._now.muted:
            self._now = self._now.but(seen_muted=tuple(one.instance for one in state.voice_path if one.muted))
        else:
            # One that came back open and stayed so is no longer studio's to open.
            opened = {one.id for one in state.sources if one.instance in self._last_open and self._has_settled(one)}
            self._now = self._now.but(silenced=tuple(name for name in self._now.silenced if name not in opened))
        self._last_open = {source.instance for source in state.sources if not source.muted}

    async def _save(self) -> None:
        try:
            await self._saved.update(lambda _: self._now)
        except StudioError as error:
            log.warning("Mute will not be remembered across a restart. %s", error)
