"""Voice following: Piper voices are played into the virtual mic, and the position is read from the live socket.

Each voice reads the script clean and in pink noise at 10 dB SNR. The true position comes from the synthesiser's own
phoneme times. The error is sampled every 0.1 s. A word's lag runs from its end until the position passes it, and
includes the start of the player. CPU is that of the service and the recogniser together, start-up included. Then each
voice says other things, and one wanders: an aside, a skip and a re-read. The baseline is scrolling at exactly the
reading's mean speed. 2,000 words of the GPL follow the part that is read, since a short script is easier to follow.

The recogniser's settings were chosen on those readings, so a fresh text follows, with other asides, in the noise of a
fan: a rumble, a hum and a hiss, also at 10 dB SNR. The follower's doubt after a long aside was set on both texts.

The readings play a few at a time, each to a studio and a sound server of its own. The first run installs Piper
and downloads its voices into ~/.cache/studio-bench.
"""

import hashlib
import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from numpy.typing import NDArray

from bench import Figure
from bench._speeches import FRESH_SCRIPT, FRESH_UNRELATED, SCRIPT, UNRELATED
from rig import media
from rig.home import Home
from rig.service import Service
from rig.sound import MIC, SoundServer

CACHE = Path.home() / ".cache/studio-bench"
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
STRAIGHT = range(len(SCRIPT))
ASIDES = range(len(SCRIPT), len(SCRIPT + UNRELATED))
WANDERING = (0, 1, ASIDES[0], ASIDES[1], 2, 6, 7, 7, 8, 9)
PADDING = Path("/usr/share/common-licenses/GPL-3")
BREATH_S = 0.45
AT_ONCE = 5


@dataclass
class Setting:
    sentences: tuple[str, ...]
    """The script, and then the asides."""
    seed: int
    noise: Callable[[NDArray[np.floating]], NDArray[np.floating]]
    """Its amplitude at each frequency."""


USUAL = Setting(SCRIPT + UNRELATED, 1, lambda hertz: 1 / np.sqrt(hertz + 1))
FRESH = Setting(
    FRESH_SCRIPT + FRESH_UNRELATED, 2, lambda hertz: 0.1 + 1 / (1 + hertz / 300) + 5 * (abs(hertz - 120) < 1)
)


@dataclass
class Reading:
    script: Sequence[str]
    samples: media.Samples
    times_s: list[float]
    words: list[int]
    """How many words of the script lie behind the speaker from each of those times on."""


@dataclass
class Result:
    errors: list[float]
    lags_s: list[float]
    steady_errors: list[float]
    cpu_percent: float
    furthest: float
    last: float


