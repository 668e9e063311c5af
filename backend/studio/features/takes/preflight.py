"""The few checks that stand between a press and a take, and the verdict while that lasts."""

import time

from studio.core.alerts import Alert, Alerts
from studio.core.errors import Conflict
from studio.core.finding import Finding, Fix
from studio.devices.obs.driver import Obs
from studio.devices.obs.output_actions import CANNOT_PAUSE
from studio.devices.obs.queries import is_on_air
from studio.preflight.runner import Preflight

QUICK = ("obs.disk", "mic.muted")
CANNOT_PAUSE_ALERT = "take.cannot_pause"
SECOND_PRESS_S = 60


class TakePreflight:
    def __init__(self, preflight: Preflight, obs: Obs, alerts: Alerts) -> None:
        self._preflight = preflight
        self._alerts = alerts
        self._obs = obs
        self._told_at: float | None = None
        obs.state.watch(self._withdraw)

    async def require(self) -> None:
        if failed := await self._failures():
            raise Conflict(f"The take did not start. {failed[0].message}", failed[0].remedy)
        told = self._told_at is not None and time.monotonic() - self._told_at < SECOND_PRESS_S
        if not (await self._obs.refresh("setup")).can_pause and not told:
            self._told_at = time.monotonic()
            remedy = "Let studio change that (studio do obs.enable_pause), or press again to record without pausing."
            fix = Fix(label="Let OBS pause", action="obs.enable_pause", automatic=False)
            self._alerts.show(Alert(id=CANNOT_PAUSE_ALERT, message=CANNOT_PAUSE, remedy=remedy, fix=fix))
            raise Conflict(CANNOT_PAUSE, remedy)

    def begin(self) -> None:
        """Only for a take that was asked for as one. What OBS records otherwise may well be a call."""
        self._preflight.turn_to("recording")

    def end(self) -> None:
        self._preflight.turn_to(None)

    async def _failures(self) -> list[Finding]:
        # A talk over slides needs no camera, and a demonstration may do without a mic.
        state = self._obs.ready()
        wanted = [*QUICK, *(["obs.mic_device"] if state.mic_source else [])]
        if state.camera_source and await is_on_air(self._obs, state.camera_source):
            wanted.append("camera.picture")
        # What cannot be checked does not hold up a take.
        return [finding for finding in await self._preflight.judge(*wanted) if finding.status == "fail"]

    def _withdraw(self) -> None:
        state = self._obs.state.value
        if self._told_at is not None and (state.can_pause or state.record.active):
            self._told_at = None
            self._alerts.clear(CANNOT_PAUSE_ALERT)
