"""Says before a call whether the desk is ready."""

from collections.abc import Sequence

from studio.core.desk import Desk
from studio.core.finding import Check, Verdict, ok, warn
from studio.core.key import Preset, press
from studio.preflight.runner import Preflight, actions


def judge_config(warnings: Sequence[str]) -> Verdict:
    if warnings:
        return warn(" ".join(warnings), "Correct or remove it, then restart studio.")
    return ok("The configuration is in order.")


def attach(desk: Desk, config_warnings: Sequence[str]) -> Preflight:
    preflight = Preflight(desk)
    desk.checks.append(Check("studio.config", lambda: judge_config(config_warnings)))
    desk.checks.append(Check("studio.data", desk.documents.judge))
    desk.catalogue.add(preflight, actions)
    desk.keepers.append(preflight.keep)
    key = Preset(id="check", group="Ready", title="Check the desk", behaviour=press("check.run"), starter=True)
    desk.presets.append(lambda: [key])
    return preflight
