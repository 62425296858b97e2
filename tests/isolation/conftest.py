import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.isolation.audit import SEARCH_SETTINGS
from tests.isolation.system import scratch


@pytest.fixture(scope="module")
def run():
    """One event loop for a module, as its system's connections need."""
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture(scope="module", params=["embedded", "opensearch"])
def system(request, run):
    stack = AsyncExitStack()
    yield run(stack.enter_async_context(scratch(request.param == "opensearch", search=SEARCH_SETTINGS)))
    run(stack.aclose())
