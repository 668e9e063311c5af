"""Learn that the computer has woken from suspend, without polling and without needing logind.

The kernel cancels a wall-clock timer that asks for it whenever the wall clock jumps against the
monotonic one, and a resume is such a jump. A clock that was merely set is told apart by the boot
clock, which runs on during sleep.
"""

import asyncio
import contextlib
import ctypes
import os
import sys
import time
from collections.abc import Callable, Iterator

ABSOLUTE_AND_CANCEL_ON_SET = 3
NEVER_S = min(2**32, sys.maxsize)
SHORTEST_SLEEP_S = 0.1


def _slept_s() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME) - time.monotonic()


@contextlib.contextmanager
def on_resume(callback: Callable[[], object]) -> Iterator[None]:
    """While in this block, call back on the running event loop after each resume."""
    libc = ctypes.CDLL(None, use_errno=True)
    timer = libc.timerfd_create(time.CLOCK_REALTIME, os.O_NONBLOCK | os.O_CLOEXEC)
    if timer < 0:
        raise OSError(ctypes.get_errno(), "Cannot make a timer")
    slept_s = _slept_s()

    def arm() -> None:
        libc.timerfd_settime(timer, ABSOLUTE_AND_CANCEL_ON_SET, (ctypes.c_long * 4)(0, 0, NEVER_S, 0), None)

    def clock_jumped() -> None:
        nonlocal slept_s
        with contextlib.suppress(OSError):  # ECANCELED is the news itself.
            os.read(timer, 8)
        arm()
        before_s, slept_s = slept_s, _slept_s()
        if slept_s - before_s >= SHORTEST_SLEEP_S:
            callback()

    loop = asyncio.get_running_loop()
    arm()
    loop.add_reader(timer, clock_jumped)
    try:
        yield
    finally:
        loop.remove_reader(timer)
        os.close(timer)
