"""`studio finish` on a talk that is 20 dB too quiet: its speed, its loudness, and its memory for a longer file.

The talk is generated speech in stereo with 720p30 video at about 2.5 Mbit/s. The baseline is the usual recipe: two
passes of ffmpeg's loudnorm. Memory is the peak resident size of studio and its ffmpeg together. The longer
file has 5 minutes; MINUTES=120 gives two hours.
"""

import contextlib
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from bench import Figure
from rig import clips, media
from rig.home import Home
from rig.service import Service

LOOP_S = 10
SHORT_S = 60
INDEX_MB_PER_MINUTE = 0.5
"""ffmpeg holds an entry for each frame of picture and of sound until it has written the MP4's index."""
NOISE_MB = 5


def _talk(folder: Path) -> Path:
    voice = media.write_sound(folder / "quiet.wav", clips.speech(folder, LOOP_S, gain_db=-10))
    picture = ("-f", "lavfi", "-i", f"testsrc2=s=1280x720:r=30:d={LOOP_S}")
    video = ("-c:v", "libx264", "-preset", "ultrafast", "-b:v", "2500k")
    media.ffmpeg(*picture, "-i", voice, *video, "-c:a", "aac", "-ac", "2", talk := folder / "loop.mkv")
    return talk


def _repeated(talk: Path, seconds: int) -> Path:
    media.ffmpeg(
        "-stream_loop", str(seconds // LOOP_S - 1), "-i", talk, "-c", "copy", path := talk.with_stem(f"{seconds}")
    )
    return path


def _finish(service: Service, source: Path) -> tuple[Path, float, float]:
    """The result, the seconds it took, and the megabytes."""
    began = time.monotonic()
    command = [str(service.command), "finish", "--json", str(source)]
    with subprocess.Popen(command, env=service.env, stdout=subprocess.PIPE) as process:
        most_mb = 0.0
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [studio := psutil.Process(process.pid), *studio.children()]
                most_mb = max(most_mb, sum(one.memory_info().rss for one in family) / 1e6)
            time.sleep(0.1)
        return Path(json.loads(process.communicate()[0])["output"]), time.monotonic() - began, most_mb


def _loudnorm_s(source: Path) -> float:
    began, goal = time.monotonic(), "loudnorm=I=-16:TP=-1"
    first = ["ffmpeg", "-nostdin", "-i", str(source), "-vn", "-af", f"{goal}:print_format=json", "-f", "null", "-"]
    found = dict(re.findall(r'"input_(\w+)" : "(\S+)"', subprocess.run(first, capture_output=True, text=True).stderr))
    second = goal + "".join(f":measured_{name}={value}" for name, value in found.items())
    media.ffmpeg("-i", source, "-c:v", "copy", "-af", second, "-ar", "48000", source.with_name("loudnorm.mp4"))
    return time.monotonic() - began


def run() -> Iterator[Figure]:
    long_s = int(os.environ.get("MINUTES", 5)) * 60
    with tempfile.TemporaryDirectory() as folder, Home(Path(folder)) as home, Service(home) as service:
        talk = _talk(Path(folder))
        short = _repeated(talk, SHORT_S)
        output, short_took_s, short_mb = _finish(service, short)
        _, long_took_s, long_mb = _finish(service, _repeated(talk, long_s))
        (lufs, peak), before = clips.loudness(output), clips.loudness(short)[0]
        baseline_s = _loudnorm_s(short)
    yield Figure(
        name="Finishing: speed",
        measured=f"{SHORT_S / short_took_s:.0f}x for 1 min, {long_s / long_took_s:.0f}x for {long_s // 60} min",
        baseline=f"{SHORT_S / baseline_s:.0f}x for 1 min (loudnorm, two passes)",
        target="10x real time or more",
        met=min(SHORT_S / short_took_s, long_s / long_took_s) >= 10,
    )
    yield Figure(
        name="Finishing: loudness",
        measured=f"{lufs:.1f} LUFS, {peak:.1f} dBTP",
        baseline=f"{before:.1f} LUFS before",
        target="-16 LUFS within 0.5, at most -1 dBTP",
        met=abs(lufs + 16) <= 0.5 and peak <= -1,
    )
    yield Figure(
        name="Finishing: memory",
        measured=f"{long_mb:.0f} MB for {long_s // 60} min",
        baseline=f"{short_mb:.0f} MB for 1 min",
        target=f"flat, but for the MP4's index: {INDEX_MB_PER_MINUTE} MB a minute",
        met=long_mb - short_mb < INDEX_MB_PER_MINUTE * long_s / 60 + NOISE_MB,
    )
