"""Programs that read a sound card through ALSA, past the sound server and so past its mute."""

import contextlib
import re
from pathlib import Path

SERVERS = ("pulseaudio", "pipewire", "wireplumber")


def direct_recorders(proc: Path = Path("/proc")) -> list[str]:
    """Blocks."""
    names = set()
    for status in proc.glob("asound/card[0-9]*/pcm*c/sub*/status"):
        with contextlib.suppress(OSError):
            if thread := re.search(r"^owner_pid\s*: (\d+)", status.read_text(), re.M):
                process = re.findall(r"^Tgid:\s*(\d+)", (proc / thread[1] / "status").read_text(errors="replace"), re.M)
                names |= {(proc / pid / "comm").read_text(errors="replace").strip() for pid in process}
    return sorted(name for name in names if not name.startswith(SERVERS))
