import asyncio
import itertools
import time

from studio.devices.audio.pulse import open_connection


def test_connecting_can_be_called_off_at_any_moment(pulseaudio, monkeypatch):
    """Otherwise a meter that was closed just then would keep the mic open."""
    monkeypatch.setenv("PULSE_SERVER", pulseaudio.home.env["PULSE_SERVER"])

    async def cancel_ever_later():
        for turns in itertools.count():
            connecting = asyncio.create_task(open_connection(patient=True))
            for _ in range(turns):
                time.sleep(0.002)  # noqa: ASYNC251  # The server answers within one turn of the loop.
                await asyncio.sleep(0)
            if not connecting.cancel():
                await connecting.result().close()
                break
            await asyncio.wait([connecting])
            assert connecting.cancelled(), turns

    asyncio.run(cancel_ever_later())
