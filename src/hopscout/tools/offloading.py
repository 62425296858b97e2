"""Keeps a search's computing on long input off the event loop, which every search of a replica shares."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from hopscout.records import Chunk

Result = TypeVar("Result")

_LONG_QUESTION = 500  # characters
_LONG_PASSAGE = 5000  # more than the chunker makes, so its title is long or its layout was given

# One thread, since more would only take the interpreter's lock from the loop. Waiting work is dropped when cancelled.
_THREAD = ThreadPoolExecutor(1, thread_name_prefix="long-input")


async def compute(work: Callable[[], Result], question: str, passages: Iterable[Chunk] = ()) -> Result:
    """Runs `work` in a thread if its input is long. Other work runs in place, so that a turn's calls stay together."""
    if len(question) > _LONG_QUESTION or any(len(each.heading) + len(each.text) > _LONG_PASSAGE for each in passages):
        return await asyncio.wrap_future(_THREAD.submit(work))
    return work()
