"""Runs in the VM, on the real uvcvideo, vivid and v4l2loopback drivers. The USB devices are simulated."""

import base64
import contextlib
import ctypes
import fcntl
import io
import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
import v4l2
from PIL import Image

from rig import patterns
from rig.camera_desk import CameraDesk, a_call, run
from rig.home import Home
from rig.process import wait_for
from rig.uvc import SMALL, UsbCamera
from studio.devices.camera import discovery

pytestmark = pytest.mark.timeout(1200)
MAGEWELL, CAM_LINK, MS2109 = "2935:0009", "0fd9:0066", "534d:2109"


@pytest.fixture(scope="module")
def service():
    run("modprobe", "-a", "vhci-hcd", "uvcvideo")
    with Home(Path(tempfile.mkdtemp())) as home, CameraDesk(home) as made:
        made.plugged = []
        made.boot()
        yield made


@pytest.fixture
def desk(service):
    yield service
    service.clear()
    assert "Traceback" not in service.log.read_text(), service.log.read_text()


def controls(desk, camera):
    return {control["key"]: control for control in desk.listed(camera)["controls"]}


def framed(desk, camera):
    desk.plug(camera)
    desk.do("camera.set_framing", zoom=1.5, pan=0.5, tilt=-0.2)
    desk.do("camera.save_preset", name="Desk")
    return camera


def is_framed(camera):
    return (camera.values["zoom"], camera.values["aim"]) == ((150,), (18000, -7200))


def test_a_desk_without_a_camera_has_nothing_to_mend(desk):
    assert {finding["status"] for finding in desk.findings("camera").values()} == {"skipped"}
    assert desk.attempt("camera.set_control", control="brightness", value=1).status_code == 503


def test_a_camera_is_listed_once_and_keeps_its_identity_under_a_new_number(desk):
    camera = desk.plug(UsbCamera(serial="LISTED"))
    [listed] = desk.cameras()
    assert len(list(Path("/dev").glob("video*"))) == 2
    assert (listed["id"], listed["name"], listed["usb_speed_mbps"]) == ("046d:082d:LISTED", "Test Webcam", 480)
    assert listed["formats"] == [{"code": "YUYV", "sizes": [{"width": 320, "height": 180, "rates_fps": [30, 15]}]}]
    with open(camera.node, "rb"):
        desk.unplug(camera)
        desk.plug(camera)
    [again] = desk.cameras()
    assert again["id"] == listed["id"]
    assert again["node"] != listed["node"]
    assert camera.streams_started == 0


def test_twins_without_a_serial_number_are_told_apart_and_never_swapped(desk):
    first, second = (desk.plug(UsbCamera(serial=None, port=port)) for port in (0, 1))
    assert len({one["id"] for one in desk.cameras()}) == len({one["name"] for one in desk.cameras()}) == 2
    desk.do("camera.choose", camera=desk.listed(second)["id"])
    desk.do("camera.set_zoom", factor=2)
    desk.unplug(second)
    assert desk.attempt("camera.set_zoom", factor=3).status_code == 503
    assert desk.finding("camera.present")["status"] == "fail"
    assert (first.writes, second.values["zoom"]) == ([], (200,))


def test_usb_links_and_capture_quirks(desk):
    def verdicts(camera):
        desk.plug(camera)
        found, listed = desk.findings("camera.usb", "camera.formats"), desk.listed(camera)
        desk.unplug(camera)
        return found["camera.usb"], found["camera.formats"], listed

    usb, _, listed = verdicts(UsbCamera(MAGEWELL, controls=["brightness"]))
    assert (usb["status"], listed["name"], listed["hdmi"]) == ("warn", "Magewell USB Capture HDMI 4K Plus", True)
    assert all(word in usb["remedy"] for word in ("cable", "hub", "port"))
    assert verdicts(UsbCamera(MS2109, serial=None))[0]["status"] == "ok"
    assert verdicts(UsbCamera(full_speed=True))[0]["status"] == "fail"

    only_4k = [(3840, 2160, (30,))]
    _, formats, listed = verdicts(
        UsbCamera(CAM_LINK, formats=[("NV12", only_4k), ("NV12", only_4k), ("YU12", only_4k)])
    )
    assert [one["code"] for one in listed["formats"]] == ["NV12", "YU12"]
    assert (formats["status"], "1080p" in formats["remedy"]) == ("warn", True)
    assert verdicts(UsbCamera(CAM_LINK, formats=[("YUYV", [(1920, 1080, (60,))])]))[1]["status"] == "ok"


