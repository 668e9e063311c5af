"""Trouble that every panel shows at once, for as long as it lasts."""

from studio.core.finding import Fix
from studio.core.model import Model
from studio.core.store import Store


class Alert(Model):
    id: str
    message: str
    remedy: str | None = None
    fix: Fix | None = None


class AlertsState(Model):
    alerts: tuple[Alert, ...] = ()


class Alerts:
    def __init__(self, store: Store) -> None:
        self.state = store.add("alerts", AlertsState())

    def show(self, alert: Alert) -> None:
        shown = {known.id: known for known in self.state.value.alerts} | {alert.id: alert}
        self.state.update(alerts=tuple(shown.values()))

    def clear(self, alert_id: str) -> None:
        self.state.update(alerts=tuple(alert for alert in self.state.value.alerts if alert.id != alert_id))
