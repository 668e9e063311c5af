"""Runs scene and key cues in order, with a phone's rights and nobody's press behind them."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from studio.core.action import CUE, Caller
from studio.core.catalogue import Catalogue
from studio.core.errors import StudioError
from studio.core.key import Call
from studio.prompter.mishaps import Mishaps
from studio.prompter.script import Mark

PressKey = Callable[[str, Caller], Awaitable[None]]
# A key with waits in it must not make the cues after it late.
WAIT_FOR_CUE_S = 1
# A cue that presses "to the top" while it stands at the top would otherwise run for ever.
AGAIN_AFTER_S = 0.25


def scene_call(scene: str) -> Call:
    return Call(action="obs.set_scene", params={"scene": scene})


class Cues:
    def __init__(self, catalogue: Catalogue, press_key: PressKey, mishaps: Mishaps) -> None:
        self._catalogue = catalogue
        self._press_key = press_key
        self._mishaps = mishaps
        self._due: asyncio.Queue[Mark] = asyncio.Queue()
        self._recent: dict[Mark, float] = {}

    def fire(self, cue: Mark) -> None:
        now = time.monotonic()
        self._recent = {one: then for one, then in self._recent.items() if now - then < AGAIN_AFTER_S}
        if cue not in self._recent:
            self._recent[cue] = now
            self._due.put_nowait(cue)

    async def keep(self) -> None:
        async with asyncio.TaskGroup() as running:
            while True:
                await asyncio.wait([running.create_task(self._run(await self._due.get()))], timeout=WAIT_FOR_CUE_S)

    async def _run(self, cue: Mark) -> None:
        try:
            if cue.kind == "scene":
                await self._catalogue.run(scene_call(cue.target), CUE)
            else:
                await self._press_key(cue.target, CUE)
        except StudioError as error:
            self._mishaps.report(f"The cue [{cue.kind}: {cue.target[:60]}]", error)
