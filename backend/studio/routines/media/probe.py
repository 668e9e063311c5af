"""What a file holds."""

import asyncio
import json
import os
import stat
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from studio.core.errors import BadInput, NotFound
from studio.routines.media.ffmpeg import FfmpegFailed, ffmpeg, ffprobe, reading

MAX_FPS = 240


@dataclass(frozen=True)
class Picture:
    index: int
    codec: str
    width: int
    height: int
    fps: Fraction
    start_s: float
    """When its first frame comes, after the start of the file."""
    length_s: float | None


@dataclass(frozen=True)
class Track:
    index: int
    codec: str
    channels: int


@dataclass(frozen=True)
class Media:
    path: Path
    size_bytes: int
    stated_s: float | None
    """The length that the file claims. After a crash it claims none, or too much."""
    picture: Picture | None
    tracks: tuple[Track, ...]


def shown(path: Path | str) -> str:
    """A name as text, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")


def size_of(path: Path) -> int:
    """Raises unless it is a plain file that can be read."""
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise BadInput(f"{shown(path)} is {'a folder' if path.is_dir() else 'not a plain file'}.", "Name a video.")
        path.open("rb").close()
    except (FileNotFoundError, ValueError):
        raise NotFound(f"There is no file {shown(path)}.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {shown(path)}: {error.strerror}.") from None
    if not found.st_size:
        raise BadInput(f"{shown(path)} is empty.")
    return found.st_size


async def probe(path: Path) -> Media:
    size_bytes = await asyncio.to_thread(size_of, path)
    try:
        answer = await ffprobe("-show_format", "-show_streams", "-of", "json", *reading(path))
    except FfmpegFailed as failure:
        if "moov atom" in failure.cause:
            remedy = "An MP4 does not survive a crash. Have OBS record MKV, under Settings > Output."
            raise BadInput(f"{shown(path)} was cut short before its index was written.", remedy) from None
        raise BadInput(f"{shown(path)} is not a recording, or is too damaged to read.") from None
    found = json.loads(answer.decode(errors="replace"))
    begins_s = float(found["format"].get("start_time", 0))
    streams = [stream for stream in found["streams"] if not stream.get("disposition", {}).get("attached_pic")]
    pictures = [_picture(one, begins_s) for one in streams if one.get("codec_type") == "video" and one.get("width")]
    tracks = [Track(one["index"], one.get("codec_name", ""), one["channels"]) for one in streams if one.get("channels")]
    if not pictures and not tracks:
        raise BadInput(f"{shown(path)} has neither picture nor sound.")
    stated_s = float(found["format"].get("duration", 0)) or None
    return Media(path, size_bytes, stated_s, pictures[0] if pictures else None, tuple(tracks))


async def length_of(media: Media) -> float:
    """Reads the whole file if it does not say."""
    if media.stated_s:
        return media.stated_s
    times = [0.0]
    stream = (media.picture or media.tracks[0]).index
    await ffmpeg(*reading(media.path), "-map", f"0:{stream}", "-c", "copy", "-f", "null", "-", on_time=times.append)
    return max(times)


def _picture(stream: dict[str, Any], begins_s: float) -> Picture:
    rates = (stream.get(name, "0/0").split("/") for name in ("r_frame_rate", "avg_frame_rate"))
    known = (Fraction(int(frames), int(seconds)) for frames, seconds in rates if int(seconds))
    fps = next((rate for rate in known if 0 < rate <= MAX_FPS), Fraction(30))
    start_s = max(0.0, float(stream.get("start_time", begins_s)) - begins_s)
    codec, length_s = stream.get("codec_name", ""), float(stream.get("duration", 0)) or None
    return Picture(stream["index"], codec, stream["width"], stream["height"], fps, start_s, length_s)
