"""How hard the computer is working, read from /proc and /sys. All of it blocks."""

import contextlib
import os
import re
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

WINDOW_S = 0.7
# A browser is many processes with other names, all descended from one with such a name.
BROWSERS = {"firefox": "Firefox", "chromium": "Chromium", "chrome": "Chrome", "brave": "Brave", "msedge": "Edge"}
NAMES = {"obs": "OBS", "zoom": "Zoom"}


@dataclass(frozen=True)
class Program:
    name: str
    processes: int
    cores: float
    memory_mb: float


@dataclass(frozen=True)
class Load:
    cpu_busy: float
    """From 0 to 1, like the three below."""
    cpu_stalled: float | None
    memory_stalled: float | None
    io_stalled: float | None
    memory_free_mb: float
    swapped_mb_per_s: float
    programs: tuple[Program, ...]


@dataclass(frozen=True)
class Battery:
    percent: int
    discharging: bool


def _read(path: str) -> str:
    """A container can be given the host's /proc and /sys under STUDIO_MACHINE_ROOT."""
    return Path(os.environ.get("STUDIO_MACHINE_ROOT", "/"), path).read_text(errors="replace")


def _glob(pattern: str) -> list[str]:
    root = Path(os.environ.get("STUDIO_MACHINE_ROOT", "/"))
    return [str(path.relative_to(root)) for path in sorted(root.glob(pattern))]


def _numbers(path: str) -> dict[str, int]:
    return {name: int(number) for name, number in re.findall(r"^(\w+):? +(\d+)", _read(path), re.MULTILINE)}


def _stalled(resource: str, kind: str) -> float | None:
    """The share of the last ten seconds that work spent waiting. Some kernels do not keep it."""
    with contextlib.suppress(OSError):
        if found := re.search(rf"^{kind} avg10=([\d.]+)", _read(f"proc/pressure/{resource}"), re.MULTILINE):
            return float(found[1]) / 100
    return None


def _cpu_ticks() -> tuple[int, int]:
    ticks = [int(number) for number in _read("proc/stat").split(maxsplit=9)[1:9]]
    return sum(ticks), ticks[3] + ticks[4]


def _swapped_pages() -> int:
    counts = _numbers("proc/vmstat")
    return counts.get("pswpin", 0) + counts.get("pswpout", 0)


def _processes() -> dict[int, tuple[str, int, int, int]]:
    """Name, parent, CPU ticks and resident pages."""
    found = {}
    for folder in _glob("proc/[0-9]*"):
        with contextlib.suppress(OSError, IndexError, ValueError):
            head, _, tail = _read(f"{folder}/stat").rpartition(")")
            pid, _, name = head.partition(" (")
            fields = tail.split()
            found[int(pid)] = (name, int(fields[1]), int(fields[11]) + int(fields[12]), int(fields[21]))
    return found


def _program_of(pid: int, processes: dict[int, tuple[str, int, int, int]]) -> str:
    own = processes[pid][0]
    for _ in range(len(processes)):
        if pid not in processes:
            break
        name, pid, *_rest = processes[pid]
        if browser := next((title for start, title in BROWSERS.items() if name.lower().startswith(start)), None):
            return browser
    return NAMES.get(own, own)


def read_load() -> Load:
    started, (ticks, idle), swapped, before = time.monotonic(), _cpu_ticks(), _swapped_pages(), _processes()
    time.sleep(WINDOW_S)
    elapsed_s, (ticks_after, idle_after), after = time.monotonic() - started, _cpu_ticks(), _processes()
    page_mb = os.sysconf("SC_PAGE_SIZE") / 2**20
    count, used, pages = Counter[str](), Counter[str](), Counter[str]()
    for pid, (_, _, process_ticks, resident) in after.items():
        if pid != os.getpid():
            name = _program_of(pid, after)
            count[name] += 1
            used[name] += process_ticks - (before[pid][2] if pid in before else 0)
            pages[name] += resident
    return Load(
        cpu_busy=1 - (idle_after - idle) / (ticks_after - ticks) if ticks_after > ticks else 0,
        cpu_stalled=_stalled("cpu", "some"),
        memory_stalled=_stalled("memory", "some"),
        io_stalled=_stalled("io", "full"),
        memory_free_mb=_numbers("proc/meminfo")["MemAvailable"] / 1024,
        swapped_mb_per_s=(_swapped_pages() - swapped) * page_mb / elapsed_s,
        programs=tuple(
            Program(name, count[name], used[name] / os.sysconf("SC_CLK_TCK") / elapsed_s, pages[name] * page_mb)
            for name in count
        ),
    )


def read_battery() -> Battery | None:
    """The computer's own, not a mouse's."""
    for path in _glob("sys/class/power_supply/*/uevent"):
        with contextlib.suppress(OSError, KeyError, ValueError):
            supply = dict(re.findall(r"^POWER_SUPPLY_(\w+)=(.*)", _read(path), re.MULTILINE))
            if supply["TYPE"] == "Battery" and supply.get("SCOPE") != "Device":
                return Battery(int(supply["CAPACITY"]), supply["STATUS"] == "Discharging")
    return None
