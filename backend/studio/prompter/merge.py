"""Joins two edits of one text. Where they disagree, both are kept."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

CLASH_NOTE = "[Changed in two places at once. The other version:]"


class Merged(NamedTuple):
    text: str
    clashed: bool


class _Edit(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]
    mine: bool


def _edits(base: Sequence[str], edited: Sequence[str], *, mine: bool) -> Iterator[_Edit]:
    for tag, start, end, first, last in SequenceMatcher(None, base, edited).get_opcodes():
        if tag == "replace" and end - start == last - first:
            pairs = zip(range(start, end), edited[first:last], strict=True)
            yield from (_Edit(at, at + 1, (line,), mine) for at, line in pairs if line != base[at])
        elif tag != "equal":
            yield _Edit(start, end, tuple(edited[first:last]), mine)


def _applied(base: Sequence[str], start: int, end: int, edits: Sequence[_Edit]) -> list[str]:
    lines: list[str] = []
    for edit in edits:
        lines += [*base[start : edit.start], *edit.lines]
        start = edit.end
    return [*lines, *base[start:end]]


def merge(base: str, mine: str, theirs: str) -> Merged:
    if theirs in (base, mine) or mine == base:
        return Merged(theirs if mine == base else mine, clashed=False)
    old = base.split("\n")
    edits = sorted([*_edits(old, mine.split("\n"), mine=True), *_edits(old, theirs.split("\n"), mine=False)])
    groups: list[list[_Edit]] = []
    reach = 0
    for edit in edits:
        if groups and (edit.start < reach or edit[:2] == groups[-1][-1][:2]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
        reach = max(reach, edit.end)
    lines: list[str] = []
    done, clashed = 0, False
    for group in groups:
        start, end = group[0].start, max(edit.end for edit in group)
        sides = [[edit for edit in group if edit.mine is side] for side in (True, False)]
        versions = [_applied(old, start, end, side) for side in sides if side]
        written = [version for version in versions if any(version)] or versions[:1]
        lines += [*old[done:start], *written[0]]
        if written[-1] != written[0]:
            # Two additions at one place do not contradict each other.
            lines += ["", CLASH_NOTE, *written[1]] if end > start else written[1]
            clashed |= end > start
        done = end
    return Merged("\n".join([*lines, *old[done:]]), clashed)
