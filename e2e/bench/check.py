"""`studio check` as a whole process, looking at OBS's picture and listening to the mic."""

import statistics
import time
from collections.abc import Iterator

from bench import Figure
from bench.deck import desk
from rig import media
from rig.service import Service


def timed_s(service: Service, exit_code: int) -> float:
    started = time.perf_counter()
    done = service.cli("check")
    assert done.returncode == exit_code, done.stdout
    return time.perf_counter() - started


def run() -> Iterator[Figure]:
    with desk() as (service, obs, sound), sound.playing(media.voice(service.home.folder)):
        for how, target_s in (("with", 2), ("without", 3)):
            usual_s = statistics.median(timed_s(service, 0) for _ in range(5))
            name = f"`studio check` {how} the service"
            yield Figure(f"{name}, p50", f"{usual_s:.1f} s", "", f"{target_s} s", usual_s <= target_s)
            frozen = []
            for child in (obs.child, sound.server):
                child.freeze()
                frozen.append(timed_s(service, 1))
                child.thaw()
                time.sleep(2)
            yield Figure(f"{name}, OBS or the sound server frozen", f"{max(frozen):.1f} s", "", "5 s", max(frozen) <= 5)
            service.stop()
