"""`studio sync` on real OBS at 30 fps, with a rig whose sound runs 300 ms early.

What is left afterwards is read from a further recording without studio's analysis: the first lit frame of each flash
against the first loud sample of its beep.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench import Figure
from rig import clips, media
from rig.home import Home
from rig.late_camera import late_camera
from rig.obs import Obs
from rig.service import Service
from rig.sound import SoundServer

FPS = 30


def early_ms(path: Path) -> float:
    corner = media.ffmpeg("-i", path, "-vf", "crop=32:32:80:32,scale=1:1,format=gray", "-f", "rawvideo", "-")
    flashes_s = (np.flatnonzero(np.diff((np.frombuffer(corner, np.uint8) > 128).astype(int)) > 0) + 1) / FPS
    loud = np.flatnonzero(np.abs(clips.timed_sound(path)) > 0.03) / media.RATE
    beeps_s = loud[np.diff(loud, prepend=0) > 0.2]
    gaps = np.subtract.outer(flashes_s[1:-1], beeps_s)
    return float(np.mean([row[np.abs(row).argmin()] for row in gaps]) * 1000)


def run() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Home(Path(folder)) as home,
        SoundServer(home) as sound,
        Obs(home, size=(320, 180), fps=FPS) as obs,
        Service(home) as service,
    ):
        obs.furnish()
        service.start("obs")
        with late_camera(obs, sound):
            done = service.cli("sync", "--json")
            assert done.returncode == 0, done.stderr
            outcome, left_ms = json.loads(done.stdout), early_ms(obs.record(6))
    yield Figure(
        name=f"Lip sync after `studio sync`, real OBS at {FPS} fps",
        measured=f"{left_ms:+.0f} ms (studio reported {outcome['residual_ms']:+d} ms)",
        baseline=f"{outcome['offset_ms']:+d} ms before",
        target=f"within one frame, {1000 / FPS:.0f} ms",
        met=abs(left_ms) <= 1000 / FPS,
    )
