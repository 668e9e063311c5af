"""One recording, from start to end: the MP4, the clean cut and the timeline."""

import asyncio
import contextlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from studio.core.errors import BadInput, CannotSave
from studio.core.jobs import Report
from studio.routines.finishing.drafts import Draft, all_or_none, free_names
from studio.routines.finishing.edit import Chapter, Edit, TakeMarker, chapter_file, chapters, without_retakes
from studio.routines.finishing.loudness import TARGET_LUFS, Loudness
from studio.routines.finishing.render import BITS_PER_CHANNEL, FITS_MP4, Render, Stage, Survey, survey
from studio.routines.finishing.timeline import can_name, timeline
from studio.routines.media.ffmpeg import Brake
from studio.routines.media.probe import Media, probe, shown

SPARE_BYTES = 16 * 2**20
WHOLE, CLEAN, TIMELINE = ".mp4", "-clean.mp4", ".kdenlive"


@dataclass(frozen=True)
class Order:
    source: Path
    markers: Sequence[TakeMarker] = ()
    target_lufs: float = TARGET_LUFS
    track: int | None = None
    """Counted from 1. Left out, the first that is not silent."""
    cut: bool = True
    folder: Path | None = None
    """Left out, the source's."""


@dataclass
class Outcome:
    length_s: float
    before: Loudness | None
    after: Loudness | None = None
    clean_length_s: float | None = None
    clean_loudness: Loudness | None = None
    chapters: Sequence[Chapter] = ()
    clean_chapters: Sequence[Chapter] = ()
    files: dict[str, Path] = field(default_factory=dict)
    """By their endings."""
    notes: list[str] = field(default_factory=list)


async def finish(order: Order, report: Report, brake: Brake) -> Outcome:
    media = await probe(order.source)
    if order.track and order.track > len(media.tracks):
        raise BadInput(f"{shown(order.source)} has no audio track {order.track}: it has {len(media.tracks)}.")
    folder = order.folder or order.source.parent
    try:
        with contextlib.ExitStack() as drafts:
            return await _finish(order, media, folder, lambda: drafts.enter_context(Draft(folder)), report, brake)
    except OSError as error:
        remedy = "Free some space or mend the folder, or name another with --into."
        raise CannotSave(f"Cannot write in {shown(folder)}: {error.strerror}.", remedy) from None


async def _finish(
    order: Order, media: Media, folder: Path, draft: Callable[[], Draft], report: Report, brake: Brake
) -> Outcome:
    picture = media.picture
    cutting = bool(picture and order.cut and any(marker.kind == "retake" for marker in order.markers))
    drafts = {WHOLE: draft()}
    await asyncio.to_thread(_require_space, media, folder, 2 if cutting else 1)

    tracks = [media.tracks[order.track - 1]] if order.track else media.tracks
    surveyed, copied = (0.05, 0.25) if cutting else (0.15, 1.0)
    found = await survey(media, tracks, brake, _stages(report, 0, surveyed, media.stated_s))
    if not found.length_s:
        raise BadInput(f"{shown(media.path)} ends before its first frame, so there is nothing to save.")
    whole = media.stated_s is not None and found.length_s > media.stated_s - 1
    length_s = max(found.length_s, media.stated_s or 0) if whole else found.length_s
    outcome = Outcome(round(length_s, 3), found.loudness, notes=_notes(media, found, whole))

    # Markers count from the first frame, and MLT from the start of the file, so the two are made one.
    first_frame_s = picture.start_s if picture and order.markers else 0
    outcome.chapters = chapters(order.markers, length_s - first_frame_s)
    stage = _stages(report, surveyed, copied, length_s)
    titles = chapter_file(outcome.chapters) if outcome.chapters else None
    render = Render(media, found.track, None, titles, drafts[WHOLE].path, brake, stage, first_frame_s)
    outcome.after = await render.make(found.loudness, order.target_lufs)

    edit = None
    if picture and order.markers:
        edit = without_retakes(order.markers, await _picture_length(drafts[WHOLE].path, length_s), picture.fps)
        if not edit.kept:
            outcome.notes.append("Every part of it is marked as a retake, so there is no clean cut.")
            edit = None
    if edit and cutting and edit.kept_frames < edit.frames:
        drafts[CLEAN] = draft()
        outcome.clean_chapters = chapters(edit.carry(order.markers), edit.length_s)
        titles = chapter_file(outcome.clean_chapters)
        stage = _stages(report, copied, 1, edit.length_s)
        render = Render(media, found.track, edit, titles, drafts[CLEAN].path, brake, stage)
        outcome.clean_loudness = await render.make(found.loudness, order.target_lufs)
        outcome.clean_length_s = round(edit.length_s, 3)
    for result in dict.fromkeys((outcome.after, outcome.clean_loudness)):
        if result and not result.silent and not result.meets(order.target_lufs):
            outcome.notes.append(
                f"The sound is too uneven to reach {order.target_lufs:g} LUFS with peaks under -1 dBTP: "
                f"it is at {result.lufs:g} LUFS and {result.peak_dbtp:g} dBTP."
            )
    if edit and can_name(order.source):
        drafts[TIMELINE] = draft()
    elif edit:
        outcome.notes.append("There is no timeline, because a Kdenlive project cannot hold this file's name.")

    for one in drafts.values():
        await asyncio.to_thread(one.flush)
    outcome.files = _publish(order, media, folder, drafts, edit)
    return outcome


