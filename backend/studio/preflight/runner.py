"""Runs the checks side by side. One that crashes or hangs is `unknown`, and the rest still report."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence

from studio.core.action import FIX, ActionSet, Params
from studio.core.desk import Desk
from studio.core.errors import NotFound, StudioError
from studio.core.finding import Check, Finding, Probe, Verdict, skipped, unknown
from studio.core.key import Look
from studio.core.model import Model
from studio.preflight.report import Report, is_ready

log = logging.getLogger(__name__)
SETTLE_S = 2.5
REJUDGE_DELAY_S = 0.1
NOT_CHECKED = unknown("Not checked yet.")


class ReadinessState(Model):
    """Checks follow the state live. A probe shows its last result, until what it depends on fails."""

    ready: bool = False
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[str, ...] = ()
    checked_at: float | None = None
    running: bool = False


class Preflight:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.state = desk.store.add("readiness", ReadinessState())
        self.last: Report | None = None
        self._probed: dict[str, Verdict] = {}
        self._one_at_a_time = asyncio.Lock()

    async def run(self, only: Sequence[str] = (), *, fix: bool = False, strict: bool = False) -> Report:
        checks = self._select(only)
        async with self._one_at_a_time:
            self.state.update(running=True)
            try:
                await self._desk.settle(SETTLE_S)
                findings = await self._judge(checks, self._probe)
                fixed = await self._fix(findings) if fix else []
                if fixed:
                    findings = await self._judge(checks, self._probe)
            finally:
                self.state.update(running=False)
            # What was not asked for is shown only where it is the cause.
            findings = [one for one in findings if _matches(one.id, only) or one.status in ("fail", "unknown")]
            ready = is_ready(findings, strict=strict)
            self.last = Report(ready=ready, findings=tuple(findings), fixed=tuple(fixed), checked_at=time.time())
            if not only:
                self.state.update(checked_at=self.last.checked_at)
            await self._rejudge()
            return self.last

    async def keep(self) -> None:
        changed = asyncio.Event()
        self._desk.store.watch(lambda name: None if name in ("readiness", "faces") else changed.set())
        while True:
            changed.clear()
            await self._rejudge()
            await changed.wait()
            await asyncio.sleep(REJUDGE_DELAY_S)

    def _select(self, only: Sequence[str]) -> list[Check | Probe]:
        checks = self._desk.checks
        for prefix in only:
            if not any(check.id.startswith(prefix) for check in checks):
                ids = ", ".join(check.id for check in checks)
                raise NotFound(f"No check begins with “{prefix}”.", f"The checks are: {ids}.")
        wanted = {check.id for check in checks if _matches(check.id, only)}
        for check in reversed(checks):
            if check.id in wanted and check.needs:
                wanted.add(check.needs)
        return [check for check in checks if check.id in wanted]

    async def _judge(
        self, checks: Sequence[Check | Probe], probe: Callable[[Probe], Awaitable[Verdict]]
    ) -> list[Finding]:
        async def judge(check: Check | Probe) -> Verdict:
            if check.needs and (await verdicts[check.needs]).status not in ("ok", "warn"):
                self._probed.pop(check.id, None)
                return skipped(f"Depends on {check.needs}.")
            try:
                return check.judge() if isinstance(check, Check) else await probe(check)
            except Exception as error:
                return _could_not_check(check, error)

        async with asyncio.TaskGroup() as group:
            verdicts = {check.id: group.create_task(judge(check)) for check in checks}
        return [Finding(id=check_id, **dict(verdict.result())) for check_id, verdict in verdicts.items()]

    async def _probe(self, probe: Probe) -> Verdict:
        try:
            async with asyncio.timeout(probe.timeout_s):
                verdict = await probe.judge()
        except Exception as error:
            verdict = _could_not_check(probe, error)
        self._probed[probe.id] = verdict
        return verdict

    async def _rejudge(self) -> None:
        unchecked = []

        async def recall(probe: Probe) -> Verdict:
            if probe.id not in self._probed:
                unchecked.append(probe.id)
            return self._probed.get(probe.id, NOT_CHECKED)

        findings = await self._judge(self._desk.checks, recall)
        self.state.update(findings=tuple(findings), ready=is_ready(findings), unchecked=tuple(unchecked))

    async def _fix(self, findings: Sequence[Finding]) -> list[str]:
        done = []
        for finding in findings:
            if finding.fix and finding.fix.automatic:
                try:
                    await self._desk.catalogue.run(finding.fix, FIX)
                    done.append(f"{finding.id}: {finding.fix.label}")
                except StudioError as error:
                    log.warning("Could not fix %s. %s", finding.id, error)
        return done


def _matches(check_id: str, only: Sequence[str]) -> bool:
    return not only or check_id.startswith(tuple(only))


def _could_not_check(check: Check | Probe, error: Exception) -> Verdict:
    if isinstance(error, StudioError):
        return unknown(f"Could not check: {error.message}", error.remedy)
    if isinstance(error, TimeoutError):
        return unknown("Could not check: there was no answer in time.", "Check again.")
    log.error("The check %s crashed", check.id, exc_info=error)
    return unknown("Could not check: studio hit a bug.", "See its log.")


def readiness_look(preflight: Preflight, _: Params) -> Look:
    state = preflight.state.value
    problems = sum(one.status in ("fail", "unknown") and one.id not in state.unchecked for one in state.findings)
    if problems:
        return Look(
            active=True,
            tone="attention",
            label="Not ready",
            icon="triangle-alert",
            value=f"{problems} to mend",
        )
    return Look(active=True, label="Ready", icon="circle-check") if state.ready else Look()


actions = ActionSet[Preflight](queue=None)


@actions.define(
    "check.run",
    "Check the desk",
    label="Check",
    icon="list-checks",
    look=readiness_look,
    phone=True,
    timeout_s=30,
)
async def run_checks(preflight: Preflight, params: Params) -> Report:
    """Runs every check, and changes nothing."""
    return await preflight.run()
