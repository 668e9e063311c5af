"""A brief look through a camera that no other program has. Everything here blocks."""

import contextlib
import ctypes
import mmap
import os
import re
import select
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import v4l2

from studio.core import inotify
from studio.core.errors import Conflict, Unavailable
from studio.devices.camera import node
from studio.devices.camera.model import Camera, CaptureFormat, CaptureSize
from studio.devices.camera.quirks import quirks

READABLE = ("YUYV", "NV12", "YU12", "UYVY", "MJPG", "JPEG", "GREY")
GOOD_WIDTH = 640
SLOWEST_GOOD_FPS = 10
FIRST_FRAME_S = 3
BUFFERS = 3
DAMAGED = 0x40


class NoFrames(Unavailable):
    pass


class GaveWay(Conflict):
    pass


@dataclass(frozen=True)
class Frame:
    code: str
    width: int
    height: int
    stride: int
    data: bytes


def working_formats(camera: Camera, kernel: str | None = None) -> tuple[CaptureFormat, ...]:
    fixed_in = quirks(camera.usb_id).first_format_only_before
    version = tuple(map(int, re.findall(r"\d+", kernel or os.uname().release)[:2]))
    return camera.formats[:1] if fixed_in and version < fixed_in else camera.formats


def choose_mode(camera: Camera, kernel: str | None = None) -> tuple[str, CaptureSize]:
    """A small and quick one, of the shape that a call would use."""

    def cost(mode: tuple[str, CaptureSize]) -> tuple[bool, bool, int, int]:
        code, size = mode
        slow = bool(size.rates_fps) and size.rates_fps[0] < SLOWEST_GOOD_FPS
        return slow, size.width * 9 != size.height * 16, abs(size.width - GOOD_WIDTH), READABLE.index(code)

    modes = [(one.code, size) for one in working_formats(camera, kernel) if one.code in READABLE for size in one.sizes]
    if not modes:
        raise Unavailable(f"“{camera.name}” offers no format that studio can read.", "Look at its picture in OBS.")
    return min(modes, key=cost)


def stream(camera: Camera, interval_s: float, stop: threading.Event, deliver: Callable[[Frame], object]) -> None:
    """Until told to stop, or until any other program opens the camera, which then gets it."""
    code, size = choose_mode(camera)
    with (
        node.using(camera.node, camera.name, os.O_RDWR) as descriptor,
        node.shared(camera.node, descriptor),
        contextlib.closing(inotify.Inotify()) as visitors,
    ):
        visitors.watch(camera.node, inotify.OPENED)
        with _in_mode(descriptor, code, size) as pixels, _streaming(descriptor) as buffers:
            last_s, due_s = time.monotonic(), 0.0
            while not stop.is_set():
                ready = select.select([descriptor, visitors.fileno()], [], [], 0.05)[0]
                if visitors.fileno() in ready:
                    raise GaveWay(f"Another program opened “{camera.name}”, so studio let go of it.")
                now_s = time.monotonic()
                if ready and (buffer := _dequeue(descriptor)):
                    if buffer.bytesused and not buffer.flags & DAMAGED:
                        last_s = now_s
                        if now_s >= due_s:
                            due_s = now_s + interval_s
                            deliver(_frame(pixels, buffers[buffer.index][: buffer.bytesused]))
                    node.ask(descriptor, v4l2.VIDIOC_QBUF, buffer)
                if now_s - last_s > FIRST_FRAME_S:
                    raise NoFrames(f"“{camera.name}” sends no frames.")


def _frame(pixels: Any, data: bytes) -> Frame:
    return Frame(node.code_of(pixels.pixelformat), pixels.width, pixels.height, pixels.bytesperline, data)


def _buffer(index: int = 0) -> Any:
    return v4l2.v4l2_buffer(index=index, type=node.CAPTURE, memory=v4l2.V4L2_MEMORY_MMAP)


def _dequeue(descriptor: int) -> Any:
    with contextlib.suppress(BlockingIOError):
        return node.ask(descriptor, v4l2.VIDIOC_DQBUF, _buffer())
    return None


@contextlib.contextmanager
def _in_mode(descriptor: int, code: str, size: CaptureSize) -> Iterator[Any]:
    """A mode outlives its user, and OBS by default takes what it finds, so the old one is put back."""
    before, rate = node.current_format(descriptor), v4l2.v4l2_streamparm(type=node.CAPTURE)
    with contextlib.suppress(OSError):
        node.ask(descriptor, v4l2.VIDIOC_G_PARM, rate)
    wanted = v4l2.v4l2_format(type=node.CAPTURE)
    wanted.fmt.pix.width, wanted.fmt.pix.height, wanted.fmt.pix.pixelformat = size.width, size.height, node.fourcc(code)
    granted = node.ask(descriptor, v4l2.VIDIOC_S_FMT, wanted)
    try:
        yield granted.fmt.pix
    finally:
        with contextlib.suppress(OSError):
            node.ask(descriptor, v4l2.VIDIOC_S_FMT, before)
            node.ask(descriptor, v4l2.VIDIOC_S_PARM, rate)


@contextlib.contextmanager
def _streaming(descriptor: int) -> Iterator[list[mmap.mmap]]:
    def request(count: int) -> int:
        asked = v4l2.v4l2_requestbuffers(count=count, type=node.CAPTURE, memory=v4l2.V4L2_MEMORY_MMAP)
        return int(node.ask(descriptor, v4l2.VIDIOC_REQBUFS, asked).count)

    buffers = []
    try:
        for index in range(request(BUFFERS)):
            buffer = node.ask(descriptor, v4l2.VIDIOC_QUERYBUF, _buffer(index))
            buffers.append(mmap.mmap(descriptor, buffer.length, prot=mmap.PROT_READ, offset=buffer.m.offset))
            node.ask(descriptor, v4l2.VIDIOC_QBUF, buffer)
        node.ask(descriptor, v4l2.VIDIOC_STREAMON, ctypes.c_int(node.CAPTURE))
        yield buffers
    finally:
        for mapped in buffers:
            mapped.close()
        with contextlib.suppress(OSError):
            node.ask(descriptor, v4l2.VIDIOC_STREAMOFF, ctypes.c_int(node.CAPTURE))
            request(0)
