"""A moment's listening to a mic. Those who ask at the same time share it, so the mic is opened once."""

import asyncio
import contextlib
from collections.abc import Callable

from studio.devices.audio.capture import NoSamples, capture, measure
from studio.devices.audio.model import Input, Level
from studio.devices.audio.speech import READINGS_PER_S, Hearing, hear

GLANCE_S = 1.5


async def listen(mic: Input, longest_s: float, enough: Callable[[Hearing], bool] | None = None) -> Hearing | None:
    """None if the mic sends no samples."""
    levels: list[Level] = []
    with contextlib.suppress(NoSamples):
        async with contextlib.aclosing(capture(mic.id)) as chunks:
            async for chunk in chunks:
                levels.append(measure(chunk))
                hearing = hear(levels, ceiling_dbfs=mic.ceiling_dbfs)
                if len(levels) >= longest_s * READINGS_PER_S or (enough and enough(hearing)):
                    return hearing
    return None


class Glances:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._last: tuple[Input, Hearing | None] | None = None

    async def take(self, mic: Input) -> Hearing | None:
        before = self._last
        async with self._lock:
            if self._last is None or self._last is before or self._last[0] != mic:
                self._last = mic, await listen(mic, GLANCE_S)
            return self._last[1]
