import math

SILENCE_DBFS = -100.0


def to_dbfs(amplitude: float) -> float:
    """Decibels of a linear amplitude, to a tenth, never below SILENCE_DBFS: JSON has no infinity."""
    return max(SILENCE_DBFS, round(20 * math.log10(amplitude), 1)) if amplitude > 0 else SILENCE_DBFS
