"""The prompter display with a 20,000-word script, in Chromium at phone size with the processor slowed four times.

Opening runs from the start of navigation, with nothing cached, until the first frame with text in the middle of the
script; the figure is the median of five. Then it scrolls for 20 s at 200 words a minute. A frame is late if it comes
more than one and a half refresh periods after the one before. The baseline is an empty animation loop in the same
browser, which shows what the machine itself drops. Chromium draws without a GPU here.

A script ten times as long may then take ten times the time and the page's memory, and no more.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench import Figure
from bench._speeches import SCRIPT
from rig.home import Home
from rig.service import Service

WORDS = 20_000


def long_script(words: int) -> str:
    chance = random.Random(1)
    parts: list[str] = []
    count = 0
    while count < words:
        paragraph = " ".join(chance.choices(SCRIPT, k=chance.randint(1, 6)))
        parts += [f"## Part {len(parts)}"] * (len(parts) % 8 == 0) + [paragraph + " [smile]" * (len(parts) % 3 == 0)]
        count += len(paragraph.split())
    return "\n\n".join(parts)


def measure(words: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Home(Path(folder)) as home, Service(home) as studio:
        studio.start().http.post("/api/scripts", json={"name": "long", "text": long_script(words)}).raise_for_status()
        studio.do("prompter.load", script="long")
        studio.do("prompter.seek", word=words / 2)
        studio.do("prompter.set_speed", wpm=200)
        driver = (Path(sys.executable).with_name("node"), Path(__file__).with_suffix(".ts"), studio.url)
        seen: dict[str, float] = json.loads(subprocess.run(driver, stdout=subprocess.PIPE, check=True).stdout)
    return seen


def run() -> Iterator[Figure]:
    usual = measure(WORDS)
    name = f"Prompter, {WORDS:,} words at 4x throttling"
    yield Figure(f"{name}: open", f"{usual['open_ms']:.0f} ms", "", "1 s", usual["open_ms"] < 1000)
    yield _late_frames(name, usual)
    long = measure(10 * WORDS)
    name = f"Prompter, {10 * WORDS:,} words at 4x throttling"
    for what, key, shown in (("open", "open_ms", "{:.0f} ms"), ("JavaScript heap", "heap_mb", "{:.1f} MB")):
        met = long[key] <= 10 * usual[key]
        yield Figure(f"{name}: {what}", shown.format(long[key]), shown.format(usual[key]), "10 times that", met)
    yield _late_frames(name, long)


def _late_frames(name: str, seen: dict[str, float]) -> Figure:
    late, idle = f"{seen['late']:.2%}", f"{seen['idle_late']:.2%} for an empty page"
    return Figure(f"{name}: late frames", late, idle, "1%", seen["late"] < 0.01)
