"""The service with 100 and with 1,000 recordings, each finished and with 20 markers, on real OBS.

Takes are read from disk when they are first listed, so the memory is given before and after that. A marker's time
includes writing it to disk. A take is timed from the press until OBS records, and from Stop until it is listed.
"""

import json
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from bench import Figure
from rig.home import Home
from rig.obs import Obs
from rig.process import wait_for
from rig.service import Service
from rig.sound import SoundServer

FEW, MANY = 100, 1000
MARKERS = 20


def _seed(service: Service, count: int) -> None:
    videos, takes = service.home.folder / "earlier", service.data / "takes"
    for folder in (videos, takes):
        folder.mkdir(parents=True, exist_ok=True)
    markers = [{"kind": "section", "at_s": 30 * n, "title": f"Section {n}", "section": n} for n in range(MARKERS)]
    chapters = [{"start_s": 30 * n, "end_s": 30 * n + 30, "title": f"Section {n}"} for n in range(MARKERS)]
    loudness = {"lufs": -16, "peak_dbtp": -2}
    for number in range(count):
        source, output = videos / f"{number}.mkv", videos / f"{number}.mp4"
        for path in (source, output):
            path.touch()
        finished = dict.fromkeys(("clean", "timeline", "clean_length_s")) | {"output": str(output), "length_s": 600}
        finished |= {"before": loudness, "after": loudness, "chapters": chapters, "clean_chapters": [], "notes": []}
        take = {"id": f"{number:012x}", "path": str(source), "started_at": 1e9 + number, "status": "complete"}
        take |= {"markers": markers, "length_s": 600, "fingerprint": f"{number}-0", "finished": finished}
        (takes / f"{take['id']}.json").write_text(json.dumps({"version": 1, "data": {"take": take}}))


def _ms(work: Callable[[], object], times: int = 1) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return (time.perf_counter() - began) * 1000

    return statistics.median(once() for _ in range(times))


def _measure(home: Home, count: int) -> dict[str, float]:
    with Service(home) as service:
        _seed(service, count)
        found = {"start": _ms(lambda: service.start("obs"))}
        assert service.child
        process = psutil.Process(service.child.pid)

        def listed() -> bytes:
            return service.http.get("/api/recordings").raise_for_status().content

        def stop() -> None:
            service.do("take.stop")
            wait_for(lambda: b"/Videos/" in listed())

        found["idle"] = process.memory_info().rss / 1e6
        found["first list"] = _ms(listed)
        found["list"] = _ms(listed, 9)
        found["memory"] = process.memory_info().rss / 1e6
        found["state"] = len(service.http.get("/api/state").content) / 1e3
        service.do("take.configure", countdown_s=0)
        found["take"] = _ms(lambda: service.do("take.start", check=False))
        found["marker"] = _ms(lambda: service.do("take.mark"), 21)
        found["stop"] = _ms(stop)
        return found


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, Home(Path(folder)) as home, SoundServer(home), Obs(home) as obs:
        obs.furnish()
        few, many = _measure(home, FEW), _measure(home, MANY)
    # Only reading them all has to grow with their number.
    for key, name, unit, growth in (
        ("start", "start-up", "ms", 2),
        ("idle", "memory at start", "MB", 1.1),
        ("state", "the state", "kB", 1.1),
        ("first list", "the first list", "ms", MANY / FEW),
        ("list", "each later list", "ms", 3),
        ("memory", "memory once listed", "MB", 2),
        ("take", "starting a take", "ms", 3),
        ("marker", "a marker", "ms", 3),
        ("stop", "from Stop to the list", "ms", 3),
    ):
        yield Figure(
            name=f"{MANY:,} recordings: {name}",
            measured=f"{many[key]:.0f} {unit}",
            baseline=f"{few[key]:.0f} {unit} with {FEW}",
            target=f"at most {growth:g}x that",
            met=many[key] <= growth * few[key],
        )
