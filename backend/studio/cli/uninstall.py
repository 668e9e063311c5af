"""Undo `studio install`. The deck, scripts and every other saved thing stay."""

import argparse

from studio.core.files import data_folder
from studio.install.placements import SYSTEM_FILES, UNIT, is_ours, user_files
from studio.install.steps import RELOAD_UDEV, Steps


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would be done, and change nothing")


def run(options: argparse.Namespace) -> None:
    steps = Steps(dry_run=options.dry_run)
    mine = [placement.path for placement in user_files(0, {}) if is_ours(placement.path)]
    has_unit = any(path.name == UNIT for path in mine)
    if has_unit:
        steps.systemctl("disable", "--quiet", "--now", UNIT)
    for path in mine:
        steps.remove(path)
    if has_unit:
        steps.systemctl("daemon-reload")
    if system := [str(path) for path in SYSTEM_FILES if is_ours(path)]:
        steps.as_root("remove the udev rules", [["rm", *system], *RELOAD_UDEV])
    print(f"Your data stays in {data_folder()}." if mine or system else "studio is not installed.")
