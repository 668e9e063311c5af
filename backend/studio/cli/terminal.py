import os
import sys

STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}


def plain(text: str) -> str:
    """One line without control characters: a scene's name must not be able to drive the terminal."""
    return "".join(" " if ord(one) < 32 or 127 <= ord(one) < 160 else one for one in text)


def styled(text: str, style: str) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        return f"\033[{STYLES[style]}m{text}\033[0m"
    return text
