"""The decorator that puts an operation under its caller's role, and into the accounts."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, cast

from hopscout.tenancy.identity import Role

Method = TypeVar("Method", bound=Callable[..., Coroutine[Any, Any, Any]])


def operation(role: Role) -> Callable[[Method], Method]:
    """For a method of an object that has a `visit`. The arguments `collection(s)` and `request` are recorded."""

    def guard(method: Method) -> Method:
        signature = inspect.signature(method)

        @functools.wraps(method)
        async def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
            arguments = signature.bind(self, *args, **kwargs).arguments
            async with self.visit.operation(method.__name__, role, arguments) as record:
                return record.note(await method(self, *args, **kwargs))

        return cast(Method, guarded)

    return guard
