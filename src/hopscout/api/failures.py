"""Every failure becomes `{error: {code, message}}` here, and nowhere else."""

import logging
import re
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hopscout.api.openai import errors as openai
from hopscout.errors import BodyTooLarge, HopscoutError, InvalidInput, explain_problems
from hopscout.events import ErrorDetail
from hopscout.text import encodable

logger = logging.getLogger(__name__)

_UPLOAD = re.compile(r"POST /v1/collections/[^/]+/files")  # spooled to disk, under limits of its own


def describe(error: Exception) -> tuple[int, ErrorDetail]:
    if isinstance(error, RequestValidationError):
        error = InvalidInput(_explain_request(error))
    if isinstance(error, HopscoutError):
        return error.status, ErrorDetail(code=error.code, message=encodable(str(error)))
    if isinstance(error, HTTPException):
        return error.status_code, ErrorDetail(code=HTTPStatus(error.status_code).name.lower(), message=error.detail)
    logger.error("A request failed", exc_info=error)
    return 500, ErrorDetail(code=HopscoutError.code, message="Internal error; the service's log has the cause")


def reply_to(error: Exception, path: str = "") -> JSONResponse:
    status, detail = describe(error)
    if path.startswith(openai.PREFIX):
        detail = openai.as_openai_error(error, status, detail)
    headers = getattr(error, "headers", None)
    if status in (429, 503):
        headers = {"Retry-After": str(getattr(error, "retry_after_s", 1))}
    elif status == 401:
        headers = {"WWW-Authenticate": "Bearer"}
    return JSONResponse({"error": detail.model_dump()}, status, headers)


def handle_failures(app: FastAPI) -> None:
    async def handler(request: Request, error: Exception) -> JSONResponse:
        return reply_to(error, request.scope["path"])

    for kind in (HopscoutError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, handler)


def _explain_request(error: RequestValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return f"The body is not JSON: {first['ctx']['error']} at character {first['loc'][-1]}"
    if isinstance(error.body, bytes):
        return "Send the body as JSON, with the header Content-Type: application/json"
    return explain_problems({**problem, "loc": problem["loc"][1:] or problem["loc"]} for problem in error.errors())


class BodyLimit:
    """Counts the bytes as they arrive, since a chunked body declares no length."""

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app = app
        self._limit = limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _UPLOAD.fullmatch(f"{scope['method']} {scope['path']}"):
            return await self._app(scope, receive, send)
        declared = dict(scope["headers"]).get(b"content-length", b"")
        too_large = declared.isdigit() and int(declared) > self._limit
        messages: list[Message] = []
        size = 0
        while not too_large and (not messages or messages[-1].get("more_body")):
            messages.append(await receive())
            size += len(messages[-1].get("body", b""))
            too_large = size > self._limit
        if too_large:
            error = BodyTooLarge(f"The request body is too large; limits.body_bytes is {self._limit:,}")
            return await reply_to(error, scope["path"])(scope, receive, send)

        async def replay() -> Message:
            return messages.pop(0) if messages else await receive()

        await self._app(scope, replay, send)
