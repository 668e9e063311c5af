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

    @classmethod
    def of(cls, error: Exception) -> "Problem":
        remedy: str | None = None
        if isinstance(error, StudioError):
            status, detail, remedy = error.status, error.message, error.remedy
        elif isinstance(error, RequestValidationError):
            status, detail = 422, f"{explain_fields(error.errors())}."
        elif isinstance(error, HTTPException):
            status, detail = error.status_code, f"{error.detail}."
        else:
            status, detail, remedy = 500, "studio hit a bug.", "See its log."
        return cls(title=HTTPStatus(status).phrase, status=status, detail=detail, remedy=remedy)


def refusal(error: Exception) -> Response:
    problem = Problem.of(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)


async def _answer(request: Request, error: Exception) -> Response:
    return refusal(error)


def answer_errors(api: FastAPI) -> None:
    for kind in (StudioError, RequestValidationError, HTTPException, Exception):
        api.add_exception_handler(kind, _answer)
