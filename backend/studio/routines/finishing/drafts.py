"""Files that appear whole or not at all, and never in the place of another."""

import contextlib
import errno
import itertools
import os
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

NAME_BYTES = 220
"""Leaves room, within the usual limit of 255, for a number and an ending."""


class Draft:
    """Has no name until it is published, where the file system allows, so that not even a crash leaves it behind."""

    def __init__(self, folder: Path) -> None:
        self._named: Path | None = None
        try:
            self._descriptor = os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
        except OSError as error:
            if error.errno not in (errno.EOPNOTSUPP, errno.EISDIR):
                raise
            self._named = folder / f".studio-{secrets.token_hex(4)}.partial"
            self._descriptor = os.open(self._named, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o666)
        self.path = Path(f"/proc/self/fd/{self._descriptor}")

    def __enter__(self) -> "Draft":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
        if self._named:
            self._named.unlink(missing_ok=True)

    def flush(self) -> None:
        os.fsync(self._descriptor)

    def publish(self, path: Path) -> None:
        """Raises FileExistsError if the name is taken."""
        if self._named:
            # FAT and exFAT have no links. Creating the name first makes it ours to replace.
            path.touch(exist_ok=False)
            self._named.replace(path)
        else:
            # Python follows the link only when it is given a directory descriptor, which an absolute path ignores.
            os.link(self.path, path, src_dir_fd=self._descriptor)


def free_names(folder: Path, stem: str, endings: Sequence[str]) -> Iterator[list[Path]]:
    """Sets of names that share a stem, and of which none is taken."""
    while len(os.fsencode(stem)) > NAME_BYTES:
        stem = stem[:-1]
    for number in itertools.count(1):
        paths = [folder / f"{stem}{f'-{number}' if number > 1 else ''}{ending}" for ending in endings]
        if not any(map(os.path.lexists, paths)):
            yield paths


@contextlib.contextmanager
def all_or_none() -> Iterator[list[Path]]:
    """Removes the files that were put on the list, if the block fails."""
    published: list[Path] = []
    try:
        yield published
    except BaseException:
        for path in published:
            path.unlink(missing_ok=True)
        raise
