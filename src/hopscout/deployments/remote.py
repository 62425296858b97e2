"""Both ends of a call between stages. To the core, a Remote is just another object with the protocol."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

from ray.exceptions import RayActorError
from ray.serve.exceptions import BackPressureError, RayServeException
from ray.serve.handle import DeploymentHandle

from hopscout.errors import HopscoutError, Overloaded, Unavailable


class Served:
    """Offers the methods of `targets`. Our own errors travel as values, so Serve logs no traceback for them."""

    def __init__(self, *targets: object) -> None:
        self._targets = targets

    async def call(self, method: str, *args: Any) -> Any:
        try:
            return await self._find(method)(*args)
        except HopscoutError as error:
            return _Raised(error)

    async def iterate(self, method: str, *args: Any) -> AsyncGenerator[Any]:
        try:
            async with aclosing(self._find(method)(*args)) as items:
                async for item in items:
                    yield item
        except HopscoutError as error:
            yield _Raised(error)

    def _find(self, method: str) -> Any:
        return next(getattr(target, method) for target in self._targets if hasattr(target, method))


class _Raised:
    def __init__(self, error: HopscoutError) -> None:
        self.error = error


class Remote:
    def __init__(self, handle: DeploymentHandle) -> None:
        self._name = handle.deployment_name
        self._call = handle.options(method_name="call")
        self._iterate = handle.options(method_name="iterate", stream=True)

    def __getattr__(self, method: str) -> Callable[..., Awaitable[Any]]:
        async def call(*args: Any) -> Any:
            with self._translated():
                response = self._call.remote(method, *args)
                try:
                    return _unwrap(await response)
                except asyncio.CancelledError:
                    response.cancel()
                    raise

        return call

    async def stream(self, *args: Any) -> AsyncGenerator[Any]:
        with self._translated():
            response = self._iterate.remote("stream", *args)
            try:
                async for item in response:
                    yield _unwrap(item)
            except (asyncio.CancelledError, GeneratorExit):
                response.cancel()
                raise

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except BackPressureError:
            raise Overloaded(f"The {self._name} stage's queue is full") from None
        except (RayActorError, RayServeException) as error:
            raise Unavailable(f"The {self._name} stage is down ({type(error).__name__})") from error


def _unwrap(reply: Any) -> Any:
    if isinstance(reply, _Raised):
        raise reply.error
    return reply