def test_controls_reach_the_camera_with_automatic_switches_first(desk):
    camera = desk.plug(UsbCamera(serial="CONTROLS"))
    found = controls(desk, camera)
    assert [option["value"] for option in found["auto_exposure"]["options"]] == [1, 3]
    assert (found["white_balance_automatic"]["kind"], found["exposure_time_absolute"]["inactive"]) == ("boolean", True)
    backlight = found["backlight_compensation"]
    assert (backlight["step"], backlight["default"], backlight["value"]) == (1, None, None)

    camera.writes.clear()
    desk.do("camera.set_control", control="exposure_time_absolute", value=400)
    # Restoring what was just saved may repeat them, since the camera has only just been plugged in.
    first_two = [write for write in camera.writes if "exposure" in write[0]][:2]
    assert first_two == [("exposure_mode", (1,)), ("exposure", (400,))]
    desk.do("camera.set_control", control="0x00980900", value=-40)
    assert camera.values["brightness"] == (-40,)
    for control, value, status in (("brightness", 101, 422), ("auto_exposure", 2, 422), ("warp", 1, 404)):
        assert desk.attempt("camera.set_control", control=control, value=value).status_code == status

    desk.unplug(camera)
    desk.plug(camera)
    wait_for(lambda: (camera.values["exposure"], camera.values["brightness"]) == ((400,), (-40,)))
    desk.do("camera.set_control", control="auto_exposure", value=3)
    desk.unplug(camera)
    camera.writes.clear()
    desk.plug(camera)
    wait_for(lambda: camera.values["brightness"] == (-40,))
    assert "exposure" not in dict(camera.writes)
    desk.do("camera.reset_controls")
    assert camera.values["brightness"] == (0,)

    run("v4l2-ctl", "-d", camera.node, "-c", "brightness=33")
    wait_for(lambda: controls(desk, camera)["brightness"]["value"] == 33)


def test_a_camera_that_lies_or_ignores_writes(desk):
    camera = UsbCamera(serial="LIAR", volatile=True)
    camera.lies["aim"] = (38293396, 38293396)
    desk.plug(camera)
    assert controls(desk, camera)["pan_absolute"]["value"] is None
    desk.do("camera.set_control", control="pan_absolute", value=7000)
    assert camera.values["aim"] == (7200, 0)

    desk.do("camera.set_control", control="zoom_continuous", value=1)
    desk.do("camera.save_preset", name="All", picture=True)
    saved = desk.state()["framing"]["presets"][0]["controls"]
    assert "9963776" in saved
    assert str(controls(desk, camera)["zoom_continuous"]["id"]) not in saved

    camera.writes_to_ignore = 2
    desk.do("camera.set_zoom", factor=2.5)
    assert camera.values["zoom"] == (250,)
    camera.writes_to_ignore = 1000
    refused = desk.attempt("camera.set_zoom", factor=3)
    assert (refused.status_code, "kept Zoom" in refused.json()["detail"]) == (409, True)
    assert desk.state()["framing"]["framing"]["zoom"] == 2.5
    assert desk.attempt("camera.set_zoom", factor=6).status_code == 422


def test_a_preset_is_written_although_the_driver_says_it_is_there(desk):
    camera = framed(desk, UsbCamera(serial="CACHED"))
    state = desk.state()["framing"]
    assert (is_framed(camera), state["route"], state["active"]) == (True, "camera", ["Desk"])
    camera.reset()
    assert run("v4l2-ctl", "-d", camera.node, "-C", "zoom_absolute").split()[-1] == "150"
    desk.do("camera.recall_preset", name="desk")
    assert is_framed(camera)


