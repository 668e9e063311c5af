"""The start of a recording as numbers, with picture and sound on one clock."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from studio.routines.media.ffmpeg import ffmpeg, on_the_clock, reading
from studio.routines.media.probe import Media, shown
from studio.routines.media.stills import EVERY_FRAME, FrameTimes
from studio.routines.sync.model import LOOKED_AT_S, NoPattern

Floats = npt.NDArray[np.floating]
RATE = 16_000
COLUMNS, ROWS = 48, 27


@dataclass(frozen=True)
class Frames:
    times_s: Floats
    cells: npt.NDArray[np.uint8]
    """The brightness of each cell of a coarse grid, a row for each frame."""


def require_both(media: Media) -> None:
    if media.picture is None or not media.tracks:
        raise NoPattern(f"{shown(media.path)} has no {'sound' if media.picture else 'picture'}, so nothing to compare.")


async def read_frames(media: Media) -> Frames:
    assert media.picture
    times = FrameTimes()
    graph = f"[0:{media.picture.index}]scale={COLUMNS}:{ROWS}:flags=area,format=gray,{EVERY_FRAME}"
    outputs = ("-filter_complex", graph, "-an", "-r", "25", "-f", "rawvideo", "-")
    raw = await ffmpeg("-t", str(LOOKED_AT_S), *reading(media.path), *outputs, on_log=times.hear)
    cells = np.frombuffer(raw, np.uint8).reshape(-1, COLUMNS * ROWS)[: len(times)]
    return Frames(np.array(times[: len(cells)]), cells)


async def read_sound(media: Media, track: int = 0) -> Floats:
    graph = f"[0:{media.tracks[track].index}]{on_the_clock(RATE)}"
    outputs = ("-filter_complex", graph, "-vn", "-ac", "1", "-f", "f32le", "-")
    raw = await ffmpeg("-t", str(LOOKED_AT_S), *reading(media.path), *outputs)
    return np.nan_to_num(np.frombuffer(raw, np.float32))
