"""Keeps the slide in OBS equal to the one that belongs to the place in the script."""

import asyncio
import contextlib
from pathlib import Path

from studio.core.alerts import Alert
from studio.core.desk import Desk
from studio.core.errors import Conflict, NotFound, StudioError, Unavailable
from studio.core.inotify import CAME_OR_WENT, WRITTEN, folder_watch
from studio.devices.obs.driver import Obs
from studio.devices.obs.slide_source import SlideSource
from studio.devices.obs.starter_scenes import StarterScenes
from studio.features.prompter.playback import Playback
from studio.features.scripts.library import ScriptLibrary
from studio.features.slides.files import SlideFiles
from studio.features.slides.model import SlideFile, SlideMemory, SlidesState, Trouble
from studio.features.slides.pictures import Pictures
from studio.features.slides.place import Place

SETTLE_S = 0.3
"""A program may save a file in several steps."""
NOT_SHOWN = Alert(id="slides.not_shown", message="The slide did not turn.")
UNREADABLE = Trouble(
    message="OBS cannot read the slides' pictures.", remedy="Run studio on OBS's computer, and outside a container."
)


class SlideShow:
    def __init__(self, desk: Desk, obs: Obs, playback: Playback, library: ScriptLibrary) -> None:
        self.state = desk.store.add("slides", SlidesState())
        self.files = SlideFiles(desk.documents)
        self.library = library
        self.playback = playback
        self.source = SlideSource(obs)
        self._memory = desk.documents.open("slide-memory", SlideMemory())
        self.place = Place(playback, self._memory.value.script, self._memory.value.turns)
        self._catalogue = desk.catalogue
        self._pictures = Pictures(self.files, desk.documents.folder)
        self._showing = asyncio.Lock()
        self._shown: Path | None = None
        self._obs_basis: object = None
        self._publish_files()
        self._turning = desk.follow(self._follow, playback.state, self.files.saved, failure=NOT_SHOWN)
        self._preparing = desk.follow(self._prepare)
        playback.seeks.add(self._turning.wake)
        obs.state.watch(self._follow_obs)
        self.files.saved.watch(self._publish_files)

    @property
    def current(self) -> SlideFile | None:
        return self.files.of(self.playback.state.value.script)

    def ready(self) -> SlidesState:
        if not self.state.value.pages:
            raise Unavailable("No script with slides is on the prompter.", "Give a script its PDF under Scripts.")
        return self.state.value

    async def turn_to(self, page: int | None) -> None:
        """By hand, until the next cue or a jump back. It works without OBS too, as in a rehearsal."""
        self._locate()
        pages = self.ready().pages
        if page is not None and not 1 <= page <= pages:
            raise NotFound(f"There is no slide {page}.", f"There are {pages}.")
        self.place.turn(page)
        try:
            await self.show()
        finally:
            self._turning.wake()
            self._preparing.wake()

    async def step(self, by: int) -> None:
        """At either end the slide stays, as in any presentation."""
        self._locate()
        state = self.ready()
        await self.turn_to(min(max(1, state.page + by), state.pages))

    async def show(self) -> None:
        """Returns once OBS has the slide, or at once if there is none or OBS is away."""
        self._locate()
        async with self._showing:
            if not self.state.value.pages or not self.source.basis():
                return self.state.update(source=None, obs_trouble=None)
            await self.source.find()
            self.state.update(source=next(iter(self.source.names), None))
            if self.source.names:
                picture = await self._picture(self.state.value.page)
                await self.source.show(picture)
                if picture != self._shown:
                    self._shown = picture
                    self.state.update(picture=picture.stem)
                    self._preparing.wake()
            return None

    async def catch_up(self) -> None:
        """Returns once what OBS records from now on has the slide. If it cannot be shown, an alert says so."""
        with contextlib.suppress(StudioError):
            await self.show()
            if self.state.value.source:
                await self.source.until_drawn()

    async def create_scenes(self, *, may_open_camera: bool) -> StarterScenes:
        async with self._showing:
            self._locate()
            page = self.ready().page
            await self.source.find()
            made = await self.source.create_scenes(await self._picture(page), may_open_camera=may_open_camera)
        await self.show()
        return made

    async def keep_renewed(self) -> None:
        """Watches the original of the slides that are on the prompter, and nothing while there is none."""
        while True:
            await self.state.until(lambda _: self._original())
            await self._watch_original()
            self.state.update(file_trouble=None)

    async def _watch_original(self) -> None:
        """Until another one is in use, or none."""
        if (original := self._original()) is None:
            return
        script_id, file = original
        async with folder_watch() as watch:
            unwatch = self.state.watch(lambda: None if self._original() == original else watch.wake())
            try:
                while self._original() == original:
                    real = await asyncio.to_thread(file.resolve)
                    watch.follow({file.parent, real.parent}, CAME_OR_WENT | WRITTEN)
                    await self._renew(script_id)
                    if self._original() == original:
                        await watch.changed()
                        await asyncio.sleep(SETTLE_S)
            finally:
                unwatch()

    def _original(self) -> tuple[str, Path] | None:
        script_id, slides = self.playback.state.value.script, self.current
        return (script_id, Path(slides.file)) if script_id and slides and slides.file else None

    async def _renew(self, script_id: str) -> None:
        try:
            await self.files.renew(script_id)
            self.state.update(file_trouble=None)
        except StudioError as error:
            self.state.update(file_trouble=Trouble(message=error.message, remedy=error.remedy))

    def _publish_files(self) -> None:
        self.state.update(scripts=self.files.saved.value.scripts)

    def _follow_obs(self) -> None:
        if self.state.value.pages and (basis := self.source.basis()) != self._obs_basis:
            self._obs_basis, self._shown = basis, None
            self._turning.wake()

    def _locate(self) -> None:
        if (slides := self.current) is None:
            return self.state.update(revision=None, pages=0, page=0, next_page=None, by_hand=False)
        self.place.update()
        page = min(self.place.page, slides.pages)
        coming = (one for one in (*self.place.coming, page + 1) if one != page and one <= slides.pages)
        return self.state.update(
            revision=slides.revision,
            pages=slides.pages,
            page=page,
            next_page=next(coming, None),
            by_hand=self.place.by_hand,
        )

    async def _picture(self, page: int) -> Path:
        try:
            return await self._pictures.of(self.ready().revision or "", page, self.source.canvas)
        except Unavailable as error:
            if not self.state.value.pages:
                raise
            # It is the worker that went away, and no link would say so.
            raise Conflict(f"Slide {page} could not be drawn.", error.remedy) from None

    async def _follow(self) -> None:
        await self.show()
        if self.state.value.pages and self.place.turns != self._memory.value.turns:
            self._preparing.wake()
        if not self.state.value.pages or not self.source.basis():
            return
        collection = self.source.obs.ready().collection or ""
        if collection not in self._memory.value.collections:
            if not self.source.names:
                async with self._catalogue.turn("obs"):
                    await self.create_scenes(may_open_camera=False)
            await self._memory.update(lambda now: now.but(collections=(*now.collections, collection)), or_hold=True)

    async def _prepare(self) -> None:
        """All that can wait until the slide has turned: above all, drawing those that may be wanted next."""
        if not self.state.value.pages:
            return
        place = {"script": self.place.script_id, "turns": self.place.turns}
        await self._memory.update(lambda now: now.but(**place), or_hold=True)
        if not self.state.value.source or not (shown := self._shown):
            return
        wanted = [shown]
        for page in self._likely_pages():
            # One that cannot be drawn is reported when its turn comes.
            with contextlib.suppress(StudioError):
                wanted.append(await self._picture(page))
        async with self._showing:
            await self._pictures.tidy([*wanted, self._shown or shown])
        if self.source.canvas != await self.source.read_canvas():
            self._turning.wake()
        self.state.update(obs_trouble=None if await self.source.has_picture() else UNREADABLE)

    def _likely_pages(self) -> list[int]:
        """After a cue, a press, a retake or a jump by a section."""
        state, here = self.state.value, self.playback.state.value.section
        sections = self.playback.sections[max(0, here - 1) : here + 2]
        near = (state.page + by for by in (1, -1, 2, -2))
        pages = (*self.place.coming, *near, *(self.place.page_at(section.start) for section in sections), 1)
        return [page for page in dict.fromkeys(pages) if 1 <= page <= state.pages]
