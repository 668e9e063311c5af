import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field

from studio.api.access import PHONE
from studio.core.model import Model
from studio.prompter.cues import Cues
from studio.prompter.encoding import MAX_FILE_BYTES, refuse_if_long
from studio.prompter.library import Library
from studio.prompter.model import ScriptSummary

TEXT = PHONE | {"x-max-bytes": 16 * 2**20}
FILE = PHONE | {
    "x-max-bytes": MAX_FILE_BYTES,
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}},
}


class NewScript(Model):
    name: str = Field(max_length=200)
    text: str = ""
    """Markdown."""


class ScriptEdit(Model):
    base: str
    """The text that the editor started from."""
    text: str


class ScriptText(ScriptSummary):
    text: str
    warnings: tuple[str, ...]
    clashed: bool = False
    """Somebody else changed the same line, and both versions are now in the text."""


class DeletedScript(Model):
    discarded: str


def routes(library: Library, cues: Cues) -> APIRouter:
    router = APIRouter(tags=["Scripts"])

    @router.post("/api/scripts", openapi_extra=TEXT)
    async def create_script(script: NewScript) -> ScriptSummary:
        return await library.add(script.name, script.text)

    @router.post("/api/scripts/import", openapi_extra=FILE)
    async def import_script_file(request: Request, name: Annotated[str, Query(max_length=300)] = "") -> ScriptSummary:
        """The body is the file. Its name is used only for the script's id and as a hint of its kind."""
        from studio.prompter.importers import import_script, script_name

        text = await asyncio.to_thread(import_script, name, await request.body())
        return await library.add(script_name(name, text), text)

    @router.post("/api/scripts/restore", openapi_extra=PHONE)
    async def restore_script(deleted: DeletedScript) -> ScriptSummary:
        """If its id has been taken since, it gets another."""
        return await library.restore(deleted.discarded)

    @router.get("/api/scripts/{id}", openapi_extra=PHONE)
    async def read_script(id: str) -> ScriptText:
        opened = await library.open(id)
        return ScriptText(**dict(opened.summary), text=opened.text, warnings=tuple(cues.problems(opened.script)))

    @router.put("/api/scripts/{id}", openapi_extra=TEXT)
    async def save_script(id: str, edit: ScriptEdit) -> ScriptText:
        """Merges the edit with what others have saved since `base`, and answers with the result."""
        merged = await library.save(id, refuse_if_long(edit.base), refuse_if_long(edit.text))
        return (await read_script(id)).but(clashed=merged.clashed)

    @router.delete("/api/scripts/{id}", openapi_extra=PHONE)
    async def delete_script(id: str) -> DeletedScript:
        return DeletedScript(discarded=await library.delete(id))

    return router
