"""A cue or a remote has no panel on which to fail, so its failure is an alert for a few seconds."""

import asyncio

from studio.core.alerts import Alert, Alerts
from studio.core.errors import StudioError

SHOWN_S = 8


class Mishaps:
    def __init__(self, alerts: Alerts, alert_id: str) -> None:
        self._alerts = alerts
        self._id = alert_id
        self._clearing: asyncio.TimerHandle | None = None

    def report(self, what: str, error: StudioError) -> None:
        self._alerts.show(Alert(id=self._id, message=f"{what} failed. {error.message}", remedy=error.remedy))
        if self._clearing:
            self._clearing.cancel()
        self._clearing = asyncio.get_running_loop().call_later(SHOWN_S, self._alerts.clear, self._id)
