"""Debian's kernel for the VM: downloaded once and unpacked into a cache, never installed."""

import contextlib
import fcntl
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("VM_CACHE") or Path.home() / ".cache/studio-vm").resolve()
PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"


@dataclass(frozen=True)
class Kernel:
    version: str
    root: Path

    @property
    def image(self) -> Path:
        return self.root / f"boot/vmlinuz-{self.version}"

    @property
    def modules(self) -> Path:
        return self.root / "lib/modules" / self.version

    def module_files(self, *names: str) -> list[Path]:
        """With what they depend on, in loading order."""
        lines = tool("modprobe", "-d", self.root, "-S", self.version, "-a", "--show-depends", *names).splitlines()
        return list(dict.fromkeys(Path(line.split()[1]) for line in lines if line.startswith("insmod")))


def tool(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, env=os.environ | {"PATH": PATH, "LC_ALL": "C"}
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


class Apt:
    """apt with package lists of its own: the system's may be missing or stale, and only root can renew them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "lists/partial").mkdir(parents=True)
        self._options = ["-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}/cache"]
        tool("apt-get", *self._options, "-qq", "update")

    def depends(self, package: str) -> list[str]:
        return re.findall(r"^ *Depends: (\S+)", tool("apt-cache", *self._options, "depends", package), re.MULTILINE)

    def unpack(self, package: str, root: Path) -> None:
        tool("apt-get", *self._options, "-qq", "download", package, cwd=self.folder)
        tool("dpkg", "-x", next(self.folder.glob(f"{package}_*.deb")), root)


@contextlib.contextmanager
def building() -> Iterator[Path]:
    """A scratch folder beside the cache, for one process at a time."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock, tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield Path(scratch)


def fetch() -> Kernel:
    marker, root = CACHE / "kernel.version", CACHE / "kernel"
    if not marker.exists():
        with building() as scratch:
            if not marker.exists():
                apt = Apt(scratch)
                package = apt.depends("linux-image-amd64")[0]
                shutil.rmtree(root, ignore_errors=True)
                apt.unpack(package, root)
                if not (root / "lib").exists():
                    (root / "lib").symlink_to("usr/lib")
                version = package.removeprefix("linux-image-")
                tool("depmod", "-b", root, version)
                (scratch / "version").write_text(version)
                (scratch / "version").replace(marker)
    return Kernel(marker.read_text(), root)
