"""Frames of a recording as JPEGs."""

import re
from dataclasses import dataclass

from studio.routines.media.ffmpeg import ffmpeg, reading
from studio.routines.media.probe import Media

JPEGS = ("-an", "-c:v", "mjpeg", "-pix_fmt", "yuvj420p", "-q:v", "5", "-f", "image2pipe", "-")
# Each frame is logged with its own time, and then renumbered so that no muxer drops or repeats it.
EVERY_FRAME = "showinfo,settb=1/25,setpts=N"


@dataclass(frozen=True)
class Still:
    at_s: float
    jpeg: bytes


class FrameTimes(list[float]):
    """Collects what EVERY_FRAME logs."""

    def hear(self, line: str) -> None:
        if found := re.match(r"\[Parsed_showinfo.* n: *\d+ pts: *-?\d+ pts_time:(\S+)", line):
            self.append(float(found[1]))


async def thumbnail(media: Media, at_s: float) -> bytes:
    """Empty if there is no frame that late."""
    return await ffmpeg("-ss", f"{at_s:.3f}", *reading(media.path), "-vf", "scale=480:-2", "-frames:v", "1", *JPEGS)


async def stills(media: Media, start_s: float, end_s: float) -> list[Still]:
    times = FrameTimes()
    graph = f"trim={max(0, start_s):.3f}:{end_s:.3f},scale=640:-2,{EVERY_FRAME}"
    joined = await ffmpeg(*reading(media.path), "-vf", graph, "-r", "25", *JPEGS, on_log=times.hear)
    jpegs = re.split(rb"(?<=\xff\xd9)(?=\xff\xd8)", joined)
    return [Still(at_s, jpeg) for at_s, jpeg in zip(times, jpegs, strict=False)]