def test_the_default_returns_on_plug_in_stream_start_and_service_start(desk):
    camera = framed(desk, UsbCamera(serial="RETURNS"))
    desk.do("camera.set_zoom", factor=3)
    desk.unplug(camera)
    desk.plug(camera)
    wait_for(lambda: is_framed(camera), "the framing after plug-in")

    camera.on_stream_start = camera.reset
    with a_call(camera.node) as call:
        wait_for(lambda: camera.streams_started and is_framed(camera), "the framing after stream start")
        assert call.poll() is None

    # A program may have the camera open long before it streams.
    script = ["v4l2-ctl", "-d", camera.node, "--stream-mmap"]
    with open(camera.node, "rb"):
        wait_for(lambda: desk.listed(camera)["holders"])
        with subprocess.Popen(script, stderr=subprocess.DEVNULL) as late:
            try:
                wait_for(lambda: camera.streams_started == 2 and is_framed(camera), "the framing after a late start")
            finally:
                late.kill()

    desk.kill()
    camera.reset()
    desk.boot()
    wait_for(lambda: is_framed(camera), "the framing after service start")


@pytest.mark.parametrize("code", ["YUYV", "NV12", "MJPG"])
def test_the_picture_is_judged_from_the_device(desk, code):
    room = Image.open(os.environ["ROOM"]).convert("RGB")
    camera = desk.plug(UsbCamera(MAGEWELL, controls=[], formats=[(code, SMALL)]))

    def judged(*pictures):
        camera.frames = [patterns.pack(picture, code) for picture in pictures]

        def with_frames():
            # On a busy machine the emulated camera may pause for longer than studio waits.
            found = desk.findings("camera.picture", "camera.lighting")
            return (not pictures or "no frames" not in found["camera.picture"]["message"]) and found

        return wait_for(with_frames, "frames", 120)

    dim = judged(*(patterns.filmed(room, seed, gain=0.1) for seed in range(5)))
    assert (dim["camera.picture"]["status"], dim["camera.lighting"]["message"]) == ("ok", "The picture is too dark.")
    assert "no-signal bars" in judged(patterns.no_signal_bars())["camera.picture"]["message"]
    if code == "YUYV":
        assert "frozen" in judged(room)["camera.picture"]["message"]
        assert "no frames" in judged()["camera.picture"]["message"]


def test_a_look_leaves_the_mode_as_it_was_and_a_call_alone(desk):
    camera = desk.plug(UsbCamera(serial="BUSY", formats=[("YUYV", [(160, 120, (30, 15)), *SMALL])]))
    run("v4l2-ctl", "-d", camera.node, "-v", "width=160,height=120", "-p", "15")
    before = run("v4l2-ctl", "-d", camera.node, "-V", "-P")
    wait_for(lambda: desk.finding("camera.picture")["status"] == "ok", "a look at the picture", 120)
    looks = camera.streams_started
    assert (camera.mode[1], run("v4l2-ctl", "-d", camera.node, "-V", "-P")) == (2, before)

    with a_call(camera.node) as call:
        wait_for(
            lambda: (
                [(one["program"], one["streaming"]) for one in desk.listed(camera)["holders"]] == [("v4l2-ctl", True)]
            )
        )
        wait_for(lambda: camera.streams_started == looks + 1)
        finding = desk.finding("camera.picture")
        assert (finding["status"], "v4l2-ctl" in finding["message"]) == ("unknown", True)
        assert desk.attempt("camera.set_preview").status_code == 409
        desk.do("camera.set_zoom", factor=2)
        assert (call.poll(), camera.streams_started, camera.values["zoom"]) == (None, looks + 1, (200,))


def test_a_preview_opens_only_when_asked_and_gives_way(desk):
    camera = desk.plug(UsbCamera(serial="PREVIEW"))

    def first(socket, *fields):
        def frame():
            sent = json.loads(socket.recv(60))["feeds"].get("camera.preview", {})
            return any(map(sent.get, fields)) and sent

        return wait_for(frame, f"a frame with {fields}", 60)

    def shows(socket, grey):
        def shown():
            frame = first(socket, "image", "reason")
            if frame["reason"]:
                # On a busy machine the emulated camera may pause for longer than studio waits.
                assert "no frames" in frame["reason"]
                desk.do("camera.set_preview")
                return False
            image = Image.open(io.BytesIO(base64.b64decode(frame["image"].partition(",")[2])))
            return abs(image.getpixel((0, 0))[0] - grey) < 30

        camera.frames = [bytes([grey, 128]) * 320 * 180]
        wait_for(shown, "the picture", 120)

    with desk.live("camera.preview") as socket:
        first(socket, "can_open")
        assert camera.streams_started == 0
        desk.do("camera.set_preview")
        shows(socket, 128)
        # A control and a check open the device too, but they are studio's own.
        desk.do("camera.set_control", control="brightness", value=20)
        shows(socket, 235)
        assert "Could not look" not in desk.finding("camera.picture")["message"]
        shows(socket, 16)

        with open(camera.node, "rb"):
            first(socket, "reason")
            before = camera.streams_started
            run("v4l2-ctl", "-d", camera.node, "--stream-mmap", "--stream-count=2")
        assert (camera.values["brightness"], camera.streams_started) == ((20,), before + 1)


