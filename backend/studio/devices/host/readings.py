"""How hard the computer is working, and on what power. All of it blocks."""

import contextlib
import os
import re
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

SUPPLIES = Path("/sys/class/power_supply")
MB = 2**20
WINDOW_S = 0.7
# A browser is many processes with other names, all descended from one with such a name.
BROWSERS = {"firefox": "Firefox", "chromium": "Chromium", "chrome": "Chrome", "brave": "Brave", "msedge": "Edge"}
NAMES = {"obs": "OBS", "zoom": "Zoom"}
STUDIO = "studio"


class _Process(NamedTuple):
    name: str
    parent: int
    cpu_s: float
    memory_mb: float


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


def _stalled(resource: str, kind: str) -> float | None:
    """The share of the last ten seconds that work spent waiting. Some kernels do not keep it."""
    with contextlib.suppress(OSError):
        pressure = Path(psutil.PROCFS_PATH, "pressure", resource).read_text()
        if found := re.search(rf"^{kind} avg10=([\d.]+)", pressure, re.MULTILINE):
            return float(found[1]) / 100
    return None


def _swapped_mb() -> float:
    swap = psutil.swap_memory()
    return (swap.sin + swap.sout) / MB


def _processes() -> dict[int, _Process]:
    found = {}
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error), (one := psutil.Process(pid)).oneshot():
            found[pid] = _Process(one.name(), one.ppid(), sum(one.cpu_times()[:2]), one.memory_info().rss / MB)
    return found


def _works_for_studio(pid: int, processes: dict[int, _Process]) -> bool:
    """The denoiser, the recogniser and the rest are named after Python or ffmpeg. What studio only opens is not its."""
    for _ in range(len(processes)):
        if pid == os.getpid() or pid not in processes or not processes[pid].name.startswith(("python", "ffmpeg")):
            break
        pid = processes[pid].parent
    return pid == os.getpid() or (pid in processes and processes[pid].name == STUDIO)


def _program_of(pid: int, processes: dict[int, _Process]) -> str:
    if _works_for_studio(pid, processes):
        return STUDIO
    own = processes[pid].name
    for _ in range(len(processes)):
        if pid not in processes:
            break
        name, pid, *_rest = processes[pid]
        if browser := next((title for start, title in BROWSERS.items() if name.lower().startswith(start)), None):
            return browser
    return NAMES.get(own, own)


def read_load() -> Load:
    started, swapped_mb, before = time.monotonic(), _swapped_mb(), _processes()
    busy_percent = psutil.cpu_percent(WINDOW_S)
    elapsed_s, after = time.monotonic() - started, _processes()
    programs = defaultdict[str, list[_Process]](list)
    for pid, now in after.items():
        if pid != os.getpid():
            used_s = now.cpu_s - (before[pid].cpu_s if pid in before else 0)
            programs[_program_of(pid, after)].append(now._replace(cpu_s=used_s))
    return Load(
        cpu_busy=busy_percent / 100,
        cpu_stalled=_stalled("cpu", "some"),
        memory_stalled=_stalled("memory", "some"),
        io_stalled=_stalled("io", "full"),
        memory_free_mb=psutil.virtual_memory().available / MB,
        swapped_mb_per_s=(_swapped_mb() - swapped_mb) / elapsed_s,
        programs=tuple(
            Program(name, len(own), sum(one.cpu_s for one in own) / elapsed_s, sum(one.memory_mb for one in own))
            for name, own in programs.items()
        ),
    )


def read_battery() -> Battery | None:
    """The computer's own. psutil would take a wireless mouse's for it."""
    for path in sorted(SUPPLIES.glob("*/uevent")):
        with contextlib.suppress(OSError, KeyError, ValueError):
            supply = dict(re.findall(r"^POWER_SUPPLY_(\w+)=(.*)", path.read_text(errors="replace"), re.MULTILINE))
            if supply["TYPE"] == "Battery" and supply.get("SCOPE") != "Device":
                return Battery(int(supply["CAPACITY"]), supply["STATUS"] == "Discharging")
    return None
