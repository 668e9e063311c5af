"""Write one file for a bug report: versions, devices, a check and the log. No secrets, serials or pictures."""

import argparse
import contextlib
import json
import platform
import subprocess
import time
from importlib import metadata
from pathlib import Path
from typing import Any

from studio import __version__
from studio.cli.client import ask
from studio.cli.failure import Failure, NotRunning
from studio.cli.local import with_own_drivers
from studio.cli.redaction import identifying, redact
from studio.core.config import load_config
from studio.core.config_file import ConfigError
from studio.preflight.report import CheckOptions

# Named one by one: scripts, recordings, the deck and paired phones are nobody else's business.
SLICES = ("obs", "audio", "cameras", "bluetooth", "alerts")
LIBRARIES = ("fastapi", "uvicorn", "pydantic", "websockets", "pulsectl", "dbus-fast")


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="studio-report-DATE.json in this folder, if left out")


def run(options: argparse.Namespace) -> None:
    system = {}
    with contextlib.suppress(OSError):
        system = platform.freedesktop_os_release()
    bundle: dict[str, Any] = {
        "studio": __version__,
        "python": platform.python_version(),
        "system": system.get("PRETTY_NAME"),
        "kernel": platform.release(),
        "libraries": {name: metadata.version(name) for name in LIBRARIES},
        "log": _journal(),
    }
    try:
        bundle["config_keys_set"] = {name: sorted(table.model_fields_set) for name, table in load_config()[0]}
        bundle["service_running"], bundle["check"], state = _observe()
        bundle["state"] = {name: state[name] for name in SLICES if name in state}
    except ConfigError as error:
        bundle["config_error"] = str(error)

    path = Path(options.file or f"studio-report-{time.strftime('%Y%m%d-%H%M%S')}.json")
    try:
        with path.open("x") as file:
            json.dump(redact(bundle, identifying(bundle)), file, indent=1, ensure_ascii=False)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {path}. It names your scenes and devices, so read it before you share it.")


def _observe() -> tuple[bool, Any, Any]:
    try:
        return True, ask("POST", "/api/check"), ask("GET", "/api/state")
    except NotRunning:

        async def observe(studio: Any) -> tuple[bool, Any, Any]:
            report = await studio.preflight.run(CheckOptions())
            state = {name: json.loads(one.json) for name, one in studio.desk.store.slices.items()}
            return False, report.model_dump(mode="json"), state

        return with_own_drivers(observe)


def _journal() -> list[str]:
    command = ["journalctl", "--user", "-u", "studio", "-n", "300", "-q", "--no-hostname", "-o", "short-iso"]
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=10).stdout.splitlines()
    except (OSError, subprocess.TimeoutExpired):
        return []
