"""A current OBS, beside the distribution's: Debian sid's, in a tree of its own. It needs root.

`python -m rig.current_obs FOLDER` builds the tree, and with `RIG_OBS_ROOT=FOLDER` the rig runs the OBS in it.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from rig.packages import ensure

PACKAGES = ("obs-studio", "obs-plugins", "libgl1", "libgl1-mesa-dri", "libglx-mesa0", "libegl-mesa0")
EXTRAS = ("qt6-qpa-plugins", "fonts-dejavu-core")
# The mounts are private, so they end with OBS. Every home, socket and display of the rig is under /tmp.
ENTER = """
root=$1; shift
for shared in proc sys dev tmp; do mount --rbind "/$shared" "$root/$shared" || exit; done
exec chroot "$root" "$@"
"""


def inside(root: Path) -> list[str]:
    return ["unshare", "--mount", "sh", "-c", ENTER, "sh", str(root)]


def launcher() -> list[str]:
    """What to put before OBS's command line."""
    return inside(Path(root).resolve()) if (root := os.environ.get("RIG_OBS_ROOT")) else []


def _debian_mirror() -> str:
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    mirrors = subprocess.run(query, capture_output=True, text=True).stdout.split()
    if mirror := os.environ.get("DEBIAN_MIRROR") or next(iter(mirrors), None):
        return mirror
    sys.exit("apt knows no Debian mirror. Run `apt-get update`, or name one in DEBIAN_MIRROR.")


def build(root: Path) -> None:
    if (root / "usr/bin/obs").exists():
        return
    if os.geteuid():
        sys.exit("Building and entering the tree needs root.")
    ensure("slow/current-obs")
    print(f"Building {root}, which takes a few minutes and 1.3 GB ...", flush=True)
    if not (root / "usr/bin/apt-get").exists() or (root / "debootstrap").exists():
        base = ["debootstrap", "--variant=minbase", "sid", str(root), _debian_mirror()]
        subprocess.run(base, stdout=subprocess.DEVNULL, check=True)
    shutil.copy("/etc/hosts", root / "etc/hosts")
    no_daemons = root / "usr/sbin/policy-rc.d"
    no_daemons.write_text("#!/bin/sh\nexit 101\n")
    no_daemons.chmod(0o755)
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *PACKAGES, *EXTRAS]
    quiet = [*inside(root), "env", "DEBIAN_FRONTEND=noninteractive", *install]
    subprocess.run(quiet, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    tree = Path(sys.argv[1]).resolve()
    build(tree)
    subprocess.run([*inside(tree), "obs", "--version"], check=True)
