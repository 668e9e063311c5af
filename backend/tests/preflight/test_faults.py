"""Each fault gives its own finding and no other, and mending it makes the desk green again.

Faults are put into real OBS and a real sound server. Those named `fixture_` are in a made-up /proc and /sys.
Faults of USB cameras and of Bluetooth are tested beside their drivers.
"""

import contextlib
import os
import subprocess
from dataclasses import dataclass

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance

from rig import media
from rig.home import Home
from rig.machine import CALM, write_machine
from rig.obs import CAMERA_INPUT, MIC_INPUT, Obs
from rig.process import wait_for
from rig.service import Service
from rig.sound import MIC, SoundServer

pytestmark = [pytest.mark.rig, pytest.mark.timeout(300)]
FAULTS = []


@dataclass
class Rig:
    studio: Service
    obs: Obs
    sound: SoundServer
    players: contextlib.ExitStack

    def play(self, samples):
        self.players.close()
        if samples is not None:
            path = media.write_sound(self.studio.home.folder / "playing.wav", np.resize(samples, 120 * media.RATE))
            self.players.enter_context(self.sound.playing(path))

    def room(self):
        self.play(media.noise(10, -62))

    def show(self, path):
        self.obs("SetInputSettings", inputName=CAMERA_INPUT, inputSettings={"local_file": str(path)})

    def problems(self, purpose):
        found = self.studio.http.post("/api/check", json={"purpose": purpose}).json()["findings"]
        return {one["id"]: one for one in found if one["status"] not in ("ok", "skipped")}

    def expect(self, purpose, *ids):
        """A change takes a moment to be heard and seen, so the check is repeated until it agrees."""
        seen = {}

        def agrees():
            nonlocal seen
            return (seen := self.problems(purpose)).keys() == set(ids)

        with contextlib.suppress(TimeoutError):
            wait_for(agrees, timeout_s=40)
        assert sorted(seen) == sorted(ids), seen
        return seen


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with (
        Home(tmp_path_factory.mktemp("faults")) as home,
        SoundServer(home) as sound,
        Obs(home) as obs,
        Service(home) as studio,
        contextlib.ExitStack() as players,
    ):
        obs.furnish(moving=True)
        obs.restart()
        studio.start("obs", "audio")
        studio.do("mic.choose", mic=MIC)
        studio.do("mic.set_gain", gain_db=0)
        made = Rig(studio, obs, sound, players)
        made.room()
        yield made
        assert "Traceback" not in studio.log.read_text()


def fault(finding, status, purpose="call", *, fixed=False, quick=False):
    """Code after the `yield` mends it; with `fixed`, the finding's own fix has done that already."""

    def register(cause):
        row = (contextlib.contextmanager(cause), finding, status, purpose, fixed)
        FAULTS.append(pytest.param(*row, id=cause.__name__, marks=() if quick else pytest.mark.slow))

    return register


@fault("obs.connection", "fail", quick=True)
def obs_closed(rig):
    rig.obs.quit()
    yield "not running"
    rig.obs.start()


@fault("obs.connection", "fail")
def obs_frozen(rig):
    rig.obs.child.freeze()
    yield "not answering"
    rig.obs.child.thaw()


@fault("obs.scene", "warn")
def scene_empty(rig):
    rig.obs("SetSceneItemEnabled", sceneName="Break", sceneItemId=1, sceneItemEnabled=False)
    rig.obs("SetCurrentProgramScene", sceneName="Break")
    yield "shows nothing"
    rig.obs("SetSceneItemEnabled", sceneName="Break", sceneItemId=1, sceneItemEnabled=True)
    rig.obs("SetCurrentProgramScene", sceneName="Talk")


@fault("obs.sources", "warn")
def picture_file_moved(rig):
    item = rig.obs.add("Talk", "Logo", "image_source", file=str(rig.obs.recordings / "gone.png"))
    yield "Logo"
    rig.obs("RemoveSceneItem", sceneName="Talk", sceneItemId=item)


@fault("obs.frames", "warn")
def obs_overloaded(rig):
    video = rig.obs("GetVideoSettings")
    huge = {f"{kind}{side}": 4096 for kind in ("base", "output") for side in ("Width", "Height")}
    rig.obs("SetVideoSettings", **huge, fpsNumerator=60, fpsDenominator=1)
    yield "dropping frames"
    rig.obs("SetVideoSettings", **video)


@fault("obs.mic", "fail", "recording", fixed=True, quick=True)
def muted_in_obs(rig):
    rig.obs("SetInputMute", inputName=MIC_INPUT, inputMuted=True)
    yield "muted in OBS"


@fault("obs.mic", "warn", "recording", fixed=True)
def fader_down_in_obs(rig):
    rig.obs("SetInputVolume", inputName=MIC_INPUT, inputVolumeDb=-25)
    yield "-25 dB"


