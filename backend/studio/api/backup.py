import json

from fastapi import APIRouter, Request
from starlette.responses import Response

from studio.core.backup import export_backup, import_backup
from studio.core.documents import Documents
from studio.core.model import Model

FILE_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Imported(Model):
    documents: list[str]


def routes(documents: Documents) -> APIRouter:
    router = APIRouter(tags=["Backup"])

    @router.get("/api/backup")
    async def export() -> Response:
        """The deck and every preference, without pairings or passwords."""
        download = {"content-disposition": 'attachment; filename="studio-backup.json"'}
        text = json.dumps(export_backup(documents), indent=1, ensure_ascii=False)
        return Response(text + "\n", headers=download, media_type="application/json")

    @router.put("/api/backup", openapi_extra={"x-max-bytes": 4 * 2**20, "requestBody": FILE_BODY})
    async def replace(request: Request) -> Imported:
        """Imports an exported file: all of it, or none."""
        return Imported(documents=await import_backup(documents, await request.body()))

    return router
