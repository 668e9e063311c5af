"""The shelf, kept in the state as any editor changes it."""

import asyncio
import contextlib
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from studio.core.errors import BadInput, NotFound, StudioError
from studio.core.inotify import ATTRIBUTES, CAME_OR_WENT, WRITTEN, folder_watch
from studio.core.store import Slice
from studio.prompter.encoding import tidy
from studio.prompter.merge import Merged, merge
from studio.prompter.model import DiscardedScript, ScriptsState, ScriptSummary
from studio.prompter.script import Script
from studio.prompter.shelf import Shelf

T = TypeVar("T")
# Editors save by emptying the file or moving it away first.
SETTLE_S = 0.15
DISCARDED_SHOWN = 30


@dataclass(frozen=True)
class Opened:
    summary: ScriptSummary
    text: str
    script: Script


class Library:
    def __init__(self, shelf: Shelf, state: Slice[ScriptsState]) -> None:
        self.shelf = shelf
        self.state = state
        self.scanned = asyncio.Event()
        self._lock = asyncio.Lock()
        self._known: dict[str, tuple[object, ScriptSummary]] = {}
        self._saved_here: dict[str, str] = {}
        self._last: Opened | None = None

    def find(self, name: str) -> ScriptSummary:
        """By id, or else by title."""
        for summary in sorted(self.state.value.scripts, key=lambda summary: summary.id != name):
            if name in (summary.id, summary.title):
                return summary
        raise NotFound(f"There is no script “{name[:80]}”.", "`studio script list` shows them.")

    async def open(self, script_id: str) -> Opened:
        return await asyncio.to_thread(self._open, script_id)

    async def add(self, name: str, text: str) -> ScriptSummary:
        return self.find(await self._change(lambda: self.shelf.add(name, tidy(text))))

    async def save(self, script_id: str, base: str, text: str) -> Merged:
        """`base` is what the editor started from. What others have changed since is kept too."""

        def write() -> Merged:
            try:
                merged = merge(tidy(base), tidy(text), self.shelf.read(script_id))
            except NotFound:
                merged = Merged(tidy(text), clashed=False)
            self._rescue(script_id)
            self.shelf.write(script_id, merged.text)
            self._saved_here[script_id] = merged.text
            return merged

        return await self._change(write)

    async def delete(self, script_id: str) -> str:
        self._saved_here.pop(script_id, None)
        return await self._change(lambda: self.shelf.delete(script_id))

    async def restore(self, discarded_id: str) -> ScriptSummary:
        return self.find(await self._change(lambda: self.shelf.restore(discarded_id)))

    async def refresh(self) -> None:
        await self._change(lambda: None)

    async def keep(self) -> None:
        async with folder_watch() as watch:
            while True:
                watch.follow(await asyncio.to_thread(self._folders), CAME_OR_WENT | WRITTEN | ATTRIBUTES)
                await self.refresh()
                await watch.changed()
                await asyncio.sleep(SETTLE_S)

    def _folders(self) -> set[Path]:
        with contextlib.suppress(OSError):
            self.shelf.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.shelf.folder.mkdir(mode=0o700, exist_ok=True)
        return {self.shelf.folder} | {self.shelf.path(one).resolve().parent for one in self.shelf.ids()}

    async def _change(self, work: Callable[[], T]) -> T:
        async def change() -> T:
            async with self._lock:
                result = await asyncio.to_thread(work)
                self.state.set(await asyncio.to_thread(self._scan))
                self.scanned.set()
                return result

        # A write that has begun keeps the lock even if its caller gives up.
        return await asyncio.shield(change())

    def _open(self, script_id: str) -> Opened:
        from studio.prompter.parsing import parse

        text = self.shelf.read(script_id)
        last = self._last
        script = last.script if last and last.text == text else parse(text)
        summary = ScriptSummary(
            id=script_id,
            title=(script.title or script_id.replace("-", " "))[:120],
            revision=hashlib.sha256(text.encode()).hexdigest()[:16],
            words=len(script.words),
            sections=len(script.sections),
        )
        opened = self._last = Opened(summary, text, script)
        return opened

    def _scan(self) -> ScriptsState:
        known: dict[str, tuple[object, ScriptSummary]] = {}
        for script_id in self.shelf.ids():
            try:
                status = self.shelf.path(script_id).stat()
            except OSError:
                continue
            stamp = (status.st_ino, status.st_ctime_ns, status.st_size)
            seen, summary = self._known.get(script_id, (None, None))
            if summary is None or seen != stamp:
                try:
                    summary = self._open(script_id).summary
                    self._rescue(script_id)
                except StudioError as error:
                    summary = ScriptSummary(id=script_id, title=script_id, problem=str(error))
            known[script_id] = stamp, summary.but(modified=status.st_mtime)
        self._known = known
        discarded = (
            DiscardedScript.model_validate(
                {"id": one[0], "script": one[3], "reason": one[2], "when": int(one[1]) / 1e3}
            )
            for one in self.shelf.discarded()[:DISCARDED_SHOWN]
        )
        newest_first = sorted((summary for _, summary in known.values()), key=lambda summary: -summary.modified)
        return ScriptsState(scripts=tuple(newest_first), discarded=tuple(discarded))

    def _rescue(self, script_id: str) -> None:
        """An editor that opened the file earlier knows nothing of what the panel saved since, and writes over it."""
        if (saved := self._saved_here.get(script_id)) is None:
            return
        try:
            found = self.shelf.read(script_id)
        except (NotFound, BadInput):
            return
        if found != saved:
            if set(saved.split("\n")) - set(found.split("\n")) - {""}:
                self.shelf.keep_copy(script_id, saved)
            self._saved_here.pop(script_id, None)
