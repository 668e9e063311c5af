"""Takes out of a report whatever identifies a person, a device or a network."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PATTERNS = [
    (re.compile(r"(?<![0-9a-f])[0-9a-f]{2}([:_])(?:[0-9a-f]{2}\1){4}[0-9a-f]{2}", re.IGNORECASE), "<address>"),
    (re.compile(r"\b(?!127\.)\d{1,3}(?:\.\d{1,3}){3}\b"), "<ip>"),
    # udev builds these names from the maker, the model and the serial number.
    (re.compile(r"(?<=usb-)[^\s\"”/]+?(?=-\d\d\b|-video-)"), "<device>"),
]
# How studio writes a USB device's identity: vendor, product, and then its serial.
IDENTITY = re.compile(r"\b[0-9a-f]{4}:[0-9a-f]{4}[:/ -](.{3,})")


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def identifying(bundle: Any) -> dict[str, str]:
    """Each text to take out, and what stands in for it."""
    serials = [found[1] for text in _texts(bundle) if (found := IDENTITY.fullmatch(text))]
    for path in Path("/sys/bus/usb/devices").glob("*/serial"):
        with contextlib.suppress(OSError, UnicodeError):
            serials.append(path.read_text().strip())
    found_here = {serial: "<serial>" for serial in serials if len(serial) > 3}
    return found_here | ({str(Path.home()): "~"} if Path.home() != Path("/") else {})


def redact(value: Any, secrets: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {redact(key, secrets): redact(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [redact(item, secrets) for item in value]
    if isinstance(value, str):
        for pattern, stand_in in PATTERNS:
            value = pattern.sub(stand_in, value)
        for secret in sorted(secrets, key=len, reverse=True):
            value = value.replace(secret, secrets[secret])
    return value
