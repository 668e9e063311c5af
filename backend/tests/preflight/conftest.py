"""The harness of test_faults.py: a healthy desk, ways to put a fault into it, and the proof of its finding."""

import contextlib
import os
import subprocess
from dataclasses import dataclass

import numpy as np
import pytest
from PIL import Image

from rig import media
from rig.home import Home
from rig.machine import CALM, write_machine
from rig.obs import CAMERA_INPUT, Obs
from rig.process import wait_for
from rig.service import Service
from rig.sound import MIC, SoundServer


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

    def prove(self, fault, finding, status, purpose, *, fixed):
        """`fault` is a context manager that causes it, gives words of its message, and mends it."""
        failure = None
        with fault as words:
            try:
                found = wait_for(lambda: self._saying(words, purpose, finding), words)
                assert (found["status"], bool(found["remedy"])) == (status, True)
                if fixed:
                    self.studio.do(found["fix"]["action"], **found["fix"]["params"])
                    self.expect(purpose)
            except (AssertionError, TimeoutError) as error:
                failure = error  # The rig is shared, so it is mended first.
        if failure:
            raise failure
        if not fixed:
            self.expect(purpose)

    def _saying(self, words, purpose, finding):
        found = self.expect(purpose, finding)[finding]
        return words in found["message"] and found

    def small_disk(self, size):
        if os.geteuid() != 0:
            pytest.skip("only root can mount a small disk")
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "small", self.obs.recordings], check=True)
        try:
            yield "min of recording"
        finally:
            subprocess.run(["umount", self.obs.recordings], check=True)

    def hearing(self, samples, words):
        self.play(samples)
        yield words
        self.room()

    def speech(self, gain_db):
        return media.read_sound(media.voice(self.studio.home.folder / "media")) * 10 ** (gain_db / 20)

    def filming(self, name, alter, words):
        """The camera's clip gives way to an altered picture, with sensor noise."""
        folder = self.studio.home.folder / "media"
        still, clip = folder / f"{name}.png", folder / f"{name}.mp4"
        alter(Image.open(media.camera_still(folder, self.obs.size))).save(still)
        noise = "noise=c0s=4:c0f=t" if name != "bars" else "null"
        video = ("-vf", f"format=yuv420p,{noise}", "-t", "2", "-preset", "ultrafast", "-crf", "15")
        media.ffmpeg("-loop", "1", "-framerate", "15", "-i", still, *video, clip)
        self.show(clip)
        yield words
        self.show(media.camera_clip(folder, self.obs.size, self.obs.fps))

    def restarted_with(self, path, text, words):
        before = path.read_text()
        for content in (text, before):
            self.studio.stop()
            path.write_text(content)
            self.studio.start("obs", "audio")
            if content is text:
                yield words

    def machine_with(self, files, words):
        write_machine(self.studio.home.machine, CALM | files)
        yield words
        write_machine(self.studio.home.machine)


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
