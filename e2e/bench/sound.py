"""Studio Mic, measured from its output on each sound server, and how soon bad sound is alerted.

Delay: noise bursts are played into a virtual mic, which is recorded beside Studio Mic, and the two outlines are
correlated. It is read once straight after the change and once three seconds on, as PulseAudio steers its delay in.
Noise: white noise at -45 dBFS, alone and under generated speech, at the mic and at Studio Mic at the same time.
Alerts: from the start of a recording in real OBS, or of the fault, to the alert in studio's state.
"""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, get_args

from bench import Figure
from rig import media
from rig.home import Home
from rig.obs import MIC_INPUT, Obs
from rig.service import Service
from rig.sound import MIC, Kind, SoundServer
from rig.sound_delay import bursts, delay_ms

CALL_MIC = "studio_mic"


def _change_db(sound: SoundServer, seconds: float) -> float:
    with ThreadPoolExecutor() as pool:
        before, after = pool.map(lambda source: media.rms_dbfs(sound.hear(source, seconds)), (MIC, CALL_MIC))
    return after - before


def _call_mic(home: Home, kind: Kind) -> Iterator[Figure]:
    with SoundServer(home, kind) as sound, Service(home) as service:
        service.start("audio")
        name = f"Studio Mic on {service.state()['audio']['server']}"
        first, settled = [], []
        with sound.playing(media.write_sound(home.folder / "bursts.wav", bursts(60))):
            for wanted_ms, denoise in ((500, False), (100, True)):
                service.do("callmic.enable", delay_ms=wanted_ms, denoise=denoise)
                first.append(abs(delay_ms(sound, MIC, CALL_MIC, 1.5) - wanted_ms))
                time.sleep(1.5)
                settled.append(abs(delay_ms(sound, MIC, CALL_MIC, 1.5) - wanted_ms))
        measured = f"{max(settled):.0f} ms ({max(first):.0f} ms at first)"
        yield Figure(f"{name}: worst delay error", measured, "none", "20 ms", max(settled) <= 20)
        with sound.playing(media.write_sound(home.folder / "fan.wav", media.noise(30, -45))):
            time.sleep(3)
            noise_db = _change_db(sound, 1.5)
        yield Figure(f"{name}: steady noise", f"{noise_db:+.1f} dB", "0 dB", "-15 dB", noise_db <= -15)
        voice = media.read_sound(media.voice(home.folder))
        with sound.playing(media.write_sound(home.folder / "talk.wav", voice + media.noise(20, -45)[: len(voice)])):
            speech_db = _change_db(sound, 5)
        yield Figure(f"{name}: speech", f"{speech_db:+.1f} dB", "0 dB", "within 1.5 dB", abs(speech_db) <= 1.5)


def _alerts(home: Home) -> Iterator[Figure]:
    with SoundServer(home) as sound, Obs(home) as obs, Service(home) as service:
        obs.furnish()
        service.start("audio", "obs")

        def seconds_until(words: str) -> float:
            def alerted(state: Any) -> bool:
                return any(words in alert["message"] for alert in state["alerts"]["alerts"])

            began = time.monotonic()
            service.until(alerted)
            return time.monotonic() - began

        media.ffmpeg("-i", media.voice(home.folder), "-af", "volume=-20dB", quiet := home.folder / "quiet.wav")
        with sound.playing(quiet):
            obs("StartRecord")
            waits = {"speech too quiet": seconds_until("too quiet")}
            obs("SetInputMute", inputName=MIC_INPUT, inputMuted=True)
            waits["talking while muted"] = seconds_until("You are talking")
            obs("SetInputMute", inputName=MIC_INPUT, inputMuted=False)
        waits["dead mic"] = seconds_until("no sound")
    for fault, wait_s in waits.items():
        yield Figure(f"Alert while recording: {fault}", f"{wait_s:.1f} s", "none", "10 s", wait_s <= 10)


def run() -> Iterator[Figure]:
    for kind in get_args(Kind):
        with tempfile.TemporaryDirectory() as folder, Home(Path(folder)) as home:
            yield from _call_mic(home, kind)
    with tempfile.TemporaryDirectory() as folder, Home(Path(folder)) as home:
        yield from _alerts(home)
