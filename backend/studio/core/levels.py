import math

SILENCE_DBFS = -100.0


def to_dbfs(amplitude: float) -> float:
    """Decibels of a linear amplitude, to a tenth, never below SILENCE_DBFS: JSON has no infinity."""
    return max(SILENCE_DBFS, round(20 * math.log10(amplitude), 1)) if amplitude > 0 else SILENCE_DBFS


def db_text(gain_db: float) -> str:
    """For a key, written as the panel's views write it: zero has no sign, and a minus is as wide as a plus."""
    rounded = round(gain_db, 1)
    return f"{'+' if rounded > 0 else '−' if rounded < 0 else ''}{abs(rounded):.1f} dB"
