"""Wakes when a file in some folders changes, with no thread and no timer."""

import asyncio
import contextlib
import ctypes
import os
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path

ATTRIBUTES = 0x4
WRITTEN = 0x8
# IN_MOVED_FROM, IN_MOVED_TO, IN_CREATE, IN_DELETE, IN_DELETE_SELF, IN_MOVE_SELF
CAME_OR_WENT = 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
POLL_S = 2


class FolderWatch:
    def __init__(self, descriptor: int, add: Callable[[int, bytes, int], int]) -> None:
        self._descriptor = descriptor
        self._add = add
        self._changed = asyncio.Event()
        self._complete = False

    def follow(self, folders: Iterable[Path], events: int) -> None:
        """Call it before each look at the folders, since one that is made anew has lost its watch."""
        self._changed.clear()
        added = [self._add(self._descriptor, os.fsencode(folder), events) for folder in folders]
        self._complete = -1 not in added

    async def changed(self) -> None:
        """Where the kernel has refused a watch, this polls."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(None if self._complete else POLL_S):
                await self._changed.wait()

    def wake(self) -> None:
        with contextlib.suppress(OSError):
            os.read(self._descriptor, 65536)
        self._changed.set()


@contextlib.asynccontextmanager
async def folder_watch() -> AsyncIterator[FolderWatch]:
    libc = ctypes.CDLL(None)
    descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    watch = FolderWatch(descriptor, libc.inotify_add_watch)
    with contextlib.ExitStack() as tidying:
        if descriptor >= 0:
            loop = asyncio.get_running_loop()
            tidying.callback(os.close, descriptor)
            loop.add_reader(descriptor, watch.wake)
            tidying.callback(loop.remove_reader, descriptor)
        yield watch