@fault("obs.mic_device", "fail", "recording", fixed=True, quick=True)
def obs_points_at_a_mic_that_is_gone(rig):
    rig.obs("SetInputSettings", inputName=MIC_INPUT, inputSettings={"device_id": "old_mic"})
    yield "not connected"


@fault("obs.mic_device", "warn", "recording", fixed=True)
def obs_records_the_webcam(rig):
    rig.sound.add_mic("webcam", "Webcam")
    rig.obs("SetInputSettings", inputName=MIC_INPUT, inputSettings={"device_id": "webcam"})
    yield "Webcam"
    rig.sound.remove_mic("webcam")


@fault("obs.processing", "warn", "recording", fixed=True)
def noise_filters_out_of_order(rig):
    rig.studio.do("obs.set_noise_filter", preset="light")
    rig.obs("SetSourceFilterIndex", sourceName=MIC_INPUT, filterName="studio: limiter", filterIndex=0)
    yield "out of order"


@fault("obs.record_folder", "fail", "recording", quick=True)
def record_folder_gone(rig):
    rig.obs.recordings.rmdir()
    yield "missing"
    rig.obs.recordings.mkdir()


def small_disk(rig, size):
    if os.geteuid() != 0:
        pytest.skip("only root can mount a small disk")
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "small", rig.obs.recordings], check=True)
    try:
        yield "min of recording"
    finally:
        subprocess.run(["umount", rig.obs.recordings], check=True)


@fault("obs.disk", "fail", "recording")
def disk_nearly_full(rig):
    yield from small_disk(rig, "10m")


@fault("obs.disk", "warn", "recording")
def disk_filling_up(rig):
    yield from small_disk(rig, "90m")


@fault("obs.pause", "warn", "recording", fixed=True)
def obs_cannot_pause(rig):
    rig.obs(
        "SetProfileParameter", parameterCategory="SimpleOutput", parameterName="RecQuality", parameterValue="Stream"
    )
    yield "cannot pause"


@fault("audio.server", "fail")
def sound_server_frozen(rig):
    rig.sound.server.freeze()
    yield "not answering"
    rig.sound.server.thaw()


@fault("mic.present", "fail", quick=True)
def mic_unplugged(rig):
    rig.play(None)
    rig.sound.remove_mic(MIC)
    yield "not connected"
    rig.sound.add_mic(MIC, "Desk mic")
    rig.room()


@fault("mic.muted", "fail", fixed=True, quick=True)
def mic_muted(rig):
    rig.sound.pactl("set-source-mute", MIC, "1")
    yield "muted"


def hearing(rig, samples, words):
    rig.play(samples)
    yield words
    rig.room()


def speech(rig, gain_db):
    return media.read_sound(media.voice(rig.studio.home.folder / "media")) * 10 ** (gain_db / 20)


@fault("mic.level", "fail")
def mic_sends_silence(rig):
    yield from hearing(rig, None, "silence")


@fault("mic.level", "fail")
def mic_sends_nothing(rig):
    rig.sound.pactl("suspend-sink", f"{MIC}_feed", "1")
    yield "no sound at all"
    rig.sound.pactl("suspend-sink", f"{MIC}_feed", "0")


@fault("mic.level", "warn")
def speech_too_quiet(rig):
    yield from hearing(rig, speech(rig, -22), "too quiet")


@fault("mic.level", "warn")
def speech_clipping(rig):
    yield from hearing(rig, np.clip(speech(rig, 20), -1, 1), "clipping")


@fault("mic.noise", "warn", quick=True)
def loud_fan(rig):
    yield from hearing(rig, media.noise(10, -34), "steady noise")


@fault("mic.gain", "warn", fixed=True)
def gain_moved_by_a_browser(rig):
    rig.sound.pactl("set-source-volume", MIC, "70%")
    yield "has moved"


@fault("output.present", "warn", fixed=True)
def speakers_muted(rig):
    rig.sound.pactl("set-sink-mute", "speakers", "1")
    yield "muted"


@fault("output.present", "warn")
def speakers_turned_down(rig):
    rig.sound.pactl("set-sink-volume", "speakers", "2%")
    yield "2%"
    rig.sound.pactl("set-sink-volume", "speakers", "100%")


def filming(rig, name, alter, words):
    """The camera's clip gives way to an altered picture, with sensor noise."""
    folder = rig.studio.home.folder / "media"
    alter(Image.open(media.camera_still(folder, rig.obs.size))).save(folder / f"{name}.png")
    noise = "noise=c0s=4:c0f=t" if name != "bars" else "null"
    clip = ("-vf", f"format=yuv420p,{noise}", "-t", "2", "-preset", "ultrafast", "-crf", "15", folder / f"{name}.mp4")
    media.ffmpeg("-loop", "1", "-framerate", "15", "-i", folder / f"{name}.png", *clip)
    rig.show(folder / f"{name}.mp4")
    yield words
    rig.show(media.camera_clip(folder, rig.obs.size, rig.obs.fps))


