"""Runs scene and key cues in order, with a phone's rights and nobody's press behind them."""

import asyncio
from collections.abc import Awaitable, Callable

from studio.core.action import CUE, Caller
from studio.core.alerts import Alert, Alerts
from studio.core.catalogue import Catalogue
from studio.core.errors import StudioError
from studio.core.key import Call
from studio.prompter.script import Mark

PressKey = Callable[[str, Caller], Awaitable[None]]
ALERT = "prompter.cue"
ALERT_S = 8
# A key with waits in it must not make the cues after it late.
WAIT_FOR_CUE_S = 1


def scene_call(scene: str) -> Call:
    return Call(action="obs.set_scene", params={"scene": scene})


class Cues:
    def __init__(self, catalogue: Catalogue, press_key: PressKey, alerts: Alerts) -> None:
        self._catalogue = catalogue
        self._press_key = press_key
        self._alerts = alerts
        self._due: asyncio.Queue[Mark] = asyncio.Queue()
        self._clearing: asyncio.TimerHandle | None = None

    def fire(self, cue: Mark) -> None:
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
            message = f"The cue [{cue.kind}: {cue.target[:60]}] failed. {error.message}"
            self._alerts.show(Alert(id=ALERT, message=message, remedy=error.remedy))
            if self._clearing:
                self._clearing.cancel()
            self._clearing = asyncio.get_running_loop().call_later(ALERT_S, self._alerts.clear, ALERT)
