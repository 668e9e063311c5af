"""What the user wants, saved as versioned JSON: `{"version": 1, "data": {...}}`."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from studio.core.errors import CannotSave, Conflict
from studio.core.files import decode_text, write_atomically
from studio.core.finding import Verdict, fail, ok, warn
from studio.core.model import Model, explain
from studio.core.store import Unwatch, Watchers

D = TypeVar("D", bound=Model)
Migration = Callable[[dict[str, Any]], dict[str, Any]]


class Damaged(Exception):
    pass


class TooNew(Exception):
    pass


class Document(Generic[D]):
    def __init__(self, path: Path, default: D, migrations: Sequence[Migration], *, portable: bool) -> None:
        self.path = path
        self.portable = portable
        self.version = len(migrations) + 1
        self.value = default
        self.problem: Verdict | None = None
        self._model = type(default)
        self._migrations = migrations
        self._last_good = path.with_suffix(".last-good.json")
        self._set_aside_as: Path | None = None
        self._lock = asyncio.Lock()
        self._watchers = Watchers()
        self._load()

    def watch(self, callback: Callable[[], object]) -> Unwatch:
        return self._watchers.add(callback)

    async def update(self, change: Callable[[D], D]) -> D:
        """Apply a change to the newest value. It is on disk before anyone sees it."""
        # A write that has begun finishes even if its caller gives up, so memory and disk agree.
        return await asyncio.shield(self._update(change))

    async def _update(self, change: Callable[[D], D]) -> D:
        async with self._lock:
            value = change(self.value)
            if value != self.value:
                if self.problem and self.problem.status == "fail":
                    raise Conflict(self.problem.message, self.problem.remedy)
                await asyncio.to_thread(self._write, value)
                self.value = value
                self._watchers.notify()
            return value

    def pack(self, value: D) -> dict[str, Any]:
        return {"version": self.version, "data": value.model_dump(mode="json")}

    def unpack(self, packed: Any) -> D:
        """Migrate and validate. Raises Damaged or TooNew."""
        version = packed.get("version") if isinstance(packed, dict) else None
        if type(version) is not int or version < 1:
            raise Damaged("it has no version")
        if version > self.version:
            raise TooNew(f"it has format {version}, and this studio reads up to {self.version}")
        try:
            data = packed["data"]
            for migrate in self._migrations[version - 1 :]:
                data = migrate(data)
            return self._model.model_validate(data)
        except ValidationError as error:
            raise Damaged(explain(error)) from None
        except (KeyError, TypeError) as error:
            raise Damaged(f"a part is missing or of the wrong kind: {error}") from None

    def _read(self, path: Path) -> tuple[D, int]:
        try:
            packed = json.loads(decode_text(path.read_bytes()))
        except (ValueError, RecursionError) as error:
            raise Damaged(f"it is not JSON: {error}") from None
        return self.unpack(packed), packed["version"]

    def _load(self) -> None:
        """Reads only: `studio check` must change nothing. Files are moved aside by the next save."""
        try:
            self.value, version = self._read(self.path)
            if version < self.version:
                self._set_aside_as = self.path.with_suffix(f".v{version}.json")
        except FileNotFoundError:
            pass
        except OSError as error:
            self.problem = fail(f"Cannot read {self.path}: {error.strerror}.", "Mend that, and restart studio.")
        except TooNew as error:
            message = f"{self.path} is from a newer studio ({error}), so it is left alone."
            self.problem = fail(message, "Upgrade studio, or move the file away and restart.")
        except Damaged as error:
            self._set_aside_as = self.path.with_suffix(f".damaged-{time.strftime('%Y%m%d-%H%M%S')}.json")
            try:
                self.value, used = self._read(self._last_good)[0], "The last good copy is in use."
            except (OSError, Damaged, TooNew):
                used = "There was no good copy, so it starts afresh."
            remedy = f"The next save keeps the damaged file as {self._set_aside_as.name}."
            self.problem = warn(f"{self.path} was found damaged ({error}). {used}", remedy)

    def _write(self, value: D) -> None:
        content = json.dumps(self.pack(value), indent=1).encode()
        try:
            if self._set_aside_as and self.path.exists():
                write_atomically(self._set_aside_as, self.path.read_bytes())
                if self.problem:
                    remedy = f"The damaged file is kept as {self._set_aside_as.name}. This warning ends with a restart."
                    self.problem = self.problem.but(remedy=remedy)
            self._set_aside_as = None
            write_atomically(self._last_good, content)
            write_atomically(self.path, content)
        except OSError as error:
            message = f"Could not save {self.path}: {error.strerror}."
            raise CannotSave(message, "Free some space or mend the folder, then try again.") from None


class Documents:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.opened: dict[str, Document[Any]] = {}

    def open(
        self, name: str, default: D, *, migrations: Sequence[Migration] = (), portable: bool = False
    ) -> Document[D]:
        """`migrations[0]` turns version 1 into 2, and so on. A `portable` document is part of an export."""
        document = Document(self.folder / f"{name}.json", default, migrations, portable=portable)
        self.opened[name] = document
        return document

    def judge(self) -> Verdict:
        problems = [document.problem for document in self.opened.values() if document.problem]
        if not problems:
            return ok("Saved data is in order.")
        worst = min(problems, key=lambda problem: problem.status != "fail")
        return worst.but(message=" ".join(problem.message for problem in problems))