@fault("camera.picture", "fail", quick=True)
def no_signal_bars(rig):
    def bars(picture):
        for at, colour in enumerate(("#fff", "#ff0", "#0ff", "#0f0", "#f0f", "#f00", "#00f", "#000")):
            ImageDraw.Draw(picture).rectangle((at * 80, 0, at * 80 + 80, 360), colour)
        return picture

    yield from filming(rig, "bars", bars, "")


@fault("camera.lighting", "warn")
def room_too_dark(rig):
    yield from filming(rig, "dark", lambda picture: ImageEnhance.Brightness(picture).enhance(0.25), "dark")


@fault("camera.framing", "warn", fixed=True)
def framing_lost(rig):
    rig.studio.do("camera.set_zoom", factor=1.125)
    rig.studio.do("camera.save_preset", name="Usual")
    rig.studio.do("camera.set_default_preset", name="Usual")
    rig.studio.do("camera.set_zoom", factor=1.6)
    yield "framing"
    rig.studio.do("camera.delete_preset", name="Usual")
    rig.studio.do("camera.set_zoom", factor=1)


@fault("setup.changed", "warn", fixed=True, quick=True)
def delay_changed_since_remembered(rig):
    rig.studio.do("obs.set_audio_delay", delay_ms=300)
    rig.studio.do("check.remember")
    rig.obs("SetInputAudioSyncOffset", inputName=MIC_INPUT, inputAudioSyncOffset=50)
    yield "The audio delay was 300 ms, and is now 50 ms."
    assert rig.obs("GetInputAudioSyncOffset", inputName=MIC_INPUT)["inputAudioSyncOffset"] == 300
    rig.studio.do("check.forget")


def restarted_with(rig, path, text, words):
    before = path.read_text()
    for content in (text, before):
        rig.studio.stop()
        path.write_text(content)
        rig.studio.start("obs", "audio")
        if content is text:
            yield words


@fault("studio.config", "warn")
def config_key_misspelt(rig):
    yield from restarted_with(rig, rig.studio.config, "[obs]\nmic_sorce = 'x'", "mic_source?")


@fault("studio.data", "warn")
def deck_file_damaged(rig):
    yield from restarted_with(rig, rig.studio.data / "deck.json", "{", "last good copy")


@fault("studio.data", "fail")
def deck_file_from_a_newer_studio(rig):
    yield from restarted_with(rig, rig.studio.data / "deck.json", '{"version": 99}', "newer studio")


def machine_with(rig, files, words):
    write_machine(rig.studio.home.machine, CALM | files)
    yield words
    write_machine(rig.studio.home.machine)


@fault("machine.cpu", "warn")
def fixture_cpu_pressure(rig):
    yield from machine_with(rig, {"proc/pressure/cpu": "some avg10=71.00\n"}, "overloaded")


@fault("machine.memory", "warn", quick=True)
def fixture_memory_short_and_so_waiting_for_the_disk(rig):
    files = {
        "proc/meminfo": "MemTotal: 8000000 kB\nMemAvailable: 204800 kB\n",
        "proc/pressure/io": "full avg10=40.00\n",
    }
    yield from machine_with(rig, files, "200 MB")


@fault("machine.io", "warn")
def fixture_disk_busy(rig):
    yield from machine_with(rig, {"proc/pressure/io": "full avg10=40.00\n"}, "40%")


@fault("machine.power", "warn")
def fixture_battery_low(rig):
    battery = "POWER_SUPPLY_TYPE=Battery\nPOWER_SUPPLY_STATUS=Discharging\nPOWER_SUPPLY_CAPACITY=12\n"
    yield from machine_with(rig, {"sys/class/power_supply/BAT0/uevent": battery}, "12%")


@pytest.mark.parametrize("purpose", ["call", "recording"])
def test_a_healthy_rig_gives_no_warning(rig, purpose):
    rig.expect(purpose)
    assert rig.studio.findings()["camera.picture"]["status"] == "ok"


@pytest.mark.parametrize(("cause", "finding", "status", "purpose", "fixed"), FAULTS)
def test_fault(rig, cause, finding, status, purpose, fixed):
    failure = None
    with cause(rig) as words:
        try:
            found = wait_for(lambda: words in (one := rig.expect(purpose, finding)[finding])["message"] and one, words)
            assert (found["status"], bool(found["remedy"])) == (status, True)
            if fixed:
                rig.studio.do(found["fix"]["action"], **found["fix"]["params"])
                rig.expect(purpose)
        except (AssertionError, TimeoutError) as error:
            failure = error  # The rig is shared, so it is mended first.
    if failure:
        raise failure
    if not fixed:
        rig.expect(purpose)
