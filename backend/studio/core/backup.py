"""The whole set-up as one file. Documents that hold secrets are not `portable`, and are left out."""

import asyncio
import contextlib
import json
from typing import Any

from pydantic_core import from_json

from studio.core.documents import Damaged, Document, Documents, TooNew
from studio.core.errors import BadInput, CannotSave, StudioError
from studio.core.files import decode_text, write_atomically

FORMAT = "studio-backup"
VERSION = 1
UNCHANGED = "Nothing was changed."
UPGRADE = "Upgrade studio to import it. Nothing was changed."


def export_backup(documents: Documents) -> dict[str, Any]:
    packed = {name: one.pack(one.value) for name, one in documents.opened.items() if one.portable}
    return {"format": FORMAT, "version": VERSION, "documents": packed}


async def import_backup(documents: Documents, content: bytes) -> list[str]:
    """All or nothing. What was there before is kept as before-import.json, which can itself be imported."""
    incoming = _read(documents, content)
    before = {name: documents.opened[name].value for name in incoming}
    backup = json.dumps(export_backup(documents), indent=1).encode()
    try:
        await asyncio.to_thread(write_atomically, documents.folder / "before-import.json", backup)
    except OSError as error:
        raise CannotSave(f"Could not save a copy of the present set-up: {error.strerror}.", UNCHANGED) from None
    try:
        for name, value in incoming.items():
            await _replace(documents.opened[name], value)
    except StudioError:
        for name, value in before.items():
            with contextlib.suppress(StudioError):
                await _replace(documents.opened[name], value)
        raise
    return list(incoming)


async def _replace(document: Document[Any], value: Any) -> None:
    await document.update(lambda _: value)


def _read(documents: Documents, content: bytes) -> dict[str, Any]:
    try:
        backup = from_json(decode_text(content), allow_inf_nan=False)
    except ValueError as error:
        raise BadInput(f"That file is not JSON: {error}.", UNCHANGED) from None
    if not isinstance(backup, dict) or backup.get("format") != FORMAT or not isinstance(backup.get("documents"), dict):
        raise BadInput("That file is not a backup from studio.", UNCHANGED)
    if backup.get("version") != VERSION:
        raise BadInput(f"That file has format {backup.get('version')!r}, and this studio reads {VERSION}.", UPGRADE)
    values = {}
    for name, packed in backup["documents"].items():
        document = documents.opened.get(name)
        if document is None or not document.portable:
            raise BadInput(f"That file has a part, “{name[:60]}”, that this studio does not import.", UPGRADE)
        try:
            values[name] = document.unpack(packed)
        except TooNew as error:
            raise BadInput(f"The {name} in that file is from a newer studio: {error}.", UPGRADE) from None
        except Damaged as error:
            raise BadInput(f"The {name} in that file is damaged: {error}.", UNCHANGED) from None
    return values
