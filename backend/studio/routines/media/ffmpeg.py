"""Runs ffmpeg and ffprobe out of the way: at low priority, stoppable, and never outliving studio."""

import asyncio
import contextlib
import os
import re
import shutil
import signal
import subprocess
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from studio.core.errors import BadInput, CannotSave, StudioError, Unavailable
from studio.core.store import Watchers

Argument = str | Path
"""A Path is a file that exists. ffmpeg gets it as a descriptor, so no name is read as an option or a protocol."""
# Playlists are left out: they would have ffmpeg open whatever they name.
CONTAINERS = "matroska,mov,flv,mpegts,mpeg,avi,nut,ogg,asf,mxf,wav,flac,mp3,aac"
SCOPE = ("systemd-run", "--user", "--scope", "--quiet", "--collect", "--property=CPUWeight=10", "--")
MODESTY = (("setpriv", "--pdeathsig", "KILL"), ("nice", "-n", "10"), ("ionice", "-t", "-c", "2", "-n", "7"))
LOG_LINES = 60
DISK_FULL = ("No space left on device", "Disk quota exceeded", "File too large")


class Brake:
    """While it is on, the ffmpeg that was given it stands still."""

    def __init__(self) -> None:
        self.on = False
        self.changes = Watchers()
        self._off = asyncio.Event()
        self._off.set()

    def set(self, on: bool) -> None:
        if on != self.on:
            self.on = on
            self._off.clear() if on else self._off.set()
            self.changes.notify()

    async def released(self) -> None:
        while self.on:
            await self._off.wait()


class FfmpegFailed(BadInput):
    def __init__(self, cause: str) -> None:
        super().__init__(f"ffmpeg failed: {cause}.")
        self.cause = cause


def reading(path: Path) -> list[Argument]:
    return ["-format_whitelist", CONTAINERS, "-i", path]


def on_the_clock(rate: int) -> str:
    """A filter. Silence fills a late start and any gap, so that after it a sample's number is its time."""
    return f"aresample={rate}:async=1:min_hard_comp=0.02:first_pts=0"


def require_ffmpeg() -> None:
    for program in ("ffmpeg", "ffprobe"):
        if not shutil.which(program):
            raise Unavailable(f"{program} is not installed.", "Install ffmpeg: on Debian, sudo apt install ffmpeg")


async def ffmpeg(
    *arguments: Argument,
    brake: Brake | None = None,
    on_time: Callable[[float], None] | None = None,
    on_log: Callable[[str], None] | None = None,
) -> bytes:
    """Returns what it wrote to stdout. `on_time` hears how many seconds of output there are so far."""

    def hear(line: str) -> None:
        if on_time and (reached := re.fullmatch(r"out_time_us=(\d+)", line)):
            on_time(int(reached[1]) / 1e6)
        elif on_log:
            on_log(line)

    quiet = ("-nostdin", "-hide_banner", "-nostats", "-loglevel", "level+info", "-progress", "pipe:2", "-y")
    return await _run("ffmpeg", (*quiet, *arguments), brake or Brake(), hear)


async def ffprobe(*arguments: Argument) -> bytes:
    return await _run("ffprobe", ("-loglevel", "level+error", *arguments), Brake(), lambda _: None)


@cache
def _launcher() -> tuple[str, ...]:
    """Each of these programs becomes the next, so the process that studio holds is ffmpeg itself."""
    words = tuple(word for command in MODESTY if shutil.which(command[0]) for word in command)
    # In a scope of its own, ffmpeg's memory does not count against the service's cap.
    if "INVOCATION_ID" in os.environ:
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            subprocess.run([*SCOPE, "true"], check=True, capture_output=True, timeout=5)
            return SCOPE + words
    return words


@contextlib.contextmanager
def _opened(arguments: Sequence[Argument]) -> Iterator[tuple[list[str], list[int]]]:
    descriptors: dict[Path, int] = {}
    try:
        for path in {argument for argument in arguments if isinstance(argument, Path)}:
            try:
                descriptors[path] = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            except OSError as error:
                raise FfmpegFailed(f"a file could not be opened ({error.strerror})") from None
        words = [word if isinstance(word, str) else f"/proc/self/fd/{descriptors[word]}" for word in arguments]
        yield words, list(descriptors.values())
    finally:
        for descriptor in descriptors.values():
            os.close(descriptor)


async def _run(program: str, arguments: Sequence[Argument], brake: Brake, hear: Callable[[str], None]) -> bytes:
    require_ffmpeg()
    launcher = await asyncio.to_thread(_launcher)
    await brake.released()
    with _opened(arguments) as (words, descriptors):
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *launcher, program, *words, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, pass_fds=descriptors
        )
    assert process.stdout and process.stderr

    def send(number: int) -> None:
        # Not `send_signal`: it may reap the child behind the back of asyncio's watcher.
        with contextlib.suppress(ProcessLookupError):
            if process.returncode is None:
                os.kill(process.pid, number)

    def follow_brake() -> None:
        send(signal.SIGSTOP if brake.on else signal.SIGCONT)

    unwatch = brake.changes.add(follow_brake)
    output = asyncio.create_task(process.stdout.read())
    try:
        follow_brake()
        errors = await _read_log(process.stderr, hear)
        code = await process.wait()
        # Some versions end with 0 after failing to write the index.
        if code == -signal.SIGXFSZ or any(sign in line for line in errors for sign in DISK_FULL):
            raise CannotSave("The disk is full, or cannot hold a file that large.", "Free some space and try again.")
        if code or any("Error writing trailer" in line or "Error closing file" in line for line in errors):
            raise _failure(program, code, errors)
        return await output
    finally:
        unwatch()
        send(signal.SIGKILL)
        await asyncio.wait([output])
        await process.communicate()


async def _read_log(stream: asyncio.StreamReader, hear: Callable[[str], None]) -> Sequence[str]:
    """The last errors. A damaged file can give millions."""
    errors: deque[str] = deque(maxlen=LOG_LINES)
    rest = b""
    while chunk := await stream.read(2**16):
        *lines, rest = (rest + chunk).split(b"\n")
        for line in (raw.decode(errors="replace").strip() for raw in lines):
            if said := re.match(r"(?:\[[^\]]*\] )*\[(?:error|fatal)\] (?:/proc/self/fd/\d+: )?(.+)", line):
                errors.append(said[1])
            hear(line)
    return errors


def _failure(program: str, code: int, errors: Sequence[str]) -> StudioError:
    if code < 0 or code == 255:
        return Unavailable(f"{program} was ended from outside.", "The computer may be short of memory. Try again.")
    causes = [line.rstrip(".") for line in dict.fromkeys(errors) if line != "Conversion failed!"]
    return FfmpegFailed("; ".join(causes[-2:])[:300] or f"it ended with code {code}")
