"""What BlueZ does not tell: whether the radio is blocked, and why a link ended."""

import asyncio
import contextlib
import ctypes
import os
import socket
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from studio.core.errors import Conflict
from studio.devices.bluetooth.model import Cause

RFKILL = "/dev/rfkill"
UNBLOCK_BLUETOOTH = struct.pack("=IBBBB", 0, 2, 3, 0, 0)
# Not every build of Python has these.
AF_BLUETOOTH, BTPROTO_HCI, SOL_HCI, HCI_FILTER = 31, 1, 0, 2
EVENT_PACKET, DISCONNECTION_COMPLETE = 4, 5
CAUSES: dict[int, Cause] = {0x08: "range", 0x22: "range", 0x13: "device", 0x14: "device", 0x15: "device", 0x16: "user"}


def has_adapter() -> bool:
    return any(Path("/sys/class/bluetooth").glob("hci*"))


def blocked(adapter: str | None) -> Literal["soft", "hard"] | None:
    """Of an adapter such as `hci0`. A laptop's own switch removes the adapter, so without one any switch counts."""
    folder = Path("/sys/class/bluetooth", adapter) if adapter else Path("/sys/class/rfkill")
    kinds: tuple[Literal["soft", "hard"], ...] = ("hard", "soft")
    for kind in kinds:
        for switch in folder.glob("rfkill*"):
            with contextlib.suppress(OSError):
                if (switch / "type").read_text() == "bluetooth\n" and (switch / kind).read_text() == "1\n":
                    return kind
    return None


def unblock() -> None:
    try:
        switches = os.open(RFKILL, os.O_WRONLY)
        try:
            os.write(switches, UNBLOCK_BLUETOOTH)
        finally:
            os.close(switches)
    except OSError as error:
        message = f"Bluetooth is blocked, and studio cannot unblock it: {error.strerror}."
        raise Conflict(message, "Turn off airplane mode, or run: sudo rfkill unblock bluetooth") from None


@contextlib.contextmanager
def on_rfkill(callback: Callable[[], object]) -> Iterator[None]:
    def drain() -> None:
        with contextlib.suppress(OSError):
            os.read(switches, 64)
        callback()

    with contextlib.ExitStack() as tidy:
        with contextlib.suppress(OSError):
            switches = os.open(RFKILL, os.O_RDONLY | os.O_NONBLOCK)
            tidy.callback(os.close, switches)
            asyncio.get_running_loop().add_reader(switches, drain)
            tidy.callback(asyncio.get_running_loop().remove_reader, switches)
        yield


class Disconnections:
    """The controller's own reports, which any user may read. They wait in the socket until asked for."""

    def __init__(self, adapter: str) -> None:
        self._socket: socket.socket | None = None
        with contextlib.suppress(OSError, ValueError):
            self._socket = socket.socket(AF_BLUETOOTH, socket.SOCK_RAW | socket.SOCK_NONBLOCK, BTPROTO_HCI)
            only = struct.pack("=IIIH2x", 1 << EVENT_PACKET, 1 << DISCONNECTION_COMPLETE, 0, 0)
            self._socket.setsockopt(SOL_HCI, HCI_FILTER, only)
            address = struct.pack("=HHH", AF_BLUETOOTH, int(adapter.removeprefix("hci")), 0)
            if ctypes.CDLL(None).bind(self._socket.fileno(), address, len(address)):
                self.close()

    def latest(self) -> Cause:
        """The cause of the last disconnection since this was last asked."""
        cause: Cause = "unknown"
        with contextlib.suppress(OSError):
            while self._socket and (event := self._socket.recv(300)):
                cause = CAUSES.get(event[-1], "unknown")
        return cause

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None
