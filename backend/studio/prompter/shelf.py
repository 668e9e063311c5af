"""Scripts as Markdown files in one folder. Every call blocks. The CLI uses it without the service."""

import contextlib
import itertools
import os
import re
import stat
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from studio.core.errors import BadInput, CannotSave, NotFound
from studio.core.files import write_atomically
from studio.prompter.encoding import MAX_CHARACTERS, decode, refuse_if_long

DISCARDED = re.compile(r"(\d{13})-(deleted|overwritten)-([^/\0]+)")


def _is_id(name: str) -> bool:
    return bool(re.fullmatch(r"[^./\0\ud800-\udfff][^/\0\ud800-\udfff]*", name)) and len(name.encode()) <= 220


def _read(path: Path) -> str:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise FileNotFoundError
        with path.open("rb") as file:
            content = file.read(MAX_CHARACTERS * 4 + 8)
            if file.read(1):
                refuse_if_long(content.decode("latin-1"))
    except FileNotFoundError:
        raise NotFound(f"There is no script “{path.stem}”.", "`studio script list` shows them.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {path.name}: {error.strerror}.") from None
    return refuse_if_long(decode(content))


@contextlib.contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotSave(
            f"Could not save the script: {error.strerror}.", "Free some space or mend the folder."
        ) from None


class Shelf:
    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / "scripts"
        self._bin = self.folder / ".discarded"

    def path(self, script_id: str) -> Path:
        if not _is_id(script_id):
            raise NotFound(f"There is no script {script_id[:80]!a}.")
        return self.folder / f"{script_id}.md"

    def ids(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.md") if _is_id(path.stem) and path.is_file())

    def read(self, script_id: str) -> str:
        return _read(self.path(script_id))

    def write(self, script_id: str, text: str) -> None:
        with _saving():
            # A script may be a link into the user's own notes.
            write_atomically(self.path(script_id).resolve(), refuse_if_long(text).encode())

    def add(self, name: str, text: str) -> str:
        """Under an id made from the name, and never over another script."""
        content = refuse_if_long(text).encode()
        base = "-".join(re.findall(r"[^\W_]+", name))[:48].strip("-") or "script"
        with _saving():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self.folder, prefix=".") as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
                return self._link(Path(draft.name), base)

    def delete(self, script_id: str) -> str:
        path = self.path(script_id)
        if not path.is_file():
            raise NotFound(f"There is no script “{script_id}”.")
        with _saving():
            return path.rename(self._place_in_bin("deleted", script_id)).stem

    def keep_copy(self, script_id: str, text: str) -> None:
        with _saving():
            write_atomically(self._place_in_bin("overwritten", script_id), text.encode())

    def discarded(self) -> list[re.Match[str]]:
        """Newest first: the time in milliseconds, the reason and the script's id."""
        names = sorted((path.stem for path in self._bin.glob("*.md") if _is_id(path.stem[14:])), reverse=True)
        return [found for name in names if (found := DISCARDED.fullmatch(name))]

    def restore(self, discarded_id: str) -> str:
        found = next((found for found in self.discarded() if found[0] == discarded_id), None)
        if found is None:
            raise NotFound("That script is no longer among the deleted ones.")
        path = self._bin / f"{discarded_id}.md"
        with _saving():
            script_id = self._link(path, found[3])
            path.unlink()
        return script_id

    def _place_in_bin(self, reason: str, script_id: str) -> Path:
        self._bin.mkdir(mode=0o700, exist_ok=True)
        places = (self._bin / f"{ms:013}-{reason}-{script_id}.md" for ms in itertools.count(time.time_ns() // 10**6))
        return next(place for place in places if not os.path.lexists(place))

    def _link(self, file: Path, base: str) -> str:
        """Unlike a rename, a link fails if the name is taken, even by another process at that moment."""
        number = 1
        while True:
            script_id = base if number == 1 else f"{base}-{number}"
            try:
                os.link(file, self.path(script_id), follow_symlinks=False)
            except FileExistsError:
                number += 1
            else:
                return script_id
