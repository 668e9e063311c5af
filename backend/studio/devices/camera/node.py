"""One /dev/video node: opening it, and asking what it is. Everything here blocks."""

import contextlib
import errno
import fcntl
import itertools
import os
import struct
import threading
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import v4l2

from studio.core.errors import Conflict, NeedsAttention, StudioError, Unavailable
from studio.devices.camera.model import CaptureFormat, CaptureSize

CAPTURE = v4l2.V4L2_BUF_TYPE_VIDEO_CAPTURE
HAS_DEVICE_CAPS = 0x80000000
USUAL_SIZES = ((640, 480), (1280, 720), (1920, 1080), (3840, 2160))
LONGEST_LIST = 256
GRANT_ACCESS = "Log in at this computer's own screen, or run `sudo usermod -aG video $USER` and log in again."

_shared: dict[str, int] = {}
_opening: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


@contextlib.contextmanager
def opened(node: str, access: int = os.O_RDONLY) -> Iterator[int]:
    # Read-only is enough for all but streaming, and lets inotify tell our visits from those of other programs.
    with _opening[node]:
        descriptor = os.dup(_shared[node]) if node in _shared else os.open(node, access | os.O_NONBLOCK | os.O_CLOEXEC)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def shared(node: str, descriptor: int) -> Iterator[None]:
    """Meanwhile `opened` hands out copies of the descriptor, so whoever does open the node is another program."""
    with _opening[node]:
        _shared[node] = descriptor
    try:
        yield
    finally:
        with _opening[node]:
            del _shared[node]


@contextlib.contextmanager
def using(node: str, name: str, access: int = os.O_RDONLY) -> Iterator[int]:
    """Like `opened`, with errors that a person can act on."""
    try:
        with opened(node, access) as descriptor:
            yield descriptor
    except OSError as error:
        raise _explain(error, name) from None


def _explain(error: OSError, name: str) -> StudioError:
    if error.errno in (errno.ENODEV, errno.ENOENT, errno.ENXIO):
        return Unavailable(f"“{name}” was unplugged.", "Plug it in again.")
    if error.errno in (errno.EACCES, errno.EPERM):
        return NeedsAttention(f"You are not allowed to open “{name}”.", GRANT_ACCESS)
    if error.errno == errno.EBUSY:
        return Conflict(f"Another program is using “{name}”.", "Close it, or look at the picture there.")
    return Unavailable(f"“{name}” does not answer properly: {error.strerror}.", "Unplug it and plug it in again.")


def ask(descriptor: int, request: int, argument: Any) -> Any:
    fcntl.ioctl(descriptor, request & 0xFFFFFFFF, argument)
    return argument


def text(raw: bytes) -> str:
    return raw.decode(errors="replace").strip()


def fourcc(code: str) -> int:
    return int.from_bytes(code.ljust(4).encode(), "little")


def code_of(pixel_format: int) -> str:
    return text(pixel_format.to_bytes(4, "little"))


def capabilities(descriptor: int) -> tuple[int, str, str]:
    """What this very node can do, the card's name, and its place on the bus."""
    found = ask(descriptor, v4l2.VIDIOC_QUERYCAP, v4l2.v4l2_capability())
    # The library predates `device_caps`. Only that tells a camera's picture node from its metadata node.
    caps = found.reserved[0] if found.capabilities & HAS_DEVICE_CAPS else found.capabilities
    return caps, text(found.card), text(found.bus_info)


def current_format(descriptor: int) -> Any:
    return ask(descriptor, v4l2.VIDIOC_G_FMT, v4l2.v4l2_format(type=CAPTURE))


def _each(descriptor: int, request: int, kind: Any, **fields: int) -> Iterator[Any]:
    with contextlib.suppress(OSError):  # That is how every list ends.
        for index in range(LONGEST_LIST):
            yield ask(descriptor, request, kind(index=index, **fields))


def formats(descriptor: int) -> tuple[CaptureFormat, ...]:
    """In the device's order, and each once: a Cam Link lists one twice."""
    listed = _each(descriptor, v4l2.VIDIOC_ENUM_FMT, v4l2.v4l2_fmtdesc, type=CAPTURE)
    return tuple(
        CaptureFormat(
            code=code_of(pixels),
            sizes=tuple(
                CaptureSize(width=width, height=height, rates_fps=_rates(descriptor, pixels, width, height))
                for width, height in _sizes(descriptor, pixels)
            ),
        )
        for pixels in dict.fromkeys(found.pixelformat for found in listed)
    )


def _sizes(descriptor: int, pixels: int) -> list[tuple[int, int]]:
    sizes = set()
    for size in _each(descriptor, v4l2.VIDIOC_ENUM_FRAMESIZES, v4l2.v4l2_frmsizeenum, pixel_format=pixels):
        if size.type == v4l2.V4L2_FRMSIZE_TYPE_DISCRETE:
            sizes.add((size.discrete.width, size.discrete.height))
        else:
            # The library misnames this structure's fields.
            narrowest, widest, _, lowest, highest, _ = struct.unpack("6I", bytes(size.stepwise))
            sizes |= {(w, h) for w, h in USUAL_SIZES if narrowest <= w <= widest and lowest <= h <= highest}
    if not sizes:
        with contextlib.suppress(OSError):
            now = current_format(descriptor).fmt.pix
            sizes.add((now.width, now.height))
    return sorted(sizes, reverse=True)


def _rates(descriptor: int, pixels: int, width: int, height: int) -> tuple[float, ...]:
    mode = {"pixel_format": pixels, "width": width, "height": height}
    intervals = itertools.chain.from_iterable(
        [found.discrete] if found.type == v4l2.V4L2_FRMIVAL_TYPE_DISCRETE else [found.stepwise.min, found.stepwise.max]
        for found in _each(descriptor, v4l2.VIDIOC_ENUM_FRAMEINTERVALS, v4l2.v4l2_frmivalenum, **mode)
    )
    return tuple(
        sorted({round(one.denominator / one.numerator, 2) for one in intervals if one.numerator}, reverse=True)
    )
