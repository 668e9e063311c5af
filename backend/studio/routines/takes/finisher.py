"""Finishes takes one at a time, and only while OBS neither records nor streams."""

import asyncio
import contextlib
import dataclasses
from pathlib import Path

from studio.core.errors import StudioError
from studio.core.jobs import Report
from studio.devices.obs.driver import Obs
from studio.routines.finishing.finish import CLEAN, TIMELINE, WHOLE, Order, Outcome, finish
from studio.routines.media.ffmpeg import Brake, require_ffmpeg
from studio.routines.media.probe import shown, size_of
from studio.routines.takes.library import Library, fingerprint, new_take
from studio.routines.takes.model import FinishedTake, Take

QUEUED = "Waiting for its turn"
HELD = "Waiting while OBS records or streams"


class Finisher:
    def __init__(self, obs: Obs, library: Library) -> None:
        self._obs = obs
        self._library = library
        self._brake = Brake()
        self._turn = asyncio.Lock()
        obs.state.watch(self._follow_obs)

    async def take_for(self, source: Path) -> Take:
        """The take that has this file's markers, or a new one that is not in the library yet."""
        require_ffmpeg()
        await asyncio.to_thread(size_of, source)
        if known := await self._library.of_file(source):
            return known
        mark, made_at = await asyncio.to_thread(lambda: (fingerprint(source), source.stat().st_mtime))
        return new_take(shown(source), made_at).but(status="complete", fingerprint=mark)

    async def finish(self, take: Take, order: Order, report: Report) -> FinishedTake:
        last: tuple[float | None, str] = (None, QUEUED)

        def show(progress: float | None, text: str) -> None:
            nonlocal last
            last = (progress, text)
            report(progress, HELD if self._brake.on else text)

        unwatch = self._brake.changes.add(lambda: show(*last))
        try:
            show(*last)
            async with self._turn:
                await self._brake.released()
                # It may have gained markers while it waited.
                take = self._library.newest(take)
                outcome = await finish(dataclasses.replace(order, markers=take.markers), show, self._brake)
        except StudioError as error:
            if self._library.has(take):
                await self._note(take, problem=str(error))
            raise
        finally:
            unwatch()
        result = _described(outcome)
        # Saved data is UTF-8, which cannot hold every name that a file can have.
        if all(shown(path) == str(path) for path in (order.source, *outcome.files.values())):
            # The file may have been moved, or it may be a copy, which is not to take the original's place.
            in_place = await asyncio.to_thread(lambda: fingerprint(Path(take.path)) == fingerprint(order.source))
            path = take.path if in_place else str(order.source)
            await self._note(take, path=path, finished=result, length_s=result.length_s, problem=None)
        return result

    async def _note(self, take: Take, **changes: object) -> None:
        self._library.put(self._library.newest(take).but(**changes))
        # The files are what matters, and they are safe.
        with contextlib.suppress(StudioError):
            await self._library.save()

    def _follow_obs(self) -> None:
        state = self._obs.state.value
        self._brake.set(state.record.active or state.stream.active)


def _described(outcome: Outcome) -> FinishedTake:
    files = {ending: str(path) for ending, path in outcome.files.items()}
    return FinishedTake.model_construct(
        output=files[WHOLE],
        clean=files.get(CLEAN),
        timeline=files.get(TIMELINE),
        length_s=outcome.length_s,
        clean_length_s=outcome.clean_length_s,
        before=outcome.before,
        after=outcome.after,
        chapters=tuple(outcome.chapters),
        clean_chapters=tuple(outcome.clean_chapters),
        notes=tuple(outcome.notes),
    )
