"""A camera and a mic that take in the sync pattern, with the sound ahead of the picture.

A player shows the flashes on OBS's display, which OBS captures, and plays the beeps into the virtual mic. So picture
and sound reach OBS by separate live paths, as they do on a desk, and each path adds a little latency of its own.
"""

import contextlib
from collections.abc import Iterator

from rig import clips
from rig.obs import Obs
from rig.process import Child
from rig.sound import MIC, SoundServer

SECONDS = 150
WINDOW = {"-x": 192, "-y": 108, "-left": 0, "-top": 0}


@contextlib.contextmanager
def late_camera(obs: Obs, server: SoundServer, early_s: float = 0.3) -> Iterator[None]:
    """The pattern fills a corner of the scene on air."""
    times = clips.flash_times(SECONDS, first_s=0.5)
    pictures = clips.flashes(times, SECONDS, 50, size=(16, 10))
    sound = clips.beeps([at - early_s for at in times], SECONDS)
    clip = clips.write(obs.home.folder / "pattern.mkv", pictures, sound, fps=50, options=["-c:a", "pcm_s16le"])
    capture = max(kind for kind in obs("GetInputKindList")["inputKinds"] if kind.startswith("xshm_input"))
    obs.add(obs.scene(), "Phone", capture, screen=0, cut_right=1280 - 192, cut_bot=720 - 108, show_cursor=False)
    env = obs.home.env | {
        "DISPLAY": obs.display_name,
        "PULSE_SINK": f"{MIC}_feed",
        "SDL_AUDIODRIVER": "pulseaudio",
        "SDL_RENDER_DRIVER": "software",
        "SDL_FRAMEBUFFER_ACCELERATION": "0",
    }
    place = [str(word) for option in WINDOW.items() for word in option]
    player = Child(["ffplay", "-v", "error", "-noborder", *place, clip], env, obs.home.logs / "ffplay.log")
    try:
        player.wait_until(lambda: max(server.hear(seconds=0.2)) > 0.05, "the pattern to play")
        yield
    finally:
        player.kill()
