"""The ASGI application. It knows a service, and nothing of where that runs."""

import asyncio
from importlib.metadata import version

from fastapi import FastAPI

from hopscout.api.bodies import Health
from hopscout.api.failures import BodyLimit, handle_failures
from hopscout.api.routes import router
from hopscout.api.tracking import OnRequest, Tracking
from hopscout.errors import Unavailable
from hopscout.service import Service

_READY_WITHIN_S = 5


def create_app(service: Service, on_request: OnRequest = lambda handler, status: None) -> FastAPI:
    # No /docs: that page loads its scripts from another host.
    app = FastAPI(title="Hopscout", version=version("hopscout"), docs_url=None, redoc_url=None)
    app.state.service = service
    app.include_router(router)
    app.add_middleware(BodyLimit, limit=service.settings.limits.body_bytes)
    app.add_middleware(Tracking, on_request=on_request)
    handle_failures(app)

    @app.get("/healthz")
    async def alive() -> Health:
        return Health()

    @app.get("/readyz")
    async def ready() -> Health:
        """Fails while the text store does not answer: no request can succeed without it."""
        try:
            async with asyncio.timeout(_READY_WITHIN_S):
                await service.text.generations(service.caller.tenant, ["any"])
        except TimeoutError:
            raise Unavailable("The text store did not answer in time") from None
        return Health()

    return app
