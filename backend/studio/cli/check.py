"""Say whether the desk is ready, with or without the service. Exit 0: ready. 1: not ready. 2: could not run."""

import argparse
import json
import shlex
from typing import Any

from studio.cli.client import ask
from studio.cli.failure import Failure, NotRunning
from studio.cli.terminal import plain, styled

MARKS = {
    "ok": ("ok", "green"),
    "warn": ("warn", "yellow"),
    "fail": ("FAIL", "red"),
    "unknown": ("?", "yellow"),
    "skipped": ("-", "dim"),
}


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("only", metavar="ID_PREFIX", nargs="*", help="only these checks, such as mic or obs.pause")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes, and check again; it never unmutes")
    parser.add_argument("--strict", action="store_true", help="count a warning as not ready")


def run(options: argparse.Namespace) -> int:
    try:
        report = ask("POST", "/api/check", {"only": options.only, "fix": options.fix, "strict": options.strict})
    except NotRunning:
        report = _check_alone(options)
    except Failure as failure:
        raise Failure(str(failure), exit_code=2) from None
    if options.json:
        print(json.dumps(report, indent=2, ensure_ascii=False))
    else:
        _show(report)
    return 0 if report["ready"] else 1


def _check_alone(options: argparse.Namespace) -> Any:
    import asyncio

    from studio.cli.local import open_studio
    from studio.core.errors import StudioError

    async def check() -> Any:
        studio = open_studio()
        async with studio.desk.running(observe_only=True):
            report = await studio.preflight.run(options.only, fix=options.fix, strict=options.strict)
        return report.model_dump(mode="json")

    try:
        return asyncio.run(check())
    except StudioError as error:
        raise Failure(str(error), exit_code=2) from None


def _show(report: Any) -> None:
    # The cause has its own line; a line for each thing that it holds up would only bury it.
    findings = [one for one in report["findings"] if not one["message"].startswith("Depends on")] or report["findings"]
    width = max(len(finding["id"]) for finding in findings)
    for finding in findings:
        mark, style = MARKS[finding["status"]]
        print(
            styled(f"{mark:>5}", style),
            styled(f" {finding['id']:{width}} ", "dim"),
            plain(finding["message"]),
        )
        for advice in filter(None, (finding["remedy"], finding["fix"] and _command(finding["fix"]))):
            print(" " * (width + 8), plain(advice))
    print()
    for change in report["fixed"]:
        print(f"Fixed {plain(change)}")
    warnings = sum(finding["status"] == "warn" for finding in findings)
    verdict = ("Ready" if report["ready"] else "Not ready") + (f", with {warnings} to look at." if warnings else ".")
    print(styled(verdict, "green" if report["ready"] else "red"))


def _command(fix: Any) -> str:
    pairs = (
        f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in fix["params"].items()
    )
    return f"{fix['label']}: {shlex.join(['studio', 'do', fix['action'], *pairs])}"
