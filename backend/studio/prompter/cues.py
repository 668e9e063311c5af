"""Runs scene and key cues in order, with a phone's rights and nobody's press behind them."""

import asyncio
import time

from studio.core.action import CUE
from studio.core.catalogue import Catalogue
from studio.core.errors import Conflict, Forbidden, StudioError, Unavailable
from studio.core.key import Call
from studio.prompter.deck_keys import DeckKeys
from studio.prompter.mishaps import Mishaps
from studio.prompter.script import Mark, Script

MOST_CUES_VETTED = 200
# A key with waits in it must not make the cues after it late.
WAIT_FOR_CUE_S = 1
# A cue that presses "to the top" while it stands at the top would otherwise run for ever.
AGAIN_AFTER_S = 0.25


def _scene_call(scene: str) -> Call:
    return Call(action="obs.set_scene", params={"scene": scene})


def _named(cue: Mark) -> str:
    return f"The cue [{cue.kind}: {cue.target[:60]}]"


class Cues:
    def __init__(self, catalogue: Catalogue, keys: DeckKeys, mishaps: Mishaps) -> None:
        self._catalogue = catalogue
        self._keys = keys
        self._mishaps = mishaps
        self._due: asyncio.Queue[Mark] = asyncio.Queue()
        self._recent: dict[Mark, float] = {}

    def fire(self, cue: Mark) -> None:
        now = time.monotonic()
        self._recent = {one: then for one, then in self._recent.items() if now - then < AGAIN_AFTER_S}
        if cue not in self._recent:
            self._recent[cue] = now
            self._due.put_nowait(cue)

    def problems(self, script: Script) -> list[str]:
        problems = []
        for cue in script.cues[:MOST_CUES_VETTED]:
            try:
                self._vet(cue)
            except Unavailable:
                pass  # The device's own check says so, and it may be back by then.
            except StudioError as error:
                problems.append(f"{_named(cue)} will not run. {error.message}")
        return problems

    async def keep(self) -> None:
        async with asyncio.TaskGroup() as running:
            while True:
                await asyncio.wait([running.create_task(self._run(await self._due.get()))], timeout=WAIT_FOR_CUE_S)

    def _vet(self, cue: Mark) -> None:
        if cue.kind == "scene":
            self._catalogue.bind(_scene_call(cue.target)).look()
            return
        key = self._keys.find(cue.target)
        if key.hold != "never":
            raise Forbidden("A hold-to-confirm key needs a person.")
        if key.kind == "fader":
            raise Conflict("A fader takes a value, and not a press.")
        for step in key.steps:
            self._catalogue.bind(step).authorise(CUE)

    async def _run(self, cue: Mark) -> None:
        try:
            if cue.kind == "scene":
                await self._catalogue.run(_scene_call(cue.target), CUE)
            else:
                await self._keys.press(cue.target, CUE)
        except StudioError as error:
            self._mishaps.report(_named(cue), error)
