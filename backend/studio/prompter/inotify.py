"""Wakes when a file in some folders changes. Unlike watchfiles, it needs no thread and no timer."""

import asyncio
import contextlib
import ctypes
import logging
import os
from collections.abc import Callable, Iterator
from pathlib import Path

log = logging.getLogger(__name__)
# IN_ATTRIB, IN_CLOSE_WRITE, IN_MOVED_FROM, IN_MOVED_TO, IN_CREATE, IN_DELETE, IN_DELETE_SELF, IN_MOVE_SELF
CHANGES = 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800


@contextlib.contextmanager
def watching(changed: Callable[[], object]) -> Iterator[Callable[[Path], bool]]:
    """Gives a function that adds a folder, and says whether the kernel agreed."""
    libc = ctypes.CDLL(None, use_errno=True)
    descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    if descriptor < 0:
        log.warning("Cannot watch the scripts (%s), so they are polled.", os.strerror(ctypes.get_errno()))
        yield lambda _: False
        return

    def drain() -> None:
        with contextlib.suppress(BlockingIOError):
            os.read(descriptor, 65536)
        changed()

    loop = asyncio.get_running_loop()
    loop.add_reader(descriptor, drain)
    try:
        yield lambda folder: libc.inotify_add_watch(descriptor, os.fsencode(folder), CHANGES) >= 0
    finally:
        loop.remove_reader(descriptor)
        os.close(descriptor)
