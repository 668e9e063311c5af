"""The practice studio: the rig, with a moving picture and a voice."""

import contextlib
import fcntl
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rig import media
from rig.home import Home
from rig.obs import Obs
from rig.sound import SoundServer


@dataclass(frozen=True)
class Practice:
    home: Home
    sound: SoundServer
    obs: Obs


@contextlib.contextmanager
def practice_studio(folder: Path) -> Iterator[Practice]:
    """OBS starts afresh each time. The deck and the recordings are kept in the folder."""
    with Home(folder) as home, (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit("The practice studio is already running.")
        home.env["STUDIO_PRACTICE"] = "1"
        del home.env["STUDIO_MACHINE_ROOT"]
        with SoundServer(home) as sound, sound.playing(media.voice(folder / "media")), Obs(home) as obs:
            obs.furnish(moving=True)
            yield Practice(home, sound, obs)
