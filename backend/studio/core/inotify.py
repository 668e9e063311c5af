"""The kernel's word that a file changed, or was opened or closed. Libraries for watching files leave those two out."""

import asyncio
import contextlib
import ctypes
import os
import struct
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

ATTRIBUTES = 0x4
WRITTEN = 0x8
"""Closed by someone who had it open for writing."""
CLOSED = WRITTEN | 0x10
OPENED = 0x20
# IN_MOVED_FROM, IN_MOVED_TO, IN_CREATE, IN_DELETE, IN_DELETE_SELF, IN_MOVE_SELF
CAME_OR_WENT = 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
EVENT = struct.Struct("iIII")
POLL_S = 2


class Inotify:
    """Readable, for `select` or the event loop, when there are events. Raises OSError if the kernel has none left."""

    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._descriptor: int = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._descriptor < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        os.close(self._descriptor)

    def watch(self, path: Path | str, events: int) -> bool:
        """It ends by itself when the file goes. False if that is gone already or closed to us, or no watch is left."""
        return bool(self._libc.inotify_add_watch(self._descriptor, os.fsencode(path), events) >= 0)

    def drain(self) -> int:
        """Every kind of event since the last call."""
        seen = 0
        with contextlib.suppress(BlockingIOError):
            while True:
                data, at = os.read(self._descriptor, 65536), 0
                while at < len(data):
                    _, events, _, name_bytes = EVENT.unpack_from(data, at)
                    seen |= events
                    at += EVENT.size + name_bytes
        return seen


class FolderWatch:
    """Wakes when a file in some folders changes, with no thread and no timer."""

    def __init__(self, inotify: Inotify | None) -> None:
        self._inotify = inotify
        self._changed = asyncio.Event()
        self._complete = False

    def follow(self, folders: Iterable[Path], events: int) -> None:
        """Call it before each look at the folders, since one that is made anew has lost its watch."""
        self._changed.clear()
        watched = [self._inotify and self._inotify.watch(folder, events) for folder in folders]
        self._complete = all(watched)

    async def changed(self) -> None:
        """Where the kernel has refused a watch, this polls."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(None if self._complete else POLL_S):
                await self._changed.wait()

    def wake(self) -> None:
        if self._inotify:
            self._inotify.drain()
        self._changed.set()


@contextlib.asynccontextmanager
async def folder_watch() -> AsyncIterator[FolderWatch]:
    try:
        inotify = Inotify()
    except OSError:
        inotify = None
    watch, loop = FolderWatch(inotify), asyncio.get_running_loop()
    with contextlib.ExitStack() as tidying:
        if inotify:
            tidying.callback(inotify.close)
            loop.add_reader(inotify, watch.wake)
            tidying.callback(loop.remove_reader, inotify)
        yield watch
