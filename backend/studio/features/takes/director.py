"""Moves the recording and the prompter as one, and keeps the take's markers equal to its logbook.

The text follows OBS's events and not studio's presses, so pausing in OBS's own window stops it too.
"""

import asyncio
import time
from typing import Literal

from studio.core.action import FIX
from studio.core.alerts import Alert
from studio.core.desk import Desk
from studio.core.documents import Document
from studio.core.errors import Conflict
from studio.core.key import Call
from studio.devices.obs.driver import Obs
from studio.features.prompter.cues import Cues
from studio.features.prompter.playback import Crossing, Playback
from studio.features.scripts.script import Mark
from studio.features.takes.errand import Errand
from studio.features.takes.library import TakeLibrary
from studio.features.takes.logbook import LAST_WORDS_S, Logbook
from studio.features.takes.model import MAX_MARKERS, Progress, Take, TakeClock, TakeState, TakeWishes
from studio.features.takes.preflight import TakePreflight
from studio.features.takes.recorder import Recorder
from studio.features.takes.staging import Staging
from studio.features.takes.stay import Unit
from studio.preflight.runner import Preflight

QUICKEST_START_S = 0.7
"""Nobody presses Retake, ends its countdown and speaks sooner."""
TROUBLE = "take.trouble"
TROUBLE_SHOWN_S = 60


class CalledOff(Conflict):
    id = "called-off"


