"""A USB camera made in Python and plugged into the VM's kernel over USB/IP, so that the real uvcvideo drives it.

Guest only, after `modprobe -a vhci-hcd uvcvideo`. It can misbehave as real cameras are reported to.
"""

import contextlib
import itertools
import os
import socket
import struct
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from struct import pack

VHCI = Path("/sys/devices/platform/vhci_hcd.0")
PAYLOAD = 16384
GUIDS = {"YUYV": b"YUY2", "NV12": b"NV12", "YU12": b"I420"}
SET_CUR, GET_CUR, GET_INFO = 0x01, 0x81, 0x86
CAMERA_TERMINAL, PROCESSING_UNIT = 1, 2


@dataclass(frozen=True)
class Control:
    unit: int
    selector: int
    bit: int
    layout: str
    minimum: tuple[int, ...]
    maximum: tuple[int, ...]
    step: tuple[int, ...]
    default: tuple[int, ...]


CONTROLS = {
    # UVC's exposure modes are bits: 1 is manual and 8 automatic. Like a C920, it has only those two.
    "exposure_mode": Control(CAMERA_TERMINAL, 0x02, 1, "<B", (1,), (8,), (9,), (8,)),
    "exposure": Control(CAMERA_TERMINAL, 0x04, 3, "<I", (3,), (2047,), (1,), (250,)),
    "zoom": Control(CAMERA_TERMINAL, 0x0B, 9, "<H", (100,), (500,), (1,), (100,)),
    "zoom_speed": Control(CAMERA_TERMINAL, 0x0C, 10, "<bBB", (0, 0, 1), (0, 0, 100), (0, 0, 1), (0, 0, 1)),
    "aim": Control(CAMERA_TERMINAL, 0x0D, 11, "<ii", (-36000,) * 2, (36000,) * 2, (3600,) * 2, (0, 0)),
    "brightness": Control(PROCESSING_UNIT, 0x02, 0, "<h", (-100,), (100,), (1,), (0,)),
    "backlight": Control(PROCESSING_UNIT, 0x01, 8, "<H", (0,), (2,), (0,), (57343,)),
    "auto_white": Control(PROCESSING_UNIT, 0x0B, 12, "<B", (0,), (1,), (1,), (1,)),
}
Size = tuple[int, int, Sequence[int]]
"""Width, height, and frames a second."""
SMALL: Sequence[Size] = ((320, 180, (30, 15)),)


def _descriptor(kind: int, body: bytes) -> bytes:
    return bytes([len(body) + 2, kind]) + body


def _video(layout: str, *fields: object) -> bytes:
    return _descriptor(0x24, pack(layout, *fields))


