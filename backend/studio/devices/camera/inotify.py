"""The kernel's word that a device node was opened or closed. Libraries for watching files leave those out."""

import contextlib
import ctypes
import os
import struct

ATTRIBUTES, CLOSED_AFTER_WRITING, CLOSED, OPENED = 0x4, 0x8, 0x18, 0x20
EVENT = struct.Struct("iIII")


class Inotify:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._descriptor: int = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._descriptor < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        os.close(self._descriptor)

    def watch(self, path: str, events: int) -> None:
        """It ends by itself when the node goes. One that is gone already, or closed to us, is not watched."""
        self._libc.inotify_add_watch(self._descriptor, os.fsencode(path), events)

    def drain(self) -> int:
        """Every kind of event since the last call."""
        seen = 0
        with contextlib.suppress(BlockingIOError):
            while True:
                # Events of a watched file carry no name, so all are of one size.
                for _, events, _, _ in EVENT.iter_unpack(os.read(self._descriptor, 256 * EVENT.size)):
                    seen |= events
        return seen
