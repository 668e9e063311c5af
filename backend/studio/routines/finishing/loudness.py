"""Measures loudness by EBU R 128, and finds the gain that reaches a target."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from studio.core.errors import Unavailable
from studio.core.levels import SILENCE_DBFS
from studio.core.model import Model
from studio.routines.finishing.graphs import Level

TARGET_LUFS = -16.0
LOWEST_TARGET_LUFS, HIGHEST_TARGET_LUFS = -36.0, -10.0
TOLERANCE_LU = 0.4
"""0.5 is promised, and meters round."""
MAX_PEAK_DBTP = -1.1
CEILING_DB = -2.5
"""AAC adds to the peaks."""
LOWEST_CEILING_DB = -12.0
SILENT_LUFS = -65.0
MAX_LIMITING_DB = 24
TRIALS = 5


class Loudness(Model):
    lufs: float
    peak_dbtp: float

    @property
    def silent(self) -> bool:
        return self.lufs <= SILENT_LUFS

    def meets(self, target_lufs: float) -> bool:
        return round(abs(self.lufs - target_lufs), 1) <= TOLERANCE_LU and self.peak_dbtp <= MAX_PEAK_DBTP


@dataclass
class Meter:
    """The filter that measures, and the reader of what it logs."""

    true_peak: bool = True
    lufs: float | None = None
    peak_dbtp: float = SILENCE_DBFS

    @property
    def filter(self) -> str:
        return f"ebur128=framelog=verbose{':peak=true' if self.true_peak else ''}"

    def hear(self, line: str) -> None:
        if found := re.fullmatch(r"(?:\[info\] +)?(?:I: +(\S+) LUFS|Peak: +(\S+) dBFS)", line):
            if found[1]:
                self.lufs = max(SILENCE_DBFS, float(found[1]))
            else:
                self.peak_dbtp = max(SILENCE_DBFS, float(found[2]))

    def reading(self) -> Loudness:
        if self.lufs is None:
            raise Unavailable("ffmpeg did not report the loudness.", "studio needs ffmpeg 4.4 or newer.")
        return Loudness(lufs=self.lufs, peak_dbtp=self.peak_dbtp)


async def find_level(before: Loudness, target_lufs: float, trial: Callable[[Level], Awaitable[float]]) -> Level:
    """One gain for the whole file, and a limiter only if the peaks need it. `trial` gives a level's loudness."""
    plain_db = target_lufs - before.lufs
    if before.peak_dbtp + plain_db <= CEILING_DB:
        return Level(plain_db)
    return await _make_up(Level(plain_db, CEILING_DB), target_lufs, plain_db + MAX_LIMITING_DB, trial)


async def correct_level(
    level: Level, before: Loudness, after: Loudness, target_lufs: float, trial: Callable[[Level], Awaitable[float]]
) -> Level:
    """The level to try next, when the encoded result missed."""
    ceiling_db = CEILING_DB if level.ceiling_db is None else level.ceiling_db
    if after.peak_dbtp > MAX_PEAK_DBTP:
        ceiling_db = max(LOWEST_CEILING_DB, ceiling_db - (after.peak_dbtp - MAX_PEAK_DBTP) - 0.4)
    lost_in_encoding = await trial(level) - after.lufs
    most_db = target_lufs - before.lufs + MAX_LIMITING_DB
    return await _make_up(Level(level.gain_db, ceiling_db), target_lufs + lost_in_encoding, most_db, trial)


async def _make_up(level: Level, lufs: float, most_db: float, trial: Callable[[Level], Awaitable[float]]) -> Level:
    """The limiter takes some of the gain back, so the rest is found by the secant method."""
    slope, last = 0.8, None
    for _ in range(TRIALS):
        found = await trial(level)
        if last and level.gain_db != last[0]:
            slope = min(1.0, max(0.1, (found - last[1]) / (level.gain_db - last[0])))
        last = (level.gain_db, found)
        level = Level(min(most_db, level.gain_db + (lufs - found) / slope), level.ceiling_db)
        if abs(lufs - found) <= 0.35 or level.gain_db == last[0]:
            break
    return level
