"""Takes measurements side by side, and keeps the verdict true. One that crashes or hangs is `unknown`."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Literal

from studio.core.action import FIX
from studio.core.desk import Desk
from studio.core.errors import NotFound, StudioError
from studio.core.finding import Check, Finding, Probe, Purpose, Verdict
from studio.core.model import Model
from studio.preflight.memory import Memory
from studio.preflight.report import CheckOptions, Report, is_ready
from studio.preflight.results import NotChecked, Results, as_findings

SETTLE_S = 2.5
SLOW_TO_CONNECT_S = 0.5
REJUDGE_DELAY_S = 0.1
QUICK_ANSWER_S = 0.3
"""A probe that runs again by itself has this long before "not checked" is shown, so that the verdict holds still."""
Checks = Sequence[Check | Probe]


class ReadinessState(Model):
    """The verdict, live. A measurement counts for as long as what it rests on stays the same."""

    ready: bool = False
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[str, ...] = ()
    checked_at: float | None = None
    running: Literal["checks", "speech"] | None = None
    purpose: Purpose = "call"
    remembered_at: float | None = None


class Preflight:
    def __init__(self, desk: Desk, memory: Memory) -> None:
        self._desk = desk
        self._memory = memory
        self._results = Results(desk, memory.leaves_out)
        self.state = desk.store.add("readiness", ReadinessState())
        self.last: Report | None = None
        self._asked_for = self.state.value.purpose
        self._one_at_a_time = asyncio.Lock()
        self._changed = asyncio.Event()

    @property
    def _checks(self) -> Checks:
        """What concerns studio itself comes after the desk."""
        return sorted(self._desk.checks, key=lambda check: check.id.startswith(("setup.", "studio.")))

    async def run(self, options: CheckOptions) -> Report:
        checks, purpose = self._select(options.only), None if options.only else options.purpose
        probes = [check for check in checks if isinstance(check, Probe)]
        asked = {probe.id for probe in probes if probe.asked and getattr(options, probe.asked)}
        unasked = {probe.id for probe in probes if not probe.asked and probe.outdone_by not in asked}
        async with self._one_at_a_time:
            self.state.update(running="speech" if options.speak else "checks")
            try:
                for probe in probes:
                    # A voice test that failed is no verdict on a desk that was mended since. A failed test recording
                    # stands, since it may be the only check that sees the fault.
                    held = self._results.holding(probe)
                    if probe.outdone_by in asked or (probe.asked == "speak" and held and held.status != "ok"):
                        self._results.forget(probe.id)
                await self._measure_once_connected(checks, purpose, asked | unasked)
                changed: Sequence[str] = ()
                if options.fix:
                    changed = await self._fix(as_findings(self._results.judge(checks, purpose)))
                elif options.undo:
                    changed = (await self._memory.fixes.undo_last()).changes
                if changed:
                    # Nobody is asked to say their sentence twice.
                    again = {probe.id for probe in probes if not (probe.asked or self._results.is_outdone(probe))}
                    await self._measure(checks, purpose, lambda probe: probe.id in again | unasked)
                checked_at = time.time()
                if purpose:
                    self._asked_for = purpose
                    self.state.update(checked_at=checked_at, purpose=purpose)
            finally:
                self._publish(running=None)
                self._changed.set()
            # What was not asked for is shown only where it is the cause.
            findings = tuple(
                one
                for one in as_findings(self._results.judge(checks, purpose))
                if _matches(one.id, options.only) or one.status in ("fail", "unknown")
            )
            self.last = Report(
                ready=is_ready(findings, strict=options.strict),
                findings=findings,
                purpose=options.purpose,
                changed=tuple(changed),
                checked_at=checked_at,
            )
            return self.last

    def turn_to(self, purpose: Purpose | None) -> None:
        """The live verdict is for this purpose. With None it is again for that of the last check."""
        if (purpose := purpose or self._asked_for) != self.state.value.purpose:
            self._publish(self._results.judge(self._checks, purpose), purpose=purpose)
            self._changed.set()

    async def judge(self, *ids: str) -> tuple[Finding, ...]:
        """Checks these at once, with what they need, whatever the purpose and whatever else is being checked."""
        checks = self._with_needs(ids)
        await self._read_again()
        await self._measure(checks, None, lambda probe: not probe.asked)
        self._changed.set()
        return as_findings(self._results.judge(checks, None))

    def findings(self, *ids: str) -> tuple[Finding, ...]:
        """The same, with nothing measured."""
        return as_findings(self._results.judge(self._with_needs(ids), None))

    async def keep(self) -> None:
        desk, changed = self._desk, self._changed
        with contextlib.ExitStack() as watching:
            for stop in (
                desk.store.watch_beyond_ticks(lambda name: None if name in ("readiness", "faces") else changed.set()),
                desk.recheck.add(changed.set),
                desk.glimpses.add(self._on_glimpse),
                desk.resumed.add(self._forget_all),
                *(document.watch(changed.set) for document in desk.documents.opened.values()),
            ):
                watching.callback(stop)
            repeating: dict[str, asyncio.Task[None]] = {}
            async with asyncio.TaskGroup() as group:
                while True:
                    changed.clear()
                    verdicts = self._verdicts()
                    due = [one for one in self._due(verdicts) if one.id not in repeating or repeating[one.id].done()]
                    if started := {probe.id: group.create_task(self._repeat(probe)) for probe in due}:
                        repeating |= started
                        await asyncio.wait(started.values(), timeout=QUICK_ANSWER_S)
                        verdicts = self._verdicts()
                    self._publish(verdicts)
                    await changed.wait()
                    await asyncio.sleep(REJUDGE_DELAY_S)

    def _due(self, verdicts: dict[str, Verdict]) -> list[Probe]:
        """Those that can be brought up to date unasked. Nothing is looked at before somebody has wanted to know."""
        state = self.state.value
        return [
            probe
            for probe in self._desk.checks
            if isinstance(probe, Probe) and isinstance(verdicts[probe.id], NotChecked) and not state.running
            if (state.checked_at or self._results.was_measured(probe))
            and (probe.passive() if callable(probe.passive) else probe.passive)
        ]

    async def _repeat(self, probe: Probe) -> None:
        await self._results.measure(probe)
        self._changed.set()

    def _on_glimpse(self, probe_id: str, alive: bool) -> None:
        if self._results.doubt(probe_id, alive):
            self._changed.set()

    def _forget_all(self) -> None:
        self._results.forget(*(check.id for check in self._desk.checks))
        self._changed.set()

    def _verdicts(self) -> dict[str, Verdict]:
        return self._results.judge(self._checks, self.state.value.purpose)

    def _publish(self, verdicts: dict[str, Verdict] | None = None, **changes: object) -> None:
        verdicts = verdicts or self._verdicts()
        findings = as_findings(verdicts)
        self.state.update(
            findings=findings,
            ready=is_ready(findings),
            unchecked=tuple(check_id for check_id, one in verdicts.items() if isinstance(one, NotChecked)),
            remembered_at=self._memory.known_good.value.taken_at,
            **changes,
        )

    def _select(self, only: Sequence[str]) -> Checks:
        ids = [check.id for check in self._checks]
        for prefix in only:
            if not any(check_id.startswith(prefix) for check_id in ids):
                raise NotFound(f"No check begins with “{prefix}”.", f"The checks are: {', '.join(ids)}.")
        return self._with_needs([check_id for check_id in ids if _matches(check_id, only)])

    def _with_needs(self, ids: Collection[str]) -> Checks:
        checks, wanted = self._checks, set(ids)
        for check in reversed(checks):
            if check.id in wanted and check.needs:
                wanted.add(check.needs)
        return [check for check in checks if check.id in wanted]

    async def _catch_up(self) -> None:
        await asyncio.gather(self._desk.settle(SETTLE_S), self._read_again())

    async def _read_again(self) -> None:
        async def read(again: Callable[[], Awaitable[object]]) -> None:
            # A device that does not answer has a finding of its own.
            with contextlib.suppress(StudioError, TimeoutError):
                await asyncio.wait_for(again(), SETTLE_S)

        await asyncio.gather(*map(read, self._desk.before_check))

    async def _measure_once_connected(self, checks: Checks, purpose: Purpose | None, ids: Collection[str]) -> None:
        """While one device is slow to connect, the others are looked at and listened to already."""
        early: set[str] = set()

        def is_wanted(probe: Probe) -> bool:
            held = self._results.holding(probe) if probe.id in early else None
            early.add(probe.id)
            return probe.id in ids and (held is None or held.status in ("skipped", "unknown"))

        async with asyncio.TaskGroup() as group:
            connected = group.create_task(self._catch_up())
            if (await asyncio.wait([connected], timeout=SLOW_TO_CONNECT_S))[1]:
                await self._measure(checks, purpose, is_wanted)
        await self._measure(checks, purpose, is_wanted)

        # What became possible, or was outdated, while the slowest was at work.
        verdicts = self._results.judge(checks, purpose)
        if missed := {check_id for check_id in ids if isinstance(verdicts[check_id], NotChecked)}:
            await self._measure(checks, purpose, lambda probe: probe.id in missed)

    async def _measure(self, checks: Checks, purpose: Purpose | None, is_wanted: Callable[[Probe], bool]) -> None:
        async def visit(check: Check | Probe) -> Verdict:
            needed = {check.needs: await visits[check.needs]} if check.needs else {}
            if isinstance(check, Probe) and not self._results.excuse(check, purpose, needed) and is_wanted(check):
                await self._results.measure(check)
            return self._results.verdict(check, purpose, needed)

        async with asyncio.TaskGroup() as group:
            visits = {check.id: group.create_task(visit(check)) for check in checks}

    async def _fix(self, findings: Sequence[Finding]) -> list[str]:
        fixes = [(finding, finding.fix) for finding in findings if finding.fix and finding.fix.automatic]
        said: list[str] = []
        if fixes:
            title = f"Applied the fixes for {', '.join(finding.id for finding, _ in fixes)}"
            async with self._memory.fixes.noted(title) as worked:
                for finding, fix in fixes:
                    try:
                        await self._desk.catalogue.run(fix, FIX)
                        worked.append(finding.id)
                        said.append(f"Fixed: {finding.message} {fix.label}: done.")
                    except StudioError as error:
                        said.append(f"Could not fix: {finding.message} {error}")
        return said


def _matches(check_id: str, only: Sequence[str]) -> bool:
    return not only or check_id.startswith(tuple(only))