async def _picture_length(mp4: Path, otherwise_s: float) -> float:
    """Matroska does not say how long each stream is, but the MP4 does."""
    picture = (await probe(mp4)).picture
    return (picture and picture.length_s) or otherwise_s


def _publish(order: Order, media: Media, folder: Path, drafts: dict[str, Draft], edit: Edit | None) -> dict[str, Path]:
    stem = order.source.stem + ("-finished" if order.source.suffix.lower() == WHOLE else "")
    names = free_names(folder, stem, list(drafts))
    while True:
        files = dict(zip(drafts, next(names), strict=True))
        if TIMELINE in drafts and edit and media.picture:
            project = timeline(files[WHOLE], media.picture, edit, order.markers, has_sound=bool(media.tracks))
            drafts[TIMELINE].path.write_bytes(project)
        with all_or_none() as published:
            for ending, path in files.items():
                try:
                    drafts[ending].publish(path)
                except FileExistsError:
                    if published:
                        raise
                    break  # Another program took the name this instant.
                published.append(path)
            else:
                return files


def _require_space(media: Media, folder: Path, copies: int) -> None:
    sound_bytes = (media.stated_s or 0) * BITS_PER_CHANNEL * 2 / 8 if media.tracks else 0
    picture_bytes = media.size_bytes if media.picture else 0
    needed, free = (picture_bytes + sound_bytes) * copies + SPARE_BYTES, shutil.disk_usage(folder).free
    if free < needed:
        message = f"Finishing needs about {needed / 1e6:,.0f} MB in {shown(folder)}, and {free / 1e6:,.0f} MB are free."
        raise CannotSave(message, "Free some space on that disk, or name another folder with --into.")


def _stages(report: Report, low: float, high: float, length_s: float | None) -> Stage:
    """Spreads the passes over a stretch of the progress bar, which never goes back when one is repeated."""
    shown_so_far = low

    def stage(name: str, start: float, end: float) -> Callable[[float], None]:
        def reached(at_s: float) -> None:
            nonlocal shown_so_far
            done = min(1.0, at_s / length_s) if length_s else 0
            shown_so_far = max(shown_so_far, low + (high - low) * (start + (end - start) * done))
            report(round(shown_so_far, 2), name)

        reached(0)
        return reached

    return stage


def _notes(media: Media, found: Survey, whole: bool) -> list[str]:
    notes = []
    if not whole:
        notes.append(f"The recording was cut short. The {found.length_s:.1f} s that could be read were saved.")
    if found.track is None:
        notes.append("It has no sound, so there was nothing to level.")
    elif found.loudness and found.loudness.silent:
        notes.append("Its sound is silent, or nearly, so the level was left as it is.")
    elif len(media.tracks) > 1:
        number = media.tracks.index(found.track) + 1
        notes.append(
            f"Audio track {number} of {len(media.tracks)} was levelled and comes first. The rest keep their level."
        )
    if media.picture and media.picture.codec not in FITS_MP4:
        notes.append(f"Its {media.picture.codec} video does not suit MP4, so it was encoded as H.264.")
    return notes