class Director:
    def __init__(
        self,
        desk: Desk,
        preflight: Preflight,
        obs: Obs,
        playback: Playback,
        cues: Cues,
        recorder: Recorder,
        library: TakeLibrary,
        wishes: Document[TakeWishes],
    ) -> None:
        self.state = desk.store.add("take", TakeState(settings=wishes.value))
        self.obs = obs
        self.recorder = recorder
        self.wishes = wishes
        self._desk = desk
        self._playback = playback
        self._cues = cues
        self._library = library
        self._preflight = TakePreflight(preflight, obs, desk.alerts)
        self._staging = Staging(obs, desk.catalogue, cues)
        self._logbook: Logbook | None = None
        self._starting: Literal["checking", "counting"] | None = None
        self._called_off = False
        self._between_sections: Literal["ending", "pausing", "paused"] | None = None
        """studio itself is holding the take, so reading on in any way lets it go."""
        self._held_at = 0.0
        self._next = Errand(self._alarm)
        self._pausing = Errand(self._alarm)
        self._putting_back = Errand(self._alarm)
        recorder.changes.add(self._follow_recording)
        playback.state.watch(self._follow_text)
        playback.moves.add(self._follow_move)
        playback.crossings.add(self._at_section_end)
        cues.flips.add(self._follow_flip)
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
            self._preflight.begin()
            if self._called_off or not await self._count_down(self.wishes.value.countdown_s):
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
        logbook = self._open_logbook()
        if self.recorder.paused:
            await self._putting_back.done()
            await self._do("obs.resume_record")
        elif logbook.current and not self._playback.finished:
            self._playback.play()

    async def mark(self, kind: Literal["mark", "section"], title: str) -> None:
        number = 1 + sum(marker.kind == kind for marker in self.recorder.current().markers)
        self._logbook_with_room().note(kind, title or f"{kind.title()} {number}")
        self._write()
        await self.recorder.save()

    async def retake(self, unit: Unit) -> None:
        logbook = self._logbook_with_room()
        if again := logbook.retake(unit):
            seconds = max(self.wishes.value.countdown_s, self._staging.needs_s(again))
            self._putting_back.start(lambda: self._staging.put_back(again), "The scene was not put back.")
            self._held_at = self._playback.position
            self._next.drop()
            if self._between_sections == "ending":
                self._between_sections = None
            if not self.recorder.paused:
                self._next.start(lambda: self._read_again(logbook, seconds), "The text did not start.")
        self._write()
        await self.recorder.save()

    async def keep(self) -> None:
        """Owns what is waiting to happen."""
        try:
            await asyncio.Event().wait()
        finally:
            self._drop_errands()

    def _open_logbook(self) -> Logbook:
        self.recorder.current()
        assert self._logbook
        return self._logbook

    def _logbook_with_room(self) -> Logbook:
        if len(self.recorder.current().markers) >= MAX_MARKERS:
            raise Conflict(f"A take holds {MAX_MARKERS} markers at most.", "Stop, and start another.")
        return self._open_logbook()

    async def _do(self, action: str) -> None:
        await self._desk.catalogue.run(Call(action=action), FIX)

    async def _count_down(self, seconds: float) -> bool:
        return not seconds or await self._playback.countdown(seconds)

    async def _read_again(self, logbook: Logbook, seconds: float) -> None:
        ready_at = time.monotonic() + QUICKEST_START_S
        counted = await self._count_down(seconds)
        # The scroll can wait for the scene, but a reader who sets the pace does not.
        scrolls = counted and logbook.reading.scrolling
        await self._putting_back.done(None if scrolls else max(0, ready_at - time.monotonic()))
        logbook.end_countdown()
        self._write()
        if counted:
            self._read_on(logbook)
        else:
            self._playback.run_cues(self._playback.position, self._playback.position)

    def _read_on(self, logbook: Logbook) -> None:
        """In the way that the text was being read."""
        playback = self._playback
        if logbook.current and not playback.finished:
            if logbook.reading.scrolling:
                playback.play()
            else:
                playback.run_cues(playback.position, playback.position)

    def _at_section_end(self, _: Crossing) -> None:
        wanted = self.wishes.value.pause_at_sections and self.obs.state.value.can_pause
        if wanted and self.recorder.take and not self.recorder.paused:
            self._playback.pause()
            self._between_sections, self._held_at = "ending", self._playback.position
            self._next.start(self._pause_after_last_words, "The recording did not pause.")

    async def _pause_after_last_words(self) -> None:
        await asyncio.sleep(LAST_WORDS_S)
        self._between_sections = "pausing"
        self._pausing.start(self.pause, "The text has stopped, but the recording did not pause.")

    def _carry_on(self) -> None:
        """The reader is reading on, so the recording must run. The text waits for it."""
        held, self._between_sections = self._between_sections, None
        if held == "ending":
            self._next.drop()
        elif held or self.recorder.paused:
            self._playback.pause()
            self._next.start(self._resume_once_paused, "The recording is still paused.")

    async def _resume_once_paused(self) -> None:
        await self._pausing.done()
        if self.recorder.paused:
            await self.resume()
        else:
            self._read_on(self._open_logbook())

    def _follow_recording(self, before: Take | None, take: Take | None) -> None:
        if before and not take and self._logbook:
            self._ended(before, self._logbook)
        elif take and not before:
            self._desk.alerts.clear(TROUBLE)
            self._cues.begin_anew()
            reading = (take.progress or Progress()).reading
            self._logbook = Logbook(self._playback, self.recorder, lambda: self.obs.state.value.program, reading)
            self._follow_text()
        elif before and take and before.clock != take.clock and self._logbook:
            self._follow_clock(self._logbook)
        self._publish()

    def _follow_clock(self, logbook: Logbook) -> None:
        if not self.recorder.paused:
            self._between_sections = None
            logbook.follow_resume()
            self._read_on(logbook)
        else:
            if logbook.waiting or self._between_sections == "ending":
                self._next.drop()
            self._between_sections = "paused" if self._between_sections == "pausing" else None
            logbook.end_countdown()
            if logbook.current:
                self._playback.pause()
        self._write()

    def _ended(self, take: Take, logbook: Logbook) -> None:
        self._logbook = self._between_sections = None
        self._drop_errands()
        ended = self._library.newest(take)
        markers = logbook.closing_markers(ended.clock.read(time.time()), stopped=ended.status == "complete")
        self._library.put(ended.noting(logbook.reading, markers))
        if logbook.current:
            self._playback.pause()
        if not self.obs.state.value.link.ready:
            remedy = "The markers are saved. If OBS crashed, Recordings can finish what it had written."
            self._alarm("OBS went away during the recording.", remedy)

    def _follow_text(self) -> None:
        if logbook := self._logbook:
            logbook.follow_text()
            if self._playback.playing and logbook.current:
                self._carry_on()
            self._write()
        self._publish()

    def _follow_move(self, origin: float, word: float) -> None:
        if not (logbook := self._logbook):
            return
        logbook.follow_move(origin, word)
        stepped = word > origin and not self._playback.playing
        reads_on = stepped and self._between_sections is not None and word > self._held_at
        if stepped and (reads_on or not self.recorder.paused) and self._playback.is_a_step(origin, word):
            self._playback.run_cues(origin, word)
        if reads_on:
            logbook.reading = logbook.reading.but(scrolling=False)
            self._carry_on()
        self._write()

    def _follow_flip(self, cue: Mark, key: str, was_lit: bool) -> None:
        if self._logbook:
            self._logbook.follow_flip(cue, key, was_lit)
            self._write(always=True)

    def _write(self, *, always: bool = False) -> None:
        """A word further is not worth a write to disk. It goes along with the next marker."""
        take, logbook = self.recorder.take, self._logbook
        if take is None or logbook is None:
            return
        reading, saved = logbook.reading, (take.progress or Progress()).reading
        markers = reading.markers(self.recorder.now_s())
        script = self._playback.state.value.title if logbook.current else take.script
        now = (markers, script, len(reading.stays), reading.scrolling)
        if always or now != (take.markers, take.script, len(saved.stays), saved.scrolling):
            self.recorder.put(take.noting(reading, markers).but(script=script))

    def _drop_errands(self) -> None:
        for errand in (self._next, self._pausing, self._putting_back):
            errand.drop()

    def _alarm(self, message: str, remedy: str | None) -> None:
        self._desk.alerts.show(Alert(id=TROUBLE, message=message, remedy=remedy), for_s=TROUBLE_SHOWN_S)

    def _enter(self, step: Literal["checking", "counting"] | None) -> None:
        self._starting = step
        self._publish()

    def _publish(self) -> None:
        take = self.recorder.take
        if not take and not self._starting:
            self._preflight.end()
        self.state.update(
            status=("paused" if self.recorder.paused else "recording") if take else self._starting or "idle",
            countdown_until=self._playback.state.value.countdown_until if take or self._starting else None,
            clock=take.clock if take else TakeClock(),
            markers=take.markers if take else (),
            pickup=take.pickup.section if take and take.pickup else None,
            settings=self.wishes.value,
        )
