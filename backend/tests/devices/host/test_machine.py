import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from rig.machine import BATTERY, CALM, write_machine
from rig.process import Child, wait_for
from studio.devices.host import readings
from studio.devices.host.checks import judge_cpu, judge_memory


@pytest.mark.rig
def test_a_browsers_processes_are_added_up_on_the_real_machine(tmp_path):
    for name in ("brave", "Web (Content)"):
        shutil.copy("/bin/bash", tmp_path / name)
    tab = f"'{tmp_path}/Web (Content)' -c 'while :; do :; done' &"
    browser = Child([tmp_path / "brave", "-c", f"{tab * os.cpu_count() * 2} wait"], os.environ, None)
    try:

        def named():
            load = readings.read_load()
            brave = [one for one in load.programs if one.name == "Brave"]
            # Other tests may be using more, so they are left out.
            return (
                "Brave uses most" in (found := judge_cpu(readings.Load(**vars(load) | {"programs": brave}))).message
                and found
            )

        verdict = wait_for(named, "the browser to be named", 60)
    finally:
        browser.kill()
    assert f"in {os.cpu_count() * 2 + 1} processes" in verdict.message


@pytest.mark.rig
def test_studios_workers_are_called_studio_and_what_it_only_opens_is_not(monkeypatch):
    worker = [sys.executable, "-P", "-m", "studio.core.capped"]
    ffmpeg = ["ffmpeg", "-v", "quiet", "-f", "s16le", "-i", "-", "-f", "null", "-"]
    opened = ["bash", "-c", f"{shlex.join(ffmpeg)}; true"]
    with contextlib.ExitStack() as running:
        started = [
            psutil.Process(running.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE)).pid)
            for command in (opened, worker, ffmpeg)
        ]
        started += wait_for(lambda: [one for one in started[0].children() if one.name() == "ffmpeg"])
        monkeypatch.setattr(psutil, "pids", lambda: [one.pid for one in started])
        programs = {one.name: one.processes for one in readings.read_load().programs}
    assert programs == {"studio": 2, "bash": 1, "ffmpeg": 1}


def test_swapping_is_told_from_the_counters(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "PROCFS_PATH", str(tmp_path / "proc"))
    write_machine(tmp_path)
    shutil.rmtree(tmp_path / "proc/pressure")
    monkeypatch.setattr(time, "sleep", lambda _: None)
    assert judge_memory(readings.read_load()).status == "ok"
    monkeypatch.setattr(
        time, "sleep", lambda _: write_machine(tmp_path, CALM | {"proc/vmstat": "pswpin 0\npswpout 900000\n"})
    )
    assert "swapping" in judge_memory(readings.read_load()).message


def test_a_wireless_mouses_battery_is_not_the_computers(tmp_path, monkeypatch):
    monkeypatch.setattr(readings, "SUPPLIES", tmp_path)
    write_machine(tmp_path, {"hidpp_battery_0/uevent": f"{BATTERY}POWER_SUPPLY_SCOPE=Device\n"})
    assert readings.read_battery() is None
    write_machine(tmp_path, {"BAT1/uevent": BATTERY})
    assert readings.read_battery() == readings.Battery(100, discharging=False)


def test_power_saver_is_found_fixed_and_put_back(home, service):
    address = home.env["DBUS_SYSTEM_BUS_ADDRESS"]
    bus = Child(["dbus-daemon", "--session", "--nofork", f"--address={address}"], home.env, home.logs / "bus.log")
    bus.wait_until((home.run / "system-bus").exists, "the bus")
    mock = ["/usr/bin/python3", "-m", "dbusmock", "--system", "--template", "power_profiles_daemon"]
    daemon = Child([*mock, "-p", '{"ActiveProfile": "power-saver"}'], home.env, home.logs / "power.log")

    def profile():
        asked = ["--dest=net.hadess.PowerProfiles", "/net/hadess/PowerProfiles", "org.freedesktop.DBus.Properties.Get"]
        what = ["string:net.hadess.PowerProfiles", "string:ActiveProfile"]
        send = ["dbus-send", "--system", "--print-reply=literal", *asked, *what]
        return subprocess.run(send, env=home.env, capture_output=True, text=True).stdout.split()[-1:]

    try:
        daemon.wait_until(profile, "the power daemon")
        assert "Power saver is on" in service.cli("check", "machine.power").stdout
        assert service.cli("check", "machine.power", "--fix", "--strict").returncode == 0
        assert profile() == ["balanced"]
        service.cli("check", "machine.power", "--undo")
        assert profile() == ["power-saver"]
    finally:
        daemon.kill()
        bus.kill()


@pytest.mark.parametrize("judge", [judge_cpu, judge_memory])
@pytest.mark.parametrize(
    ("heaviest", "advice"),
    [("OBS", "hardware encoder"), ("Firefox", "other tabs"), ("studio", "finishing"), ("gnome-shell", "Close baloo")],
)
def test_no_remedy_closes_what_the_call_runs_in(judge, heaviest, advice):
    programs = (readings.Program("baloo", 1, 0.5, 500), readings.Program(heaviest, 1, 1.4, 900))
    remedy = judge(readings.Load(1, None, None, None, 100, 0, programs)).remedy
    assert (advice in remedy, "Close baloo" in remedy, f"Close {heaviest}" in remedy) == (True, True, False)