def test_vivid(desk):
    run("modprobe", "vivid", "node_types=0x1", "num_inputs=1", "input_types=0x0")
    try:
        [vivid] = wait_for(desk.cameras, "vivid", 90)
        found = {control["key"]: control for control in vivid["controls"]}
        assert {control["kind"] for control in found.values()} == {"integer", "boolean", "menu", "button", "other"}
        assert vivid["usb_speed_mbps"] is None
        assert "no zoom of its own" in desk.attempt("camera.set_zoom", factor=2).json()["detail"]
        desk.do("camera.set_control", control="test_pattern", value=5)
        assert "Black" in run("v4l2-ctl", "-d", vivid["node"], "-C", "test_pattern")
    finally:
        Path("/sys/bus/platform/drivers/vivid/unbind").write_text("vivid.0")
        wait_for(lambda: not desk.cameras())


def test_a_camera_that_the_user_may_not_open(desk):
    desk.plug(UsbCamera(serial="DENIED"))
    os.seteuid(65534)
    try:
        [camera] = discovery.cameras()
    finally:
        os.seteuid(0)
    assert (camera.id, camera.denied) == ("046d:082d:DENIED", True)


def test_the_virtual_camera(desk):
    def status(wanted):
        return desk.until(lambda state: state["cameras"]["virtual"]["status"] == wanted)["cameras"]["virtual"]

    @contextlib.contextmanager
    def fed():
        [node] = Path("/dev").glob("video*")
        with node.open("r+b", buffering=0) as device:
            mode = v4l2.v4l2_format(type=v4l2.V4L2_BUF_TYPE_VIDEO_OUTPUT)
            mode.fmt.pix.width, mode.fmt.pix.height, mode.fmt.pix.pixelformat = 320, 180, v4l2.V4L2_PIX_FMT_YUYV
            fcntl.ioctl(device, v4l2.VIDIOC_S_FMT, mode)
            fcntl.ioctl(device, v4l2.VIDIOC_STREAMON, ctypes.c_int(mode.type))
            device.write(bytes(320 * 180 * 2))
            yield
            fcntl.ioctl(device, v4l2.VIDIOC_STREAMOFF, ctypes.c_int(mode.type))

    assert "apt install v4l2loopback-dkms" in status("missing")["command"]
    modules = Path("/lib/modules", os.uname().release)
    with (modules / "modules.dep").open("a") as index:
        index.write("updates/dkms/v4l2loopback.ko:\n")
    finding = desk.finding("camera.virtual")
    assert (finding["status"], "modprobe v4l2loopback exclusive_caps=1" in finding["remedy"]) == ("warn", True)

    run("insmod", os.environ["V4L2LOOPBACK"], "exclusive_caps=1", "card_label=Calls")
    assert status("idle")["exclusive_caps"]
    for _ in range(2):
        with fed():
            assert "choose “Calls”" in status("live")["summary"]
            assert desk.cameras() == []
        status("idle")
    wait_for(lambda: subprocess.run(["rmmod", "v4l2loopback"]).returncode == 0)
    status("not_loaded")

    run("insmod", os.environ["V4L2LOOPBACK"], "exclusive_caps=0")
    status("idle")
    finding = desk.finding("camera.virtual")
    assert (finding["status"], "Chrome" in finding["message"], "modprobe -r" in finding["remedy"]) == (
        "warn",
        True,
        True,
    )
    with fed():
        status("live")
