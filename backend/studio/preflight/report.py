from collections.abc import Iterable

from studio.core.finding import Finding
from studio.core.model import Model


class Report(Model):
    ready: bool
    findings: tuple[Finding, ...]
    fixed: tuple[str, ...] = ()
    """What was changed, when fixes were asked for."""
    checked_at: float | None = None


def is_ready(findings: Iterable[Finding], *, strict: bool = False) -> bool:
    blocking = ("fail", "unknown", "warn") if strict else ("fail", "unknown")
    return not any(finding.status in blocking for finding in findings)
