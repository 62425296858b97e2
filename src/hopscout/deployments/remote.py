"""Calls another stage through a Ray Serve handle, with timeouts, retries and batching."""

import asyncio
import contextvars
import inspect
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeVar, cast

from grpc import StatusCode
from grpc.aio import AioRpcError
from ray.exceptions import ObjectLostError, RayActorError
from ray.serve.exceptions import BackPressureError, RayServeException
from ray.serve.handle import DeploymentHandle

from hopscout.core import telemetry
from hopscout.core.deadline import call_deadline
from hopscout.deployments import metrics
from hopscout.deployments.served import PING, BatchedCall, CallContext, Raised, is_traced
from hopscout.errors import Overloaded, Unavailable
from hopscout.stores.batching import Batcher

Part = TypeVar("Part")

_RETRIES = 2
_BATCH_QUIET_ROUNDS = 8  # of the event loop: a turn's calls come from tasks that are nested about this deep
_GRACE_S = 2  # past the deadline, so that the stage which owns it can end the search in good order


class _ReplicaDied(Unavailable):
    pass


class Remote:
    """A connection to another stage. `client` gives it the type of a protocol that the stage implements.

    A retryable call fails after `timeout_s`. If the stage also ignores a ping, all such calls fail at once until it
    answers again. Every call may run `grace_s` past its deadline. With `batching`, a search's batchable calls share
    messages. Set `long_calls` if deadlines are too far off to reveal that a node has vanished. Name the `stage`
    if it may run inside another's deployment.
    """

    def __init__(
        self,
        handle: DeploymentHandle,
        timeout_s: float | None = None,
        grace_s: float = _GRACE_S,
        batching: bool = False,
        long_calls: bool = False,
        stage: str | None = None,
    ) -> None:
        self._name = stage or handle.deployment_name
        self._timed = handle.options(
            method_name="call", request_serialization="pickle", response_serialization="pickle"
        )
        # gRPC would wait for ever on a node that has vanished, so a call with no time limit goes to the actor.
        self._untimed = handle.options(method_name="call", _by_reference=True)
        self._streaming = handle.options(method_name="iterate", stream=True)
        self._timeout_s = timeout_s
        self._grace_s = grace_s
        self._batching = batching
        self._batcher = Batcher(self._send_batch, _BATCH_QUIET_ROUNDS)
        self._long_calls = long_calls
        self._probe: asyncio.Task[None] | None = None
        self._probe_began = 0.0
        self._down = False

    def client(self, protocol: Callable[..., Part]) -> Part:
        """Returns an object with the public methods of `protocol`, each of which calls the stage."""
        methods = inspect.getmembers(protocol, inspect.isfunction)
        return cast(Part, SimpleNamespace(**{name: self._stub(each) for name, each in methods if name[0] != "_"}))

    def _stub(self, method: Callable[..., Any]) -> Callable[..., Any]:
        is_retryable = hasattr(method, "retryable")
        send: Callable[[str, tuple[Any, ...]], Any]
        if not inspect.iscoroutinefunction(method):
            send = partial(self._stream, retries=_RETRIES if is_retryable else 0)
        elif self._batching and hasattr(method, "batchable"):
            send = self._join_batch
        else:
            send = self._read if is_retryable else self._call

        def stub(*args: Any, **kwargs: Any) -> Any:
            if kwargs:
                arguments = inspect.signature(method).bind(None, *args, **kwargs)
                arguments.apply_defaults()
                args = arguments.args[1:]
            return send(method.__name__, args)

        return stub

    async def _join_batch(self, method: str, args: tuple[Any, ...]) -> Any:
        return _unwrap(
            await self._batcher.submit((method, args), key=(telemetry.request_id.get(), call_deadline.get()))
        )

    async def _send_batch(self, calls: list[tuple[str, tuple[Any, ...]]]) -> list[Any]:
        batch = BatchedCall(calls)
        return list(await self._read(batch.name, (batch,)))

    async def _stream(self, method: str, args: tuple[Any, ...], retries: int) -> AsyncGenerator[Any]:
        """Yields the stage's items. It is retried only before the first, or the caller would see some twice."""
        call_context, begun = CallContext.current(method, args, self._grace_s, self._name), False
        for retries_left in reversed(range(retries + 1)):
            try:
                async with aclosing(self._iterate(call_context, args)) as items:
                    async for item in items:
                        begun = True
                        yield item
                return
            except _ReplicaDied:
                if begun or not retries_left:
                    raise
                metrics.count_retry(self._name)

    async def _read(self, method: str, args: tuple[Any, ...]) -> Any:
        """Sends a retryable call under the stage's timeout, and again if its replica dies."""
        if self._down:
            raise Unavailable(f"The {self._name} stage is not answering")
        slow = self._timeout_s and asyncio.get_running_loop().call_later(self._timeout_s / 2, self._start_probe)
        try:
            async with asyncio.timeout(self._timeout_s):
                for _ in range(_RETRIES):
                    try:
                        return await self._call(method, args, is_read=True)
                    except _ReplicaDied:
                        metrics.count_retry(self._name)
                return await self._call(method, args, is_read=True)
        except TimeoutError:
            # A stage that has answered a ping meanwhile is up, and only this read was slow.
            if self._probe is not None and time.monotonic() - self._probe_began >= (self._timeout_s or 0) / 4:
                self._down = True
            raise Unavailable(f"The {self._name} stage did not answer within {self._timeout_s:g} s") from None
        finally:
            if slow:
                slow.cancel()

    def _start_probe(self) -> None:
        if self._probe is None:
            self._probe_began = time.monotonic()
            self._probe = asyncio.create_task(self._ping_until_answered(), context=contextvars.Context())

    async def _ping_until_answered(self) -> None:
        try:
            while True:
                try:
                    await self._call(PING, ())
                    return
                except Unavailable:
                    await asyncio.sleep(1)
        finally:
            self._probe, self._down = None, False

    async def _call(self, method: str, args: tuple[Any, ...], is_read: bool = False) -> Any:
        with telemetry.span(f"{self._name}.{method}") if is_traced() else nullcontext(), self._translated():
            call_context = CallContext.current(method, args, self._grace_s, self._name)
            has_limit = (call_context.deadline is not None and not self._long_calls) or (
                is_read and self._timeout_s is not None
            )
            response = (self._timed if has_limit else self._untimed).remote(call_context, *args)
            try:
                async with asyncio.timeout(call_context.seconds_left()):
                    return _unwrap(await response)
            except (asyncio.CancelledError, TimeoutError):
                response.cancel()
                raise

    async def _iterate(self, call_context: CallContext, args: tuple[Any, ...]) -> AsyncGenerator[Any]:
        with self._translated():
            response = self._streaming.remote(replace(call_context, sent=time.time()), *args)
            try:
                while True:
                    async with asyncio.timeout(call_context.seconds_left()):
                        item = await anext(response, None)
                    if item is None:
                        return
                    yield _unwrap(item)
            except (asyncio.CancelledError, GeneratorExit, TimeoutError):
                response.cancel()
                raise

    @contextmanager
    def _translated(self) -> Iterator[None]:
        """Turns the errors of Ray and gRPC into ours."""
        try:
            yield
        except BackPressureError:
            metrics.count_refusal(self._name)
            raise Overloaded(f"The {self._name} stage's queue is full") from None
        except (RayActorError, RayServeException, ObjectLostError) as error:
            raise _ReplicaDied(f"The {self._name} stage is down ({type(error).__name__})") from None
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) is None or task.cancelling():
                raise
            raise _ReplicaDied(f"The {self._name} stage cannot be reached") from None  # the router ended the call
        except AioRpcError as error:
            if error.code() is not StatusCode.CANCELLED:  # as a replica that is shutting down answers
                raise
            raise _ReplicaDied(f"The {self._name} stage is shutting down") from None
        except TimeoutError:
            raise Unavailable(f"The {self._name} stage did not answer before the deadline") from None


def _unwrap(reply: Any) -> Any:
    if isinstance(reply, Raised):
        raise reply.error
    return reply
