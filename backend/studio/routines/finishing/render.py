"""The passes of ffmpeg that make one MP4."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from studio.routines.finishing import graphs
from studio.routines.finishing.edit import Edit
from studio.routines.finishing.graphs import Level
from studio.routines.finishing.loudness import Loudness, Meter, correct_level, find_level
from studio.routines.media.ffmpeg import Argument, Brake, ffmpeg, reading
from studio.routines.media.probe import Media, Track

FITS_MP4 = ("h264", "hevc", "av1", "vp9", "mpeg4", "mpeg2video")
H264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-pix_fmt", "yuv420p")
EVEN_SIZE = "crop=trunc(iw/2)*2:trunc(ih/2)*2"
BITS_PER_CHANNEL = 128_000
"""High enough for the fast coder, and to keep small what AAC adds to the peaks."""
ENCODINGS = 4
Stage = Callable[[str, float, float], Callable[[float], None]]
"""Takes a pass's name and the shares of the work at which it starts and ends. Returns a listener for its time."""


@dataclass(frozen=True)
class Survey:
    length_s: float
    track: Track | None
    """The one with the speech."""
    loudness: Loudness | None


async def survey(media: Media, tracks: Sequence[Track], brake: Brake, stage: Stage) -> Survey:
    """Reads the file through, for its real length and for the first of the tracks that is not silent."""
    picture = ["-map", f"0:{media.picture.index}", "-c:v", "copy"] if media.picture else []
    surveys = []
    candidates: Sequence[Track | None] = tracks
    for track in candidates or [None]:
        meter, length_s = Meter(), 0.0
        show = stage("Measuring", 0, 1)

        def reached(at_s: float, show: Callable[[float], None] = show) -> None:
            nonlocal length_s
            length_s = max(length_s, at_s)
            show(at_s)

        sound = ["-filter_complex", f"{graphs.sound(track)},{meter.filter}"] if track else []
        outputs = (*sound, *picture, "-f", "null", "-")
        await ffmpeg(*reading(media.path), *outputs, brake=brake, on_time=reached, on_log=meter.hear)
        surveys.append(found := Survey(length_s, track, meter.reading() if track else None))
        if found.loudness and not found.loudness.silent:
            return found
    return surveys[0]


@dataclass(frozen=True)
class Render:
    media: Media
    speech: Track | None
    edit: Edit | None
    """Left out, the whole file, with its video copied if MP4 can hold it."""
    chapters: bytes | None
    """Left out, the file's own."""
    output: Path
    brake: Brake
    stage: Stage
    from_s: float = 0
    """The moment of the source at which the result begins."""

    async def make(self, before: Loudness | None, target_lufs: float) -> Loudness | None:
        """Returns the loudness of the file as written, which is measured and never assumed."""
        if before and self.edit:
            before = await self._measure(self.media.path, self._speech(), Meter(), "Measuring", 0, 0.1)
        if before is None or before.silent:
            await self._write(None)
            return before
        level = await find_level(before, target_lufs, self._trial)
        for attempts_left in reversed(range(ENCODINGS)):
            await self._write(level)
            after = await self._measure(self.output, "[0:a:0]anull", Meter(), "Checking the result", 0.85, 1)
            if after.meets(target_lufs) or not attempts_left:
                break
            level = await correct_level(level, before, after, target_lufs, self._trial)
        return after

    def _speech(self) -> str:
        assert self.speech
        return graphs.sound(self.speech, self.edit, self.media.picture)

    async def _trial(self, level: Level) -> float:
        chain = f"{self._speech()},{graphs.levelled(level, rough=True)}"
        return (await self._measure(self.media.path, chain, Meter(true_peak=False), "Finding the level", 0.1, 0.2)).lufs

    async def _measure(self, path: Path, chain: str, meter: Meter, name: str, start: float, end: float) -> Loudness:
        outputs = ("-filter_complex", f"{chain},{meter.filter}", "-vn", "-sn", "-f", "null", "-")
        await ffmpeg(
            *reading(path), *outputs, brake=self.brake, on_time=self.stage(name, start, end), on_log=meter.hear
        )
        return meter.reading()

    async def _write(self, level: Level | None) -> None:
        chains, streams = self._picture()
        others = [track for track in self.media.tracks if track != self.speech]
        for number, track in enumerate([self.speech, *others] if self.speech else []):
            gain = f",{graphs.levelled(level)}" if level and not number else ""
            if gain or self.edit or track.codec != "aac":
                chains.append(f"{graphs.sound(track, self.edit, self.media.picture)}{gain}[a{number}]")
                streams += ["-map", f"[a{number}]", f"-c:a:{number}", "aac", f"-aac_coder:a:{number}", "fast"]
                streams += [f"-b:a:{number}", str(BITS_PER_CHANNEL * max(1.5, track.channels))]
            else:
                streams += ["-map", f"0:{track.index}", f"-c:a:{number}", "copy"]
            streams += [f"-disposition:a:{number}", "0" if number else "default"]

        with tempfile.NamedTemporaryFile(prefix="studio-chapters-") as listed:
            inputs: list[Argument] = reading(self.media.path)
            if self.chapters:
                listed.write(self.chapters)
                listed.flush()
                inputs += ["-f", "ffmetadata", "-i", Path(listed.name), "-map_chapters", "1"]
            graph = ["-filter_complex", ";".join(chains)] if chains else []
            streams += ["-output_ts_offset", f"{-self.from_s:.6f}"] if self.from_s else []
            mp4 = ("-max_muxing_queue_size", "4096", "-movflags", "+faststart", "-f", "mp4", self.output)
            show = self.stage("Cutting out the retakes" if self.edit else "Writing the MP4", 0.2, 0.85)
            await ffmpeg(*inputs, *graph, *streams, *mp4, brake=self.brake, on_time=show)

    def _picture(self) -> tuple[list[str], list[str]]:
        picture = self.media.picture
        if picture is None:
            return [], []
        if self.edit:
            cut = f"{graphs.cut_picture(picture, self.edit)},{EVEN_SIZE}[v]"
            return [cut], ["-map", "[v]", "-r", str(self.edit.fps), *H264]
        if picture.codec not in FITS_MP4:
            return [f"[0:{picture.index}]{EVEN_SIZE}[v]"], ["-map", "[v]", *H264]
        # Apple's players take HEVC only under this tag.
        return [], ["-map", f"0:{picture.index}", "-c:v", "copy", *(["-tag:v", "hvc1"] * (picture.codec == "hevc"))]
