import json

from fastapi import APIRouter, Request
from starlette.responses import Response

from studio.core.documents import Documents
from studio.core.model import Model
from studio.core.transfer import export_setup, import_setup

FILE_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Imported(Model):
    documents: list[str]


def routes(documents: Documents) -> APIRouter:
    router = APIRouter(tags=["Set-up"])

    @router.get("/api/setup")
    async def export() -> Response:
        """The deck and every preference, without pairings or passwords."""
        download = {"content-disposition": 'attachment; filename="studio-setup.json"'}
        text = json.dumps(export_setup(documents), indent=1, ensure_ascii=False)
        return Response(text + "\n", headers=download, media_type="application/json")

    @router.put("/api/setup", openapi_extra={"x-max-bytes": 4 * 2**20, "requestBody": FILE_BODY})
    async def replace(request: Request) -> Imported:
        """Imports an exported file: all of it, or none."""
        return Imported(documents=await import_setup(documents, await request.body()))

    return router
