"""Runs in the VM: an ordinary user installs studio under real systemd and udev. The USB camera is simulated."""

import json
import os
import pwd
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rig.process import wait_for
from rig.service import STUDIO
from rig.uvc import UsbCamera


def run(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture
def as_user():
    run("useradd", "--create-home", "--groups", "video", "ordinary")
    user = pwd.getpwnam("ordinary")
    # The checkout and its Python may be in another user's home. This changes the throwaway overlay only.
    for folder in {*Path(sys.executable).resolve().parents, *Path(__file__).parents}:
        folder.chmod(folder.stat().st_mode | 0o005)
    run("modprobe", "-a", "vhci-hcd", "uvcvideo")
    run("systemctl", "start", f"user@{user.pw_uid}")
    env = {"HOME": user.pw_dir, "PATH": "/usr/bin:/bin", "XDG_RUNTIME_DIR": f"/run/user/{user.pw_uid}"}
    groups = os.getgrouplist(user.pw_name, user.pw_gid)
    return lambda *command: run(*command, user=user.pw_uid, group=user.pw_gid, extra_groups=groups, env=env, cwd="/")


@pytest.mark.timeout(1500)
def test_install_restore_crash_and_uninstall(as_user):
    def unit(name):
        return as_user("systemctl", "--user", "show", "--value", "-p", name, "studio").strip()

    def run_what_it_printed(output):
        [command] = [shlex.split(line) for line in output.splitlines() if line.startswith("  sudo ")]
        run(*command[1:])

    def plugged_in():
        camera.plug()
        wait_for(link.exists, "the stable name", 120)

    run_what_it_printed(as_user(STUDIO, "install"))
    # Ready means ready: the very first request is answered.
    assert (unit("ActiveState"), unit("UnitFileState")) == ("active", "enabled")
    assert "Keys" in as_user(STUDIO, "status")
    group = Path(f"/sys/fs/cgroup{unit('ControlGroup')}")
    assert (group / "memory.max").read_text() == f"{500 * 2**20}\n"
    assert unit("CPUWeight") == "50"
    pid = unit("MainPID")
    assert "Write" not in as_user(STUDIO, "install")
    assert unit("MainPID") == pid

    camera, link = UsbCamera(serial="DESK1"), Path("/dev/studio/camera-Test_Test_Webcam_DESK1")
    plugged_in()
    assert link.resolve() == Path(camera.node)
    assert "uaccess" in run("udevadm", "info", link)
    device = Path("/sys/class/video4linux", link.resolve().name, "device").resolve().parent
    wait_for(lambda: (device / "power/control").read_text() == "on\n", "autosuspend to be off", 60)
    wait_for(lambda: '"route": "camera"' in as_user(STUDIO, "status", "--json"), "studio to see the camera", 120)
    as_user(STUDIO, "do", "camera.set_zoom", "factor=1.5")
    as_user(STUDIO, "do", "camera.save_preset", "name=Desk")
    as_user(STUDIO, "do", "camera.set_default_preset", "name=Desk")

    def replugging_restores_the_preset():
        camera.unplug()
        wait_for(lambda: not link.exists(), "the camera to go", 120)
        plugged_in()
        wait_for(lambda: camera.values["zoom"] == (150,), "the preset to reach the camera", 120)

    replugging_restores_the_preset()
    # Killed, and then hung, which only the watchdog can see.
    for blow in (signal.SIGKILL, signal.SIGSTOP):
        os.kill(int(pid), blow)
        wait_for(lambda old=pid: unit("MainPID") != old and unit("ActiveState") == "active", "studio to return", 400)
        pid = unit("MainPID")
    replugging_restores_the_preset()
    assert "The panel is at" in run("journalctl", "-t", "studio", "-p", "6..6", "-o", "cat")

    # The module is built outside the kernel's folder, so modprobe is told where. It still adds the options.
    Path("/etc/modprobe.d/built.conf").write_text(
        f"install v4l2loopback insmod {os.environ['V4L2LOOPBACK']} '$CMDLINE_OPTS'\n"
    )
    run_what_it_printed(as_user(STUDIO, "install", "--virtual-camera"))

    def virtual():
        return json.loads(as_user(STUDIO, "status", "--json"))["cameras"]["virtual"]

    wait_for(lambda: virtual()["status"] == "idle", "the virtual camera", 120)
    assert virtual()["exclusive_caps"]
    assert Path("/sys/class/video4linux", Path(virtual()["node"]).name, "name").read_text() == "OBS Virtual Camera\n"
    wait_for(lambda: subprocess.run(["rmmod", "v4l2loopback"]).returncode == 0, "the module to unload")
    run("/lib/systemd/systemd-modules-load")
    assert Path("/sys/module/v4l2loopback").exists()

    run_what_it_printed(as_user(STUDIO, "uninstall"))
    assert not Path(f"/proc/{pid}").exists()
    assert not [*Path("/etc/udev/rules.d").glob("*studio*"), *Path("/etc").glob("mod*.d/studio*")]
    left = {path.name for path in Path("/home/ordinary").rglob("*") if path.is_file() or path.is_symlink()}
    assert "camera.json" in left
    assert not left & {"studio.service", "studio.desktop"}
