"""Runs in the VM: real OBS reads simulated USB cameras through the real uvcvideo, and feeds the real v4l2loopback."""

import os
import tempfile
from pathlib import Path

import pytest

from rig import patterns
from rig.camera_desk import CameraDesk, run
from rig.home import Home
from rig.obs import Obs
from rig.process import wait_for
from rig.uvc import UsbCamera

pytestmark = pytest.mark.timeout(1500)
SIZES = [(160, 90, (30, 15)), (320, 180, (30, 15))]


class SlowObs(Obs):
    def start(self):
        try:
            super().start()
        except TimeoutError:
            self.child.wait_until(self._answers, "OBS to start", 600)


@pytest.fixture(scope="module")
def rig():
    run("modprobe", "-a", "vhci-hcd", "uvcvideo")
    run("insmod", os.environ["V4L2LOOPBACK"], "exclusive_caps=1", "video_nr=9")
    # OBS asks modinfo whether the module is installed.
    Path("/usr/local/bin/modinfo").symlink_to("/bin/true")
    with Home(Path(tempfile.mkdtemp())) as home, SlowObs(home, size=(160, 90), fps=2) as obs, CameraDesk(home) as desk:
        desk.plugged = []
        desk.boot()
        camera = desk.plug(UsbCamera("2935:0009", controls=["brightness"], formats=[("YUYV", SIZES)]))
        obs.add(obs.scene(), "Sony", "v4l2_input", device_id=camera.node, input=0)
        desk.until(lambda state: (state["framing"]["source"] or {}).get("camera"), 120)
        yield obs, desk, camera
        assert "Traceback" not in desk.log.read_text(), desk.log.read_text()


def settings(obs):
    return obs("GetInputSettings", inputName="Sony")["inputSettings"]


def transform(obs):
    [item] = obs("GetSceneItemList", sceneName=obs.scene())["sceneItems"]
    return item["sceneItemTransform"]


def patiently(desk, action, **params):
    """An emulated OBS is now and then slow enough to be taken for frozen."""
    wait_for(lambda: desk.attempt(action, **params).is_success, action, 180)


def test_pictures_come_from_obs_while_it_has_the_camera(rig):
    _, desk, camera = rig
    wait_for(lambda: desk.finding("camera.picture")["status"] == "ok", "a picture", 120)
    started = camera.streams_started
    assert [holder["program"] for holder in desk.listed(camera)["holders"]] == ["OBS"]
    camera.frames = [patterns.pack(patterns.no_signal_bars(SIZES[camera.mode[1] - 1][:2]), "YUYV")]
    wait_for(lambda: "bars" in desk.finding("camera.picture")["message"], "the bars", 120)
    camera.frames = None
    assert camera.streams_started == started


def test_the_capture_mode_reaches_the_device_and_the_crop_follows(rig):
    obs, desk, camera = rig
    patiently(desk, "camera.set_zoom", factor=2)
    patiently(desk, "camera.set_capture", width=320, height=180, fps=15)
    wait_for(lambda: camera.mode == (1, 2, 666666), "the mode", 60)
    wait_for(lambda: transform(obs)["cropLeft"] == 80, "the crop", 60)
    assert desk.attempt("camera.set_capture", width=1920, height=1080).status_code == 422


def test_while_obs_holds_the_camera_a_call_needs_the_virtual_one_and_the_fix_starts_it(rig):
    obs, desk, _ = rig
    wait_for(lambda: "A call would get no picture" in desk.finding("camera.virtual")["message"], "the finding", 120)
    fix = desk.finding("camera.virtual")["fix"]
    patiently(desk, fix["action"], **fix["params"])
    desk.until(lambda state: state["cameras"]["virtual"]["status"] == "live", 120)
    assert desk.finding("camera.virtual")["status"] == "ok"
    obs("StopVirtualCam")
    desk.until(lambda state: state["cameras"]["virtual"]["status"] == "idle", 120)


def test_a_swap_is_repaired_but_not_during_a_recording(rig):
    obs, desk, camera = rig
    old_node = camera.node
    obs("StartRecord")
    desk.until(lambda state: state["obs"]["record"]["status"] == "on", 120)
    desk.unplug(camera)
    other = desk.plug(UsbCamera(serial="OTHER", port=1))
    desk.plug(camera)
    assert camera.node != old_node
    wait_for(lambda: "when the recording" in (desk.finding("camera.source")["remedy"] or ""), "the finding", 120)
    assert desk.attempt("camera.repair_source").status_code in (409, 503)
    assert settings(obs)["device_id"] == old_node
    obs("StopRecord")
    # An emulated encoder falls behind, and OBS records until it has caught up.
    wait_for(lambda: not obs("GetRecordStatus")["outputActive"], "OBS to end the recording", 600)
    wait_for(lambda: settings(obs)["device_id"] == camera.node, "the repair", 180)
    wait_for(lambda: desk.listed(camera)["holders"] and not desk.listed(other)["holders"], "OBS to change over", 120)

    wait_for(lambda: desk.cli("check", "camera.source", "--fix") and settings(obs).get("auto_reset"), "the fix", 180)
