"""The mic's level, while someone is looking."""

import contextlib
from collections.abc import AsyncGenerator

from studio.devices.audio.capture import capture, measure
from studio.devices.audio.driver import Audio
from studio.devices.audio.model import Level


async def levels(audio: Audio) -> AsyncGenerator[Level]:
    # Opening a headset's mic would drop the headset to phone quality.
    mic = (await audio.state.until(lambda state: state.mic and not state.mic.bluetooth)).mic
    assert mic
    async with contextlib.aclosing(capture(mic.id)) as chunks:
        async for chunk in chunks:
            if audio.input().instance != mic.instance:
                return
            yield measure(chunk)
