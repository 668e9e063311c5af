"""Moves the recording and the prompter as one, and writes down sections, marks and retakes.

The text follows OBS's events and not studio's presses, so pausing in OBS's own window stops it too.
"""

import asyncio
import contextlib
import time
from collections.abc import Coroutine
from typing import Any, Literal

from studio.core.action import FIX
from studio.core.alerts import Alert
from studio.core.desk import Desk
from studio.core.documents import Document
from studio.core.errors import Conflict, StudioError
from studio.core.key import Call
from studio.devices.obs.driver import Obs
from studio.prompter.playback import Crossing, Playback
from studio.routines.finishing.edit import TakeMarker
from studio.routines.takes.library import Library
from studio.routines.takes.marking import (
    PAST_THE_END_S,
    PAUSE_LAG_S,
    attempt_began_s,
    section_being_read,
    with_retake_until,
)
from studio.routines.takes.model import MAX_MARKERS, Take, TakeClock, TakeState, TakeWishes
from studio.routines.takes.preflight import TakePreflight
from studio.routines.takes.recorder import Recorder

LAST_WORDS_S = 1
"""The recording runs on this long after a section's end, since a speaker trails the text."""
TROUBLE = "take.trouble"
TROUBLE_SHOWN_S = 60


class CalledOff(Conflict):
    pass


