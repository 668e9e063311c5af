"""Every error leaves as an RFC 9457 problem document."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from studio.core.errors import StudioError
from studio.core.model import Model, explain_fields

MEDIA_TYPE = "application/problem+json"


class Problem(Model):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    remedy: str | None = None


def problem(status: int, detail: str, remedy: str | None = None) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, remedy=remedy)
    return Response(body.model_dump_json(), status, media_type=MEDIA_TYPE)


async def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, StudioError):
        return problem(error.status, error.message, error.remedy)
    if isinstance(error, RequestValidationError):
        return problem(422, f"{explain_fields(error.errors())}.")
    if isinstance(error, HTTPException):
        response = problem(error.status_code, f"{error.detail}.")
        response.headers.update(error.headers or {})
        return response
    return problem(500, "studio hit a bug.", "See its log.")


def answer_errors(api: FastAPI) -> None:
    for kind in (StudioError, RequestValidationError, HTTPException, Exception):
        api.add_exception_handler(kind, _answer)