class UsbCamera:
    def __init__(
        self,
        usb_id: str = "046d:082d",
        *,
        name: str = "Test Webcam",
        serial: str | None = "A1",
        port: int = 0,
        controls: Sequence[str] = tuple(CONTROLS),
        formats: Sequence[tuple[str, Sequence[Size]]] = (("YUYV", SMALL),),
        full_speed: bool = False,
        volatile: bool = False,
    ) -> None:
        """A `volatile` camera tells the driver not to cache what it reads."""
        self.usb_id, self.name, self.serial, self.port = usb_id, name, serial, port
        self.controls = {key: CONTROLS[key] for key in controls}
        self.formats, self.full_speed, self.volatile = formats, full_speed, volatile
        self.frames: Sequence[bytes] | None = None
        """Sent in turn. Left out, a changing gradient in YUYV. Empty, the camera sends nothing."""
        self.writes: list[tuple[str, tuple[int, ...]]] = []
        self.values: dict[str, tuple[int, ...]] = {}
        self.lies: dict[str, tuple[int, ...]] = {}
        self.writes_to_ignore = 0
        self.on_stream_start: Callable[[], object] = lambda: None
        self.streams_started = 0
        self.mode = (1, 1, 333333)
        """Format, size and interval of the latest stream."""
        self._proposed = self.mode
        self._socket: socket.socket | None = None
        self._rest, self._count = b"", itertools.count()
        self._frame_id = 0

    def reset(self) -> None:
        self.values = {key: control.default for key, control in self.controls.items()}

    def plug(self) -> None:
        self.reset()
        self._socket, kernel = socket.socketpair()
        threading.Thread(target=self._serve, args=(self._socket,), daemon=True).start()
        with kernel:
            (VHCI / "attach").write_text(f"{self.port} {kernel.fileno()} {self.port + 1} {2 if self.full_speed else 3}")

    def unplug(self) -> None:
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self._socket = None

    @property
    def node(self) -> str | None:
        for entry in VHCI.glob(f"usb*/*-{self.port + 1}/*/video4linux/video*"):
            with contextlib.suppress(OSError):
                if (entry / "index").read_text() == "0\n" and os.path.exists(f"/dev/{entry.name}"):
                    return f"/dev/{entry.name}"
        return None

    def _configuration(self) -> bytes:
        def bits(unit: int) -> bytes:
            return sum(1 << one.bit for one in self.controls.values() if one.unit == unit).to_bytes(3, "little")

        units = _video("<BBHBBHHHB3s", 2, CAMERA_TERMINAL, 0x201, 0, 0, 0, 0, 0, 3, bits(CAMERA_TERMINAL))
        units += _video("<BBBHB3sB", 5, PROCESSING_UNIT, CAMERA_TERMINAL, 0, 3, bits(PROCESSING_UNIT), 0)
        units += _video("<BBHBBB", 3, 3, 0x101, 0, PROCESSING_UNIT, 0)
        formats = b""
        for index, (code, sizes) in enumerate(self.formats, 1):
            if code == "MJPG":
                formats += _video("<BBBBB4x", 6, index, len(sizes), 1, 1)
            else:
                guid = GUIDS[code] + bytes.fromhex("00001000800000aa00389b71")
                formats += _video("<BBB16sBB4x", 4, index, len(sizes), guid, 16 if code == "YUYV" else 12, 1)
            for number, (width, height, rates) in enumerate(sizes, 1):
                intervals = [10**7 // rate for rate in rates]
                size = (number, 0, width, height, 10**6, 10**6, width * height * 2, intervals[0], len(rates))
                formats += _video(f"<BBBHHIIIIB{len(rates)}I", 7 if code == "MJPG" else 5, *size, *intervals)
        count = len(self.formats)
        body = _descriptor(11, bytes([0, 2, 14, 3, 0, 2])) + _descriptor(4, bytes([0, 0, 0, 14, 1, 0, 2]))
        body += _video("<BHHIBB", 1, 0x100, 13 + len(units), 48_000_000, 1, 1) + units
        body += _descriptor(4, bytes([1, 0, 1, 14, 2, 0, 0]))
        body += _video(f"<BBHBBBBBBB{count}x", 1, count, 13 + count + len(formats), 0x81, 0, 3, 0, 0, 0, 1) + formats
        body += _descriptor(5, pack("<BBHB", 0x81, 2, 64 if self.full_speed else 512, 0))
        return _descriptor(2, pack("<HBBBBB", 9 + len(body), 2, 1, 0, 0x80, 250)) + body

    def _standard(self, value: int) -> bytes | None:
        if value >> 8 == 3:
            return _descriptor(3, ("\u0409", "Test", self.name, self.serial or "")[value & 255].encode("utf-16-le"))
        vendor, product = (int(half, 16) for half in self.usb_id.split(":"))
        device = pack("<HBBBBHHHBBBB", 0x200, 0xEF, 2, 1, 64, vendor, product, 0x100, 1, 2, 3 if self.serial else 0, 1)
        return {1: _descriptor(1, device), 2: self._configuration()}.get(value >> 8)

    def _negotiate(self, request: int, commit: bool, data: bytes) -> bytes:
        if request == SET_CUR:
            self._proposed = struct.unpack_from("<2xBBI", data)
            if commit:
                self.mode, self._rest = self._proposed, b""
                self.on_stream_start()
                self.streams_started += 1
            return b""
        width, height, _ = self.formats[self._proposed[0] - 1][1][self._proposed[1] - 1]
        return pack("<HBBI10xII", 0, *self._proposed, width * height * 2, PAYLOAD)

    def _answer(self, setup: bytes, data: bytes) -> bytes | None:
        """None stalls the request."""
        kind, request, value, index, _ = struct.unpack("<BBHHH", setup)
        if kind & 0x60 == 0:
            return self._standard(value) if request == 6 else b"\0\0" if kind & 0x80 else b""
        if index == 1:
            return self._negotiate(request, value >> 8 == 2, data)
        if index == 0:
            return b"\x02"  # Why the last request stalled: wrong state.
        for key, control in self.controls.items():
            if (control.unit, control.selector) == (index >> 8, value >> 8):
                if request == SET_CUR:
                    return self._set(key, struct.unpack(control.layout, data))
                if request == GET_INFO:
                    return b"\x0b" if self.volatile else b"\x03"
                now = self.lies.get(key, self.values[key])
                told = {GET_CUR: now, 0x82: control.minimum, 0x83: control.maximum, 0x84: control.step}
                return pack(control.layout, *told.get(request, control.default))
        return None

    def _set(self, key: str, value: tuple[int, ...]) -> bytes | None:
        self.writes.append((key, value))
        if key == "exposure" and self.values["exposure_mode"] != (1,):
            return None
        if key == "aim" and max(map(abs, value)) > 36000:
            return None
        if self.writes_to_ignore:
            self.writes_to_ignore -= 1
        else:
            self.values[key] = value
        return b""

    def _payload(self, size: int) -> bytes:
        if not self._rest:
            time.sleep(0.1)
            count, self._frame_id = next(self._count), self._frame_id ^ 1
            width, height, _ = self.formats[self.mode[0] - 1][1][self.mode[1] - 1]
            if self.frames:
                self._rest = self.frames[count % len(self.frames)]
            else:
                self._rest = b"".join(bytes([60 + (row + count) % 120, 128]) * width for row in range(height))
        chunk, self._rest = self._rest[: size - 2], self._rest[size - 2 :]
        return bytes([2, 0x80 | self._frame_id | (0 if self._rest else 2)]) + chunk

    def _serve(self, connection: socket.socket) -> None:
        with connection, connection.makefile("rb") as stream, contextlib.suppress(OSError):
            while len(header := stream.read(48)) == 48:
                command, number, _, to_host, endpoint, _, size, setup = struct.unpack(">7I12x8s", header)
                if command == 2:  # Cancelled.
                    connection.sendall(pack(">II12xi24x", 4, number, -104))
                    continue
                data = b"" if to_host else stream.read(size)
                if endpoint and self.frames == []:
                    continue
                reply = self._payload(size) if endpoint else self._answer(setup, data)
                body = (reply or b"")[:size] if to_host else b""
                connection.sendall(
                    pack(">II12xiI20x", 3, number, -32 if reply is None else 0, len(body or data)) + body
                )
