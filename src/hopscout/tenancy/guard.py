"""The decorator that puts an operation under its caller's role, into a fair queue, and into the accounts."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from contextlib import nullcontext
from typing import Any, TypeVar, cast

from hopscout.tenancy.identity import Role
from hopscout.tenancy.queues import Work

Method = TypeVar("Method", bound=Callable[..., Coroutine[Any, Any, Any]])


def operation(role: Role, work: Work | None = None) -> Callable[[Method], Method]:
    """For a method of an object that has a `visit`. The arguments `collection(s)` and `request` are recorded.

    Without `work`, a reader's operation queues as a lookup, and any other as a write. A search takes its slot itself.
    """
    work = work or (Work.LOOKUP if role is Role.READER else Work.WRITE)

    def guard(method: Method) -> Method:
        signature = inspect.signature(method)

        @functools.wraps(method)
        async def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
            arguments = signature.bind(self, *args, **kwargs).arguments
            async with (
                self.visit.operation(method.__name__, role, arguments) as record,
                nullcontext() if work is Work.SEARCH else self.visit.slot(work),
            ):
                return record.note(await method(self, *args, **kwargs))

        return cast(Method, guarded)

    return guard
