"""Desk-wide mute. A server moves a call to the next mic when one drops out, so every input is muted."""

import asyncio
import contextlib
import logging

from studio.core.documents import Document
from studio.core.errors import Conflict, StudioError
from studio.core.model import Model
from studio.devices.audio.driver import Audio
from studio.devices.audio.model import AudioState, Input

log = logging.getLogger(__name__)


class Muting(Model):
    muted: bool = False
    silenced: tuple[str, ...] = ()
    """The inputs that studio muted. Others were muted before, and stay so."""
    seen_muted: str | None = None
    """The mic's instance when last seen muted. If that very one is open, a person opened it."""


class DeskMute:
    def __init__(self, audio: Audio, saved: Document[Muting]) -> None:
        self.audio = audio
        self._saved = saved
        # Held in memory and saved afterwards: mute waits for no disk, and works on a full one.
        self._now = saved.value
        self._seen_open: str | None = None
        self._lock = asyncio.Lock()

    @property
    def muted(self) -> bool:
        mic = self.audio.state.value.mic
        return mic.muted if mic else self._now.muted

    async def set(self, muted: bool | None) -> None:
        """None toggles."""
        try:
            async with self._lock:
                if muted is None:
                    muted = not self.muted
                await (self._mute() if muted else self._unmute())
        finally:
            await self._save()

    async def keep(self) -> None:
        """Mute new arrivals, and follow what a person does to the mic in the desktop's own mixer."""
        while True:
            async with self._lock:
                state = self.audio.state.value
                with contextlib.suppress(StudioError):
                    if state.link.ready:
                        await self._follow(state)
            await self._save()
            await self.audio.state.changed_from(state)

    async def _follow(self, state: AudioState) -> None:
        mic = state.mic
        if mic and self._now.muted and not mic.muted and mic.instance == self._now.seen_muted:
            await self._unmute()
        elif (self._now.muted and state.open_inputs) or (mic and mic.muted and mic.instance == self._seen_open):
            await self._mute()
        else:
            self._note(state)

    async def _mute(self) -> None:
        # Whatever happens from here on, no input that is found open counts as a person's doing.
        self._now = self._now.but(muted=True, seen_muted=None)
        # Twice, for an input that arrives during the first round.
        for _ in range(2):
            opened = self.audio.ready().open_inputs
            silenced = dict.fromkeys([*self._now.silenced, *(source.id for source in opened)])
            self._now = self._now.but(silenced=tuple(silenced))
            if not (await self._write(opened, muted=True)).open_inputs:
                return
        label = self.audio.ready().open_inputs[0].label
        raise Conflict(f"“{label}” would not mute, and may still be heard.", "Mute it in your call as well.")

    async def _unmute(self) -> None:
        state = self.audio.ready()
        ours = [source for source in state.inputs if source.id in self._now.silenced or source == state.mic]
        self._now = Muting()
        mic = (await self._write(ours, muted=False)).mic
        if mic and mic.muted:
            raise Conflict(f"“{mic.label}” stayed muted.", "Look for a mute switch on the device.")

    async def _write(self, sources: list[Input], *, muted: bool) -> AudioState:
        async def write(source: Input) -> None:
            # One that has just gone must not keep the others open.
            with contextlib.suppress(Conflict):
                await self.audio.call(lambda client: client.source_mute(source.index, muted))

        await asyncio.gather(*map(write, sources))
        state = await self.audio.refresh()
        self._note(state)
        return state

    def _note(self, state: AudioState) -> None:
        mic = state.mic
        self._seen_open = mic.instance if mic and not mic.muted else None
        if self._now.muted:
            self._now = self._now.but(seen_muted=mic.instance if mic and mic.muted else None)

    async def _save(self) -> None:
        try:
            await self._saved.update(lambda _: self._now)
        except StudioError as error:
            log.warning("Mute will not be remembered across a restart. %s", error)
