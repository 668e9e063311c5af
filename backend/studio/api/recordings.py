from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import FileResponse, Response

from studio.routines.sync.wizard import Wizard
from studio.routines.takes.model import Take
from studio.routines.takes.recordings import Recordings


class Jpeg(Response):
    media_type = "image/jpeg"


def routes(recordings: Recordings, wizard: Wizard) -> APIRouter:
    router = APIRouter(tags=["Recordings"])

    @router.get("/api/recordings")
    async def list_recordings(limit: Annotated[int, Query(ge=1, le=100_000)] = 200) -> list[Take]:
        """The takes whose files are still there, newest first."""
        return await recordings.listed(limit)

    @router.get("/api/recordings/{take}/thumbnail", response_class=Jpeg)
    async def recording_thumbnail(take: str) -> Response:
        return Jpeg(await recordings.thumbnail(take), headers={"cache-control": "private, max-age=86400"})

    @router.get("/api/recordings/{take}/video", response_class=FileResponse)
    async def finished_video(take: str, clean: bool = False) -> Response:
        """The finished MP4, or its clean cut."""
        path = await recordings.video(take, clean=clean)
        return FileResponse(path, media_type="video/mp4", headers={"cache-control": "no-cache"})

    @router.get("/api/sync/claps/{clap}/{frame}", response_class=Jpeg)
    async def clap_frame(clap: str, frame: int) -> Response:
        return Jpeg(wizard.frame(clap, frame), headers={"cache-control": "private, max-age=600"})

    return router
