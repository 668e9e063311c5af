"""Checks, and what they find."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from studio.core.driver import Link
from studio.core.key import Call
from studio.core.model import Model

Status = Literal["ok", "warn", "fail", "unknown", "skipped"]


class Fix(Call):
    label: str
    automatic: bool = True
    """Safe for `studio check --fix`. Otherwise it waits for a person's own press."""


class Verdict(Model):
    status: Status
    message: str
    remedy: str | None = None
    fix: Fix | None = None


class Finding(Verdict):
    id: str


@dataclass(frozen=True)
class Check:
    """Judges the state as it is. It is cheap, so the panel's readiness follows it live."""

    id: str
    judge: Callable[[], Verdict]
    needs: str | None = None
    """Skipped unless that check, added earlier, ended `ok` or `warn`."""
    passing: bool = False
    """Its failure, such as a mute, leaves true what the probes that need it found before."""


@dataclass(frozen=True)
class Probe:
    """Looks or listens first, so it runs only when someone asks."""

    id: str
    judge: Callable[[], Awaitable[Verdict]]
    needs: str | None = None
    timeout_s: float = 4
    spoken: bool = False
    """The user has to say something, so it runs only when they have offered to."""
    outdone_by_speech: bool = False
    """It is skipped when the user speaks for another probe, which then tells more."""


def ok(message: str) -> Verdict:
    return Verdict(status="ok", message=message)


def skipped(message: str) -> Verdict:
    return Verdict(status="skipped", message=message)


def warn(message: str, remedy: str | None, fix: Fix | None = None) -> Verdict:
    return Verdict(status="warn", message=message, remedy=remedy, fix=fix)


def fail(message: str, remedy: str | None, fix: Fix | None = None) -> Verdict:
    return Verdict(status="fail", message=message, remedy=remedy, fix=fix)


def unknown(message: str, remedy: str | None = None) -> Verdict:
    return Verdict(status="unknown", message=message, remedy=remedy)


def judge_link(link: Link, title: str, connected: str) -> Verdict:
    match link.status:
        case "ready":
            return ok(connected)
        case "connecting":
            return unknown(f"Still connecting to {title}.", "Check again in a moment.")
        case "disabled":
            return skipped(link.reason or f"{title} is not in use.")
        case _:
            return fail(link.reason or f"Cannot reach {title}.", link.remedy)
