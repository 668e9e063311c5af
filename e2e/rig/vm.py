"""Run a command as root on Debian's kernel in QEMU.

    python -m rig.vm [--bare] [--out FOLDER] [--timeout SECONDS] COMMAND...

The guest sees this machine's files, .venv included, under a throwaway overlay. Only what it writes
to $OUT comes back. It has no network but its own loopback. systemd is PID 1, with udev and the system
D-Bus; `--bare` leaves those out and boots faster. No module loads by itself: `modprobe` what you need.
The processor is emulated, so that it behaves the same everywhere, and Python is some ten times slower.
To run tests there, see `rig.vm_tests`.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from rig import kernel

INIT = """#!/bin/busybox sh
set -e
/bin/busybox --install -s /bin
for module in {modules}; do insmod /mod/$module; done
p9=trans=virtio,version=9p2000.L,msize=512000
mount -t 9p -o $p9,ro,cache=loose host /host
mount -t tmpfs -o mode=755 tmpfs /rw
mkdir /rw/upper /rw/work
mount -t overlay -o lowerdir=/host,upperdir=/rw/upper,workdir=/rw/work overlay /new
cp -a /vm /new/vm
mkdir -p /new/vm/out /new/usr/lib/modules/{version}
mount -t 9p -o $p9 out /new/vm/out
mount --bind /new{modules_folder} /new/usr/lib/modules/{version}
# The host's enabled services, mounts and runtime state are not the guest's.
mount --bind /new/vm/units /new/etc/systemd/system
mount -t tmpfs -o mode=755 tmpfs /new/run
rm -f /new/etc/fstab /new/etc/machine-id /new/.dockerenv
echo 0123456789abcdef0123456789abcdef >/new/etc/machine-id
mount -t devtmpfs dev /new/dev
mount -t proc proc /new/proc
mount -t sysfs sys /new/sys
ip link set lo up
exec switch_root /new {first_process}
"""
JOB = """#!/bin/bash
(cd {folder} && exec env {env} {command}) </dev/null >/dev/vport* 2>&1
echo $? >/dev/ttyS1
echo o >/proc/sysrq-trigger
sleep 60
"""
UNIT = """[Unit]
DefaultDependencies=no
Wants=systemd-udevd.service dbus.service
After=systemd-udevd.service dbus.service
[Service]
ExecStart=/vm/job
"""
DIES_WITH_PARENT = ("setpriv", "--pdeathsig", "KILL")
KEPT_AT_BOOT = ("systemd-udevd.service", "systemd-journald.service")


class NoResult(Exception):
    """The guest timed out or crashed."""


def run(
    command: Sequence[str | Path],
    *,
    bare: bool = False,
    out: Path | None = None,
    env: Mapping[str, str] = {},
    timeout_s: float = 600,
    capture: bool = True,
) -> subprocess.CompletedProcess[str]:
    """One boot. The result's `stdout` has both streams. Call it from the main thread, which it cannot outlive."""
    linux = kernel.fetch()
    with tempfile.TemporaryDirectory(prefix="studio-vm-") as name:
        job = Path(name)
        out = (out or job / "out").resolve()
        out.mkdir(parents=True, exist_ok=True)
        _pack_initramfs(job, linux, command, env, bare)
        qemu = ["timeout", "--foreground", str(timeout_s), *DIES_WITH_PARENT, *_qemu(job, linux, out)]
        output = ""
        with subprocess.Popen(
            [*DIES_WITH_PARENT, *qemu], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, errors="replace"
        ) as guest:
            try:
                for line in guest.stdout or ():
                    output += line
                    if not capture:
                        print(line, end="", flush=True)
            except BaseException:
                guest.kill()
                raise
        trouble = f"The guest took over {timeout_s:g} s." if guest.returncode == 124 else "The guest gave no status."
        status, console = _read(job / "status"), _read(job / "console")
        if not status.strip().isdigit():
            raise NoResult(f"{trouble}\n{output[-6000:]}\nIts console ended with:\n{console[-2000:]}")
        return subprocess.CompletedProcess(command, int(status), output)


def _read(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def _pack_initramfs(
    job: Path, linux: kernel.Kernel, command: Sequence[str | Path], env: Mapping[str, str], bare: bool
) -> None:
    root = job / "initramfs"
    for folder in ("bin", "mod", "vm/units", "dev", "host", "rw", "new"):
        (root / folder).mkdir(parents=True)
    shutil.copy(shutil.which("busybox", path=kernel.PATH) or "/bin/busybox", root / "bin")
    modules = linux.module_files("virtio_pci", "virtio_console", "9pnet_virtio", "9p", "overlay")
    for module in modules:
        shutil.copy(module, root / "mod")
    variables = {
        "PATH": f"{Path(sys.executable).parent}:{kernel.PATH}",
        "PYTHONPATH": str(Path(__file__).resolve().parent.parent),
        "HOME": "/root",
        "LANG": "C.UTF-8",
        "OUT": "/vm/out",
        **env,
    }
    scripts = {
        "init": INIT.format(
            modules=" ".join(module.name for module in modules),
            version=linux.version,
            modules_folder=shlex.quote(str(linux.modules)),
            first_process="/vm/job" if bare else "/lib/systemd/systemd",
        ),
        "vm/job": JOB.format(
            folder=shlex.quote(os.getcwd()),
            env=shlex.join(f"{key}={value}" for key, value in variables.items()),
            command=shlex.join(map(str, command)),
        ),
    }
    for name, text in scripts.items():
        (root / name).write_text(text)
        (root / name).chmod(0o755)
    (root / "vm/units/job.service").write_text(UNIT)
    for unit in Path("/lib/systemd/system/sysinit.target.wants").glob("*"):
        if unit.name not in KEPT_AT_BOOT and unit.suffix != ".target":
            (root / "vm/units" / unit.name).symlink_to("/dev/null")
    kernel.tool("sh", "-c", "find . | cpio --quiet -o -H newc -R 0:0 >../initrd", cwd=root)


def _qemu(job: Path, linux: kernel.Kernel, out: Path) -> list[str | Path]:
    boot = "console=ttyS0 loglevel=4 panic=-1 mitigations=off cryptomgr.notests systemd.unit=job.service"
    return [
        "qemu-system-x86_64",
        # numpy needs the x86-64-v2 instructions.
        *("-accel", "tcg", "-cpu", "qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt", "-m", "1536", "-smp", "1"),
        *("-nodefaults", "-display", "none", "-no-reboot", "-nic", "none"),
        *("-kernel", linux.image, "-initrd", job / "initrd", "-append", boot),
        *("-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap"),
        *("-virtfs", f"local,path={out},mount_tag=out,security_model=none"),
        *("-serial", f"file:{job}/console", "-serial", f"file:{job}/status"),
        *("-device", "virtio-rng-pci", "-device", "virtio-serial-pci"),
        *("-chardev", "file,id=log,path=/dev/stdout", "-device", "virtserialport,chardev=log"),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bare", action="store_true")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--timeout", type=float, default=600)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.command:
        parser.error("name a command")
    try:
        done = run(options.command, bare=options.bare, out=options.out, timeout_s=options.timeout, capture=False)
    except NoResult as error:
        print(error, file=sys.stderr)
        return 125
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
