"""Install the Debian or Ubuntu packages that a job needs: after asking, or at once as root.

Standard library only, and runnable as a script, because it is needed before there is a .venv.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

LISTS = Path(__file__).parent.parent / "packages"
PRACTICE_PROGRAMS = ("obs", "Xvfb", "pulseaudio", "pactl", "paplay", "ffmpeg", "espeak-ng")


def wanted(job: str) -> list[str]:
    if job == "venv":
        return ["python3-venv"]
    lists = sorted(LISTS.glob("*.txt" if job == "test" else f"{job}.txt"))
    lines = [line.partition("#")[0] for path in lists for line in path.read_text().splitlines()]
    return list(dict.fromkeys(" ".join(lines).split()))


def missing(packages: list[str]) -> list[str]:
    query = ["dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n", *packages]
    found = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    return [name for name in packages if f"{name} installed" not in found]


def ensure(job: str) -> None:
    if job == "practice" and all(map(shutil.which, PRACTICE_PROGRAMS)):
        return
    if not shutil.which("apt-get"):
        names = " ".join(wanted(job))
        print(f"This is not Debian or Ubuntu. If the next step fails, install the likes of: {names}")
        return
    if not (needed := missing(wanted(job))):
        return
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *needed]
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    print(f"These system packages are needed: {' '.join(needed)}", flush=True)
    if sudo:
        if {"pulseaudio", "pipewire-pulse"} & set(needed):
            print("That includes a second sound server, which your desktop may start at the next login.")
        if not sys.stdin.isatty() or input("Install them with sudo? [y/N] ").strip().lower() not in (
            "y",
            "yes",
        ):
            sys.exit(f"Nothing was installed. To do it yourself: sudo {' '.join(install)}")
    for command in (["apt-get", "update", "-qq"], install):
        quiet = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *command]
        if subprocess.run(quiet, stdout=subprocess.DEVNULL).returncode:
            sys.exit(f"This failed: {' '.join(command)}")


if __name__ == "__main__":
    ensure(sys.argv[1])
