from fastapi import APIRouter
from pydantic import Field

from studio.api.access import PHONE, Who
from studio.core.errors import Forbidden, NotFound
from studio.core.model import Model
from studio.preflight.report import Report
from studio.preflight.runner import Preflight


class CheckOptions(Model):
    only: tuple[str, ...] = Field(default=(), max_length=100)
    """Prefixes of ids."""
    fix: bool = False
    strict: bool = False


def routes(preflight: Preflight) -> APIRouter:
    router = APIRouter(tags=["Check"])

    @router.post("/api/check", openapi_extra=PHONE)
    async def run_check(caller: Who, options: CheckOptions | None = None) -> Report:
        options = options or CheckOptions()
        if options.fix and not caller.desk:
            raise Forbidden("Fixes can only be applied all at once at the desk.")
        return await preflight.run(options.only, fix=options.fix, strict=options.strict)

    @router.get("/api/check", openapi_extra=PHONE)
    async def last_report() -> Report:
        if preflight.last is None:
            raise NotFound("No check has been run yet.")
        return preflight.last

    return router
