import json
import time

import pytest

from rig import media
from rig.callers import chromium_in_a_call
from rig.process import wait_for
from rig.quick import quick_on
from rig.sound import MIC


@pytest.mark.slow
def test_the_lock_holds_against_chromiums_auto_gain(sound, service, home, tmp_path):
    desk = service.start("audio")
    desk.do("mic.set_gain", gain_db=-18)
    with sound.playing(media.voice(tmp_path)), chromium_in_a_call(home):
        wait_for(lambda: abs(sound.gain_db() + 18) > 1, "Chromium to move the gain", 90)
        assert [(one["program"], one["role"]) for one in desk.state()["audio"]["recorders"]] == [("Chromium", "call")]
        desk.do("mic.lock_gain", locked=True)
        desk.do("mic.set_gain", gain_db=-18)
        lock = desk.until(lambda state: state["gain_lock"]["corrections"] >= 2, 80)["gain_lock"]
        assert lock["suspect"] == "Chromium"
        wait_for(lambda: abs(sound.gain_db() + 18) < 0.1, "the gain to be back")


@quick_on("pipewire")
def test_drift_is_reported_and_the_lock_is_rate_limited_and_never_unmutes(sound, service):
    desk = service.start("audio")
    desk.do("mic.set_gain", gain_db=-6)
    sound.pactl("set-source-volume", MIC, "30%")
    drift = wait_for(lambda: desk.findings("mic.gain")["mic.gain"]["fix"])
    desk.do(drift["action"], **drift["params"])

    desk.do("mic.lock_gain", locked=True)
    desk.do("mic.set_mute", muted=True)
    began = time.monotonic()
    for _ in range(25):
        sound.pactl("set-source-volume", MIC, "0%")
    wait_for(lambda: abs(sound.gain_db() + 6) < 0.1, "the gain to be back")
    corrections = desk.until(lambda state: state["gain_lock"]["corrections"])["gain_lock"]["corrections"]
    assert corrections <= 1 + time.monotonic() - began
    assert sound.muted()


def test_the_lock_holds_a_mic_whose_gain_was_never_set(pulseaudio, service):
    pulseaudio.add_mic("headset", "Headset")
    desk = service.start("audio")
    desk.do("mic.choose", mic=MIC)
    desk.do("mic.lock_gain", locked=True)
    desk.do("mic.choose", mic="headset")
    wait_for(
        lambda: len(json.loads((desk.data / "audio.json").read_text())["data"]["gains"]) == 2, "its gain to be saved"
    )
    pulseaudio.pactl("set-source-volume", "headset", "30%")
    wait_for(lambda: abs(pulseaudio.gain_db("headset")) < 0.1, "the gain to be back")
