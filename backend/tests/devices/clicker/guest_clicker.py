"""Remotes made with uinput, on a real kernel with udev. The service runs as an ordinary user would: without the
right to ignore file permissions."""

import fcntl
import os
import select
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rig.home import Home
from rig.process import Child, wait_for
from rig.service import STUDIO, Service

EV_KEY, EV_ABS = 1, 3
PAGE_DOWN, VOLUME_UP, F9, BUTTON_A, HAT_Y = 109, 115, 67, 304, 17
UI_SET_EVBIT, UI_SET_KEYBIT, UI_SET_ABSBIT = 0x40045564, 0x40045565, 0x40045567
UI_DEV_SETUP, UI_ABS_SETUP, UI_DEV_CREATE = 0x405C5503, 0x401C5504, 0x5501
EVIOCGRAB = 0x40044590
SCRIPT = "\n".join(f"# Part {part}\n\n" + "word word word word word\n\n" * 4 for part in range(5))


class Device:
    def __init__(self, name, keys=(PAGE_DOWN, VOLUME_UP, F9, BUTTON_A)):
        self.uinput = os.open("/dev/uinput", os.O_WRONLY)
        for request, values in ((UI_SET_EVBIT, (EV_KEY, EV_ABS)), (UI_SET_KEYBIT, keys), (UI_SET_ABSBIT, [HAT_Y])):
            for value in values:
                fcntl.ioctl(self.uinput, request, value)
        fcntl.ioctl(self.uinput, UI_ABS_SETUP, struct.pack("H6i", HAT_Y, 0, -1, 1, 0, 0, 0))
        fcntl.ioctl(self.uinput, UI_DEV_SETUP, struct.pack("4H80sI", 5, 0x248A, 0x8266, 1, name.encode(), 0))
        fcntl.ioctl(self.uinput, UI_DEV_CREATE)
        subprocess.run(["udevadm", "settle"], check=True)
        events = Path("/sys/class/input").glob("event*")
        self.node = next(f"/dev/input/{one.name}" for one in events if (one / "device/name").read_text() == f"{name}\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.uinput)

    def send(self, code, *values, kind=EV_KEY):
        events = (struct.pack("llHHi", 0, 0, kind, code, value) + bytes(24) for value in values)
        os.write(self.uinput, b"".join(events))


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    subprocess.run(["modprobe", "-a", "uinput", "evdev"], check=True)
    with Home(tmp_path_factory.mktemp("home")) as home, Service(home) as service:
        command = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", sys.executable, STUDIO, "serve"]
        service.child = Child(command, service.env, service.log)
        service.child.wait_until(service._answers, "studio to start", 600)
        service.http.post("/api/scripts", json={"name": "talk", "text": SCRIPT}).raise_for_status()
        wait_for(lambda: service.attempt("prompter.load", script="talk").is_success)
        yield service
    assert "Traceback" not in service.log.read_text()


def choose(studio, name, status="listening", **params):
    studio.until(lambda state: any(one["name"] == name for one in state["input_devices"]["devices"]))
    studio.do("remote.choose", remote=name, **params)
    becomes(studio, name, status)
    studio.do("prompter.seek")


def becomes(studio, name, status):
    studio.until(lambda state: (name, status) in [(one["name"], one["status"]) for one in state["clickers"]["chosen"]])


def reaches(studio, word):
    studio.until(lambda state: state["prompter"]["word"] == word)


def opened(studio):
    links = (str(one.resolve()) for one in Path(f"/proc/{studio.child.process.pid}/fd").iterdir())
    return [link for link in links if link.startswith("/dev/input/")]


def test_only_the_chosen_device_is_opened_and_its_keys_reach_nobody_else(studio):
    with (
        Device("Presenter") as remote,
        Device("Typing", range(1, 120)) as keyboard,
        open(remote.node, "rb", 0) as desktop,
    ):
        choose(studio, "Presenter")
        assert opened(studio) == [remote.node]
        keyboard.send(PAGE_DOWN, 1, 0)
        remote.send(PAGE_DOWN, 1, 0)
        reaches(studio, 5)
        remote.send(PAGE_DOWN, 1)
        reaches(studio, 20)
        remote.send(PAGE_DOWN, 0)
        remote.send(HAT_Y, 1, 0, kind=EV_ABS)
        reaches(studio, 25)
        assert not select.select([desktop], [], [], 0)[0]

        studio.do("remote.forget", remote="Presenter")
        assert opened(studio) == []
        remote.send(PAGE_DOWN, 1, 0)
        assert select.select([desktop], [], [], 30)[0]

        choose(studio, "Typing")
        assert not studio.state()["clickers"]["chosen"][0]["grab"]
        studio.do("remote.forget", remote="Typing")
    assert "PageDown" not in studio.log.read_text()


def test_it_comes_back_from_sleep_under_a_new_number(studio):
    with Device("Sleeper") as remote:
        choose(studio, "Sleeper")
        first = remote.node
    becomes(studio, "Sleeper", "away")
    with Device("Newcomer") as other, Device("Sleeper") as remote:
        becomes(studio, "Sleeper", "listening")
        assert other.node == first
        assert opened(studio) == [remote.node]
        remote.send(PAGE_DOWN, 1, 0)
        reaches(studio, 5)


def test_a_learnt_button_presses_a_deck_key(studio):
    steps = {"steps": [{"action": "prompter.seek", "params": {"word": 42}}]}
    keys = [
        {"id": "press", "page": "main", "slot": 0, **steps},
        {
            "id": "held",
            "page": "main",
            "slot": 1,
            "kind": "momentary",
            "off_steps": [{"action": "prompter.seek"}],
            **steps,
        },
    ]
    wait_for(
        lambda: (
            studio.http.put(
                "/api/deck", json={"layout": {"keys": keys}, "revision": studio.state()["deck"]["revision"]}
            ).is_success
        )
    )
    with Device("Shutter") as remote, ThreadPoolExecutor() as pool:
        choose(studio, "Shutter")
        learnt = pool.submit(studio.do, "remote.learn")
        studio.until(lambda state: state["remotes"]["learning"])
        remote.send(VOLUME_UP, 1, 0)
        assert learnt.result() == {"button": "AudioVolumeUp"}
        assert studio.state()["prompter"]["status"] == "paused"
        studio.do("remote.bind", button="AudioVolumeUp", short="key:press")
        remote.send(VOLUME_UP, 1, 0)
        reaches(studio, 42)

        studio.do("prompter.seek", word=7)
        studio.do("remote.bind", button="F9", short="key:held")
        remote.send(F9, 1)
        reaches(studio, 42)
    # A pedal that drops out while it is down lets go.
    reaches(studio, 0)


def test_permission_and_another_program_s_grab_are_explained_and_recovered_from(studio):
    with Device('Odd "näme"') as remote:
        os.chmod(remote.node, 0)
        choose(studio, 'Odd "näme"', "denied")
        studio.until(lambda state: not all(one["readable"] for one in state["input_devices"]["devices"]))
        finding = studio.findings("remote")["remote.access"]
        assert finding["status"] == "warn"
        Path("/etc/udev/rules.d/70-studio-remote.rules").write_text(finding["remedy"].partition("again: ")[2] + "\n")
        with open(remote.node, "rb") as remapper, Device("Bystander") as bystander:
            fcntl.ioctl(remapper, EVIOCGRAB, 1)
            subprocess.run("udevadm control --reload && udevadm trigger -w -s input", shell=True, check=True)
            described = (
                subprocess.check_output(["udevadm", "info", one.node], text=True) for one in (remote, bystander)
            )
            assert [":uaccess:" in text for text in described] == [True, False]
            # The VM has no seat, so nothing acts on the tag.
            os.chmod(remote.node, 0o600)
            becomes(studio, 'Odd "näme"', "busy")
        becomes(studio, 'Odd "näme"', "listening")