class Director:
    def __init__(
        self,
        desk: Desk,
        obs: Obs,
        playback: Playback,
        recorder: Recorder,
        library: Library,
        wishes: Document[TakeWishes],
    ) -> None:
        self.state = desk.store.add("take", TakeState(settings=wishes.value))
        self.obs = obs
        self.recorder = recorder
        self.wishes = wishes
        self._desk = desk
        self._playback = playback
        self._library = library
        self._preflight = TakePreflight(desk, obs)
        self._starting: Literal["checking", "counting"] | None = None
        self._called_off = False
        self._retaking = False
        """The last retake's bad stretch is still growing."""
        self._pending: asyncio.Task[None] | None = None
        self._trouble_ends: asyncio.TimerHandle | None = None
        recorder.changes.add(self._follow_recording)
        playback.state.watch(self._follow_text)
        playback.crossings.add(self._at_section_end)
        wishes.watch(self._publish)

    async def start(self, *, check: bool, script: bool) -> None:
        if self._starting or self.obs.ready().record.active:
            raise Conflict("A take is already under way." if self._starting else "OBS is already recording.")
        self._called_off = False
        try:
            self._enter("checking")
            if check:
                await self._preflight.require()
            if script and self._playback.finished:
                self._playback.seek(0)
            self._enter("counting")
            if self._called_off or not await self._count_down():
                raise CalledOff("The take was called off, and nothing was recorded.")
            if self.obs.ready().record.active and not self.recorder.take:
                raise Conflict("The take did not start, since lip sync is being measured.", "Try again after that.")
            await self._do("obs.start_record")
        finally:
            self._enter(None)
        if self._called_off:
            return await self.stop()
        if script and self._playback.script.words:
            self._playback.play()
        return await self.recorder.save()

    async def stop(self) -> None:
        if self._starting:
            self._called_off = True
            self._playback.pause()
        else:
            self.recorder.current()
            await self._do("obs.stop_record")

    async def pause(self) -> None:
        self.recorder.current()
        await self._do("obs.pause_record")

    async def resume(self) -> None:
        self.recorder.current()
        if self.recorder.paused:
            await self._do("obs.resume_record")
        else:
            self._read_on()

    async def mark(self, kind: Literal["mark", "section"], title: str) -> None:
        number = 1 + sum(marker.kind == kind for marker in self.recorder.current().markers)
        self._add(TakeMarker(kind=kind, at_s=self.recorder.now_s(), title=title or f"{kind.title()} {number}"))
        await self.recorder.save()

    async def retake(self) -> None:
        take, now_s = self.recorder.current(), self.recorder.now_s()
        section = section_being_read(take)
        if not self._retaking:
            began_s = min(now_s, attempt_began_s(take))
            self._add(TakeMarker(kind="retake", at_s=began_s, until_s=now_s, title=section.title if section else ""))
        self._drop_pending()
        rewinding = section is not None and bool(self._playback.sections)
        if section and rewinding:
            self._playback.pause()
            self._playback.seek_section(min(section.section or 0, len(self._playback.sections) - 1))
        self._retaking = rewinding or self.recorder.paused
        if rewinding and not self.recorder.paused:
            self._later(self._read_again())
        await self.recorder.save()

    async def keep(self) -> None:
        """Owns what is waiting to happen."""
        try:
            await asyncio.Event().wait()
        finally:
            self._drop_pending()

    async def _do(self, action: str) -> None:
        await self._desk.catalogue.run(Call(action=action), FIX)

    async def _count_down(self) -> bool:
        seconds = self.wishes.value.countdown_s
        return not seconds or await self._playback.countdown(seconds)

    async def _read_again(self) -> None:
        if await self._count_down():
            self._playback.play()

    async def _pause_after_last_words(self) -> None:
        await asyncio.sleep(LAST_WORDS_S)
        try:
            if not self._playback.playing:
                await asyncio.shield(self.pause())
        except StudioError as error:
            self._alarm(f"The text has stopped, but the recording did not pause. {error.message}", error.remedy)

    def _later(self, step: Coroutine[Any, Any, None]) -> None:
        self._drop_pending()
        self._pending = asyncio.create_task(step)

    def _drop_pending(self) -> None:
        if self._pending:
            self._pending.cancel()
            self._pending = None

    def _add(self, marker: TakeMarker) -> None:
        markers = self.recorder.current().markers
        if len(markers) >= MAX_MARKERS:
            raise Conflict(f"A take holds {MAX_MARKERS} markers at most.", "Stop, and start another.")
        self.recorder.change(markers=(*markers, marker))

    def _read_on(self) -> None:
        playback = self._playback
        if not playback.finished and section_being_read(self.recorder.current()):
            playback.play()

    def _end_retake(self, until_s: float) -> None:
        if self._retaking:
            self._retaking = False
            self.recorder.change(markers=with_retake_until(self.recorder.current(), until_s))

    def _follow_recording(self, before: Take | None, take: Take | None) -> None:
        if before and not take:
            self._ended(before)
        elif take and not before:
            self._desk.alerts.clear(TROUBLE)
            self._follow_text()
        elif before and take and before.clock != take.clock:
            self._drop_pending()
            if self.recorder.paused:
                self._hold_text(take)
            else:
                self._end_retake(take.resumed_s + PAUSE_LAG_S)
                self._read_on()
                self._follow_text()
        self._publish()

    def _ended(self, take: Take) -> None:
        self._drop_pending()
        # When OBS splits the file the recording goes on, and so does the text.
        if not self.recorder.splitting:
            self._hold_text(take)
        if self._retaking:
            self._retaking = False
            self._library.change(take.id, _bad_to_the_end)
        if not self.obs.state.value.link.ready:
            remedy = "The markers are saved. If OBS crashed, Recordings can finish what it had written."
            self._alarm("OBS went away during the recording.", remedy)

    def _hold_text(self, take: Take) -> None:
        if section_being_read(take):
            self._playback.pause()

    def _follow_text(self) -> None:
        take, text = self.recorder.take, self._playback.state.value
        if take and not self.recorder.paused and text.status == "playing":
            now_s, last = self.recorder.now_s(), section_being_read(take)
            self._end_retake(now_s)
            if last is None or last.section != text.section or take.script != text.title:
                title = self._playback.sections[text.section].title or f"Section {text.section + 1}"
                self.recorder.change(script=text.title)
                with contextlib.suppress(Conflict):
                    self._add(TakeMarker(kind="section", at_s=now_s, title=title, section=text.section))
        self._publish()

    def _at_section_end(self, _: Crossing) -> None:
        wanted = self.wishes.value.pause_at_sections and self.obs.state.value.can_pause
        if wanted and self.recorder.take and not self.recorder.paused:
            self._playback.pause()
            self._later(self._pause_after_last_words())

    def _alarm(self, message: str, remedy: str | None) -> None:
        self._desk.alerts.show(Alert(id=TROUBLE, message=message, remedy=remedy))
        if self._trouble_ends:
            self._trouble_ends.cancel()
        self._trouble_ends = asyncio.get_running_loop().call_later(TROUBLE_SHOWN_S, self._desk.alerts.clear, TROUBLE)

    def _enter(self, step: Literal["checking", "counting"] | None) -> None:
        self._starting = step
        self._publish()

    def _publish(self) -> None:
        take = self.recorder.take
        self.state.update(
            status=("paused" if self.recorder.paused else "recording") if take else self._starting or "idle",
            countdown_until=self._playback.state.value.countdown_until if take or self._starting else None,
            clock=take.clock if take else TakeClock(),
            markers=take.markers if take else (),
            settings=self.wishes.value,
        )


def _bad_to_the_end(take: Take) -> Take:
    return take.but(markers=with_retake_until(take, take.clock.read(time.time()) + PAST_THE_END_S))
