"""The panel in Chromium: how soon it shows, and what it costs while open and untouched.

Opening is from navigation, with an empty cache, to the first paint and to keys with their true faces; the median of 7.
CPU is of all the browser's processes, beside an empty page, while speech moves the meters and while all is silent.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from bench import Figure
from bench.deck import desk
from rig import media

DRIVER = Path(__file__).with_suffix(".ts")
WATCH_S = 10


def _percent(processes: list[psutil.Process]) -> list[float]:
    for process in processes:
        process.cpu_percent()
    time.sleep(WATCH_S)
    return [process.cpu_percent() if process.is_running() else 0 for process in processes]


def run() -> Iterator[Figure]:
    command: list[str | Path] = [Path(sys.executable).with_name("node"), DRIVER]
    with (
        desk() as (service, _, sound),
        subprocess.Popen([*command, service.url], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as browser,
    ):

        def cost(url: str) -> tuple[float, float]:
            assert browser.stdin and browser.stdout and service.child
            print(url, file=browser.stdin, flush=True)
            browser.stdout.readline()
            time.sleep(3)
            ours, *theirs = _percent([psutil.Process(service.child.pid), *psutil.Process(browser.pid).children(True)])
            return sum(theirs), ours

        assert browser.stdout
        ms = json.loads(browser.stdout.readline())
        baseline = f"{ms['bare']:.0f} ms, one picture from the same service"
        yield Figure("Opening, to first paint", f"{ms['paint']:.0f} ms", baseline, "", True)
        yield Figure("Opening, to live keys", f"{ms['keys']:.0f} ms", baseline, "1 s", ms["keys"] <= 1000)

        baseline = f"{cost('about:blank')[0]:.1f}%, an empty page"
        costs = {"silent": cost(service.url)}
        with sound.playing(media.voice(service.home.folder, "The figures rose again in every quarter of this year.")):
            costs["with speech"] = cost(service.url)
        for when, (theirs, ours) in costs.items():
            yield Figure(
                f"Open deck, {when}", f"browser {theirs:.1f}% of a core, service {ours:.1f}%", baseline, "", True
            )
