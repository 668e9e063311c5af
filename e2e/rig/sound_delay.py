"""How much later a sound comes out of one source than out of another."""

import os
import select
import subprocess
import time

import numpy as np

from rig.media import RATE, Samples, noise
from rig.sound import FLOATS, SoundServer


def bursts(seconds: float) -> Samples:
    """Noise that starts and stops at random, so that its outline never repeats."""
    lengths = np.random.default_rng(1).integers(RATE // 50, RATE // 8, round(seconds * 50))
    outline = np.repeat(np.arange(len(lengths)) % 2, lengths)[: round(seconds * RATE)]
    return np.asarray(noise(seconds, -22) * outline, dtype=np.float32)


def delay_ms(sound: SoundServer, early: str, late: str, seconds: float = 2) -> float:
    """Play `bursts` meanwhile. Outlines are compared, as a resampler or a filter changes the waveform itself.

    The read that waited least dates each recording.
    """
    commands = [["parec", "-d", source, *FLOATS, "--latency-msec=20"] for source in (early, late)]
    recorders = [subprocess.Popen(command, env=sound.home.env, stdout=subprocess.PIPE) for command in commands]
    pipes = [recorder.stdout.fileno() for recorder in recorders if recorder.stdout]
    heard = {pipe: bytearray() for pipe in pipes}
    began = dict.fromkeys(pipes, float("inf"))
    try:
        while min(map(len, heard.values())) < seconds * RATE * 4:
            ready = select.select(pipes, [], [], 30)[0]
            for pipe in ready:
                if not (data := os.read(pipe, 1 << 20)):
                    raise RuntimeError("A recorder has ended")
                heard[pipe] += data
                began[pipe] = min(began[pipe], time.monotonic() - len(heard[pipe]) / 4 / RATE)
            if not ready:
                raise TimeoutError("A source sends nothing")
    finally:
        for recorder in recorders:
            recorder.kill()
            recorder.communicate()
    size = 1 << (2 * max(map(len, heard.values())) // 4).bit_length()
    outlines = (np.abs(np.frombuffer(heard[pipe], "<f4", len(heard[pipe]) // 4)) for pipe in pipes)
    first, second = (np.fft.rfft(outline - outline.mean(), size) for outline in outlines)
    lag = int(np.argmax(np.abs(np.fft.irfft(second * first.conj()))))
    return 1000 * ((lag if lag < size // 2 else lag - size) / RATE + began[pipes[1]] - began[pipes[0]])