def speak(voice: str, sentences: tuple[str, ...]) -> Path:
    folder = CACHE / f"{voice}-{hashlib.sha256(repr(sentences).encode()).hexdigest()[:8]}"
    if not (folder / f"{len(sentences) - 1}.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        uv = Path(sys.executable).with_name("uv")
        packages = ("--with", "piper-tts==1.8.0", "--with", "onnx", "--with", "huggingface-hub")
        command: list[str | Path] = [uv, "run", "-q", "--isolated", "--no-project", *packages, "python", "-P"]
        command += [Path(__file__).with_name("_piper.py"), voice, folder]
        subprocess.run(command, input=json.dumps(sentences), text=True, check=True)
    return folder


def compose(voice: str, setting: Setting, order: Sequence[int], snr_db: float | None) -> Reading:
    folder, script = speak(voice, setting.sentences), setting.sentences[: len(STRAIGHT)]
    starts = [0, *itertools.accumulate(len(sentence.split()) for sentence in script)]
    breath = np.zeros(int(BREATH_S * media.RATE), np.float32)
    parts: list[media.Samples] = [breath]
    times_s, words = [0.0], [0]
    for number in order:
        timing = json.loads((folder / f"{number}.json").read_text())
        resampling = ("-f", "f32le", "-ar", str(timing["rate_hz"]), "-i", folder / f"{number}.f32")
        speech = np.frombuffer(media.ffmpeg(*resampling, "-ar", str(media.RATE), "-f", "f32le", "-"), np.float32)
        if number in STRAIGHT:
            start_s = sum(map(len, parts)) / media.RATE
            times_s += [start_s + end_s for end_s in (0, *timing["word_ends_s"])]
            words += range(starts[number], starts[number + 1] + 1)
        parts += [speech * np.float32(0.3), breath]
    samples = np.concatenate([*parts, breath])
    spectrum = np.fft.rfft(np.random.default_rng(setting.seed).standard_normal(len(samples)))
    hertz = np.fft.rfftfreq(len(samples), 1 / media.RATE)
    noise = np.fft.irfft(spectrum * (hertz > 50) * setting.noise(hertz), len(samples))
    speech_rms = np.concatenate(parts[1::2]).std()
    samples += noise * speech_rms / noise.std() / 10 ** ((snr_db or 50) / 20)
    return Reading(script, samples.astype(np.float32), times_s, words)


def judge(reading: Reading, times_s: Sequence[float], words: Sequence[float], cpu_percent: float) -> Result:
    clock = np.arange(0, len(reading.samples) / media.RATE, 0.1)
    true = np.array(reading.words)[np.searchsorted(reading.times_s, clock, "right") - 1]
    shown = np.array(words)[np.searchsorted(times_s, clock, "right") - 1]
    steady = np.interp(clock, (BREATH_S, max(1, reading.times_s[-1])), (0, reading.words[-1]))
    lags_s = [
        max(0, next((when for when, place in zip(times_s, words, strict=True) if place >= word), clock[-1]) - said_s)
        for said_s, word, before in zip(reading.times_s[1:], reading.words[1:], reading.words, strict=False)
        if word > before
    ]
    return Result(list(abs(shown - true)), lags_s, list(abs(steady - true)), cpu_percent, max(words), words[-1])


def follow(reading: Reading) -> Result:
    with (
        tempfile.TemporaryDirectory() as folder,
        Home(Path(folder)) as home,
        SoundServer(home),
        Service(home) as studio,
    ):
        sound = media.write_sound(home.folder / "reading.wav", reading.samples)
        studio.start("audio")
        text = " ".join([*reading.script, *PADDING.read_text().split()[60:2060]])
        studio.http.post("/api/scripts", json={"name": "talk", "text": text}).raise_for_status()
        studio.do("prompter.load", script="talk")
        studio.do("prompter.follow_voice")
        assert studio.child
        service = psutil.Process(studio.child.process.pid)
        before_s, began = sum(service.cpu_times()[:4]), time.time()
        studio.do("prompter.play", countdown_s=0)
        studio.until(lambda state: state["voice"]["status"] == "listening")
        times_s, words = [0.0], [0.0]
        with studio.live() as socket:
            started = time.time()
            with subprocess.Popen(["paplay", "--latency-msec=60", "-d", f"{MIC}_feed", sound], env=home.env) as player:
                while player.poll() is None:
                    message = json.loads(socket.recv(30))
                    if prompter := message["slices"].get("prompter"):
                        times_s.append(max(0, message["now"] - started))
                        words.append(prompter["word"])
        studio.do("prompter.pause")
        # A child's time is added to its parent's once it has ended.
        studio.until(lambda state: state["voice"]["status"] == "off")
        return judge(reading, times_s, words, 100 * (sum(service.cpu_times()[:4]) - before_s) / (time.time() - began))


def _p95(values: Sequence[float]) -> float:
    return float(np.percentile(values, 95))


def _listed(values: Sequence[float], decimals: int) -> str:
    return " / ".join(f"{value:.{decimals}f}" for value in values)


def run() -> Iterator[Figure]:
    plans = {"clean": (USUAL, None), "10 dB SNR": (USUAL, 10), "fresh text and noise, 10 dB SNR": (FRESH, 10)}
    straight, unrelated = (
        [compose(voice, setting, order, snr_db) for setting, snr_db in plans.values() for voice in VOICES]
        for order in (STRAIGHT, ASIDES)
    )
    with ThreadPoolExecutor(AT_ONCE) as pool:
        wandering, *results = pool.map(follow, [compose(VOICES[0], USUAL, WANDERING, None), *straight, *unrelated])
    for number, name in enumerate(plans):
        group = results[number * len(VOICES) : (number + 1) * len(VOICES)]
        errors, lags_s = [_p95(one.errors) for one in group], [_p95(one.lags_s) for one in group]
        steady = f"{max(_p95(one.steady_errors) for one in group):.1f} words at a fixed speed"
        name = f"Voice following, {name}, {' / '.join(voice.split('-')[1] for voice in VOICES)}"
        yield Figure(f"{name}: error p95", f"{_listed(errors, 0)} words", steady, "3 words", max(errors) <= 3)
        yield Figure(f"{name}: lag p95", f"{_listed(lags_s, 2)} s", "", "0.6 s", max(lags_s) <= 0.6)
    cpu = max(one.cpu_percent for one in results[: len(straight)])
    yield Figure("Voice following: CPU, worst reading", f"{cpu:.1f}% of a core", "", "10%", cpu <= 10)
    moved = max(one.furthest for one in results[len(straight) :])
    yield Figure("Voice following: movement for unrelated speech", f"{moved:.0f} words", "", "none", moved == 0)
    short = len(" ".join(SCRIPT).split()) - wandering.last
    astray, steady_astray = (np.mean(np.array(errors) > 3) for errors in (wandering.errors, wandering.steady_errors))
    yield Figure(
        "Voice following with an aside, a skip and a re-read: time more than 3 words out",
        f"{astray:.0%}, ending {short:.0f} words short",
        f"{steady_astray:.0%} at a fixed speed",
        "recovers",
        short <= 3,
    )
