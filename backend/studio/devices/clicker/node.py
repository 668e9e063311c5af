"""One open event device. What it reads goes to a callback and nowhere else: never to a log."""

import asyncio
import contextlib
import fcntl
import os
import struct
from collections.abc import Callable
from typing import Literal

from studio.devices.clicker.buttons import AXES, key_name
from studio.devices.clicker.driver import node_path

Motion = Literal["down", "up", "lost"]
OnButton = Callable[[str, Motion], object]
EVENT = struct.Struct("llHHi")
AXIS = struct.Struct("6i")
EV_SYN, EV_KEY, EV_REL, EV_ABS = range(4)
REPEATED = 2
SYN_DROPPED = 3
REL_WHEEL = 8
EVIOCGRAB = 0x40044590
EVIOCGABS = 0x80184540
# A stick is pressed beyond the first, and released within the second.
PUSHED, RETURNED = 0.6, 0.4


class Node:
    def __init__(self, node: str, *, grab: bool, on_button: OnButton) -> None:
        """Raises OSError: EACCES without permission, EBUSY if another program has grabbed it."""
        self._on_button = on_button
        self._down: set[str] = set()
        self._travel: dict[int, tuple[int, int]] = {}
        self._descriptor: int | None = os.open(node_path(node), os.O_RDONLY | os.O_NONBLOCK | os.O_CLOEXEC)
        try:
            # Its number may have passed to another device since it was listed.
            os.stat(node)
            if grab:
                fcntl.ioctl(self._descriptor, EVIOCGRAB, 1)
        except OSError:
            os.close(self._descriptor)
            raise
        for axis in AXES:
            with contextlib.suppress(OSError):
                _, low, high, *_ = AXIS.unpack(fcntl.ioctl(self._descriptor, EVIOCGABS + axis, bytes(AXIS.size)))
                self._travel |= {axis: (low, high)} if high > low else {}
        asyncio.get_running_loop().add_reader(self._descriptor, self._read, self._descriptor)

    def close(self) -> None:
        if self._descriptor is not None:
            asyncio.get_running_loop().remove_reader(self._descriptor)
            os.close(self._descriptor)
            self._descriptor = None
            self._lose_buttons()

    def _lose_buttons(self) -> None:
        while self._down:
            self._on_button(self._down.pop(), "lost")

    def _read(self, descriptor: int) -> None:
        try:
            events = os.read(descriptor, EVENT.size * 256)
        except BlockingIOError:
            return
        except OSError:
            self.close()
            return
        for _, _, kind, code, value in EVENT.iter_unpack(events):
            if kind == EV_KEY and value != REPEATED and (name := key_name(code)):
                self._set(name, down=bool(value))
            elif kind == EV_ABS and code in self._travel:
                low, high = self._travel[code]
                tilt = 2 * (value - low) / (high - low) - 1
                for name, push in zip(AXES[code], (-tilt, tilt), strict=True):
                    self._set(name, down=push > (RETURNED if name in self._down else PUSHED))
            elif (kind, code) == (EV_REL, REL_WHEEL):
                for down in (True, False):
                    self._set("WheelUp" if value > 0 else "WheelDown", down=down)
            elif (kind, code) == (EV_SYN, SYN_DROPPED):
                self._lose_buttons()

    def _set(self, name: str, *, down: bool) -> None:
        if down != (name in self._down):
            self._down ^= {name}
            self._on_button(name, "down" if down else "up")
