"""Gives each request its caller's service, or refuses it before its body is read."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from hopscout.api import console
from hopscout.api.failures import reply_to
from hopscout.documents import Name
from hopscout.errors import HopscoutError, InvalidInput
from hopscout.service import Service
from hopscout.tenancy.gate import Gate
from hopscout.tenancy.identity import EndUser

# All but these and the console's files need a credential, so that a new route is closed until it is named here.
PUBLIC_PATHS = frozenset({"/healthz", "/readyz", "/openapi.json"})

_PRINCIPALS = TypeAdapter(list[Name])
_BEARER = HTTPBearer(auto_error=False, description="An API key or a JWT, if the service has a tenants file.")


class Admission:
    def __init__(self, app: ASGIApp, service: Service, gate: Gate) -> None:
        self._app = app
        self._service = service
        self._gate = gate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] not in PUBLIC_PATHS and not console.owns(scope["path"]):
            headers = Headers(scope=scope)
            scheme, credential = get_authorization_scheme_param(headers.get("authorization"))
            try:
                visit = await self._gate.admit(credential if scheme.lower() == "bearer" else None, _end_user(headers))
            except HopscoutError as error:
                return await reply_to(error, scope["path"])(scope, receive, send)
            scope["hopscout.service"] = self._service.during(visit)
        await self._app(scope, receive, send)


def service_of(request: Request) -> Service:
    service: Service = request.scope["hopscout.service"]
    return service


async def _callers_service(request: Request, documented: Annotated[object, Depends(_BEARER)]) -> Service:
    return service_of(request)


CallersService = Annotated[Service, Depends(_callers_service)]


def _end_user(headers: Headers) -> EndUser | None:
    name, listed = headers.get("x-hopscout-user"), headers.getlist("x-hopscout-principals")
    if name is None and not listed:
        return None
    try:
        principals = _PRINCIPALS.validate_json(",".join(listed).encode("latin-1")) if listed else None
    except ValidationError:
        raise InvalidInput('X-Hopscout-Principals must be one JSON list of names, such as ["group:hr"]') from None
    return EndUser(principals, name and unquote(name))
