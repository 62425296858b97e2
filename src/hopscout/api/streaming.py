"""A search's events as server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from hopscout.api.failures import describe
from hopscout.events import ErrorEvent, Event


async def event_stream(events: AsyncGenerator[Event]) -> StreamingResponse:
    # Before the headers go out, so that a refusal still gets its own status.
    first = await anext(events)

    async def frames() -> AsyncGenerator[str]:
        async with aclosing(events):
            yield _frame(first.event, first)
            try:
                async for event in events:
                    yield _frame(event.event, event)
            except Exception as error:
                yield _frame("error", ErrorEvent(error=describe(error)[1]))

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(frames(), media_type="text/event-stream", headers=headers)


def _frame(name: str, event: BaseModel) -> str:
    data = event.model_dump_json()
    # JSON may hold these raw, and clients that split lines as Python does would cut the frame there.
    for separator in "\x85\u2028\u2029":
        data = data.replace(separator, f"\\u{ord(separator):04x}")
    return f"event: {name}\ndata: {data}\n\n"
