"""The service's operations over HTTP, with its errors raised as they would be in process."""

import json
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx
from httpx_sse import EventSource
from pydantic import BaseModel, TypeAdapter

from hopscout.documents import (
    Collection,
    Document,
    DocumentInput,
    DocumentPage,
    DocumentPatch,
    Outcome,
    Reindexed,
    check_id_spelling,
)
from hopscout.errors import BodyTooLarge, DocumentNotFound, InvalidInput, Unavailable, error_from_code
from hopscout.events import ErrorEvent, Event, ResultEvent
from hopscout.requests import GrepRequest, SearchRequest, check_collection_name
from hopscout.results import Check, GrepResult, SearchResult
from hopscout.settings.values import is_loopback
from hopscout.text import encodable

_EVENT: TypeAdapter[Event | ErrorEvent] = TypeAdapter(Event | ErrorEvent)
_CHARACTERS_A_REQUEST = 4_000_000
_CONNECT_TIMEOUT_S = 10


class HttpBackend:
    def __init__(self, url: str, api_key: str | None, timeout_s: float) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise InvalidInput(f"Bad URL: {error}") from None
        if address.scheme not in ("http", "https") or not address.host:
            raise InvalidInput(f"Bad URL {url!r}: write it as http://HOST:PORT")
        if api_key and not (api_key.isascii() and api_key.strip().isprintable()):
            raise InvalidInput("The API key holds characters that no key has")
        self._place = f"{address.scheme}://{address.netloc.decode()}"
        self._http = httpx.AsyncClient(
            base_url=address,
            headers={"Authorization": f"Bearer {api_key.strip()}"} if api_key else None,
            timeout=httpx.Timeout(timeout_s, connect=_CONNECT_TIMEOUT_S),
            trust_env=not is_loopback(address.host),  # a proxy cannot reach this machine's own port
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def search(self, collections: Sequence[str], request: SearchRequest) -> SearchResult:
        body = {**_fields(request), "collections": list(collections)}
        return SearchResult.model_validate(await self._call("POST", "/v1/search", body))

    async def stream(self, collections: Sequence[str], request: SearchRequest) -> AsyncGenerator[Event]:
        body = {**_fields(request), "collections": list(collections), "stream": True}
        with self._reachable():
            async with self._http.stream("POST", "/v1/search", **_json(body)) as response:
                await self._raise_for(response)
                async for message in EventSource(response).aiter_sse():
                    if not message.data:
                        continue
                    event = _EVENT.validate_json(message.data)
                    if isinstance(event, ErrorEvent):
                        raise error_from_code(event.error.code, event.error.message)
                    yield event
                    if isinstance(event, ResultEvent):
                        return
        raise Unavailable(f"The stream from {self._place} ended before its result")

    async def grep(self, collection: str, request: GrepRequest) -> GrepResult:
        return GrepResult.model_validate(await self._call("POST", f"{_route(collection)}/grep", _fields(request)))

    async def read(self, collection: str, doc_id: str) -> Document:
        return Document.model_validate(await self._call("GET", _document_route(collection, doc_id)))

    async def documents(
        self, collection: str, filter: dict[str, Any] | None, cursor: str | None, limit: int
    ) -> DocumentPage:
        query = {"filter": filter and _dump(filter), "cursor": cursor and encodable(cursor), "limit": limit}
        given = {name: value for name, value in query.items() if value not in (None, {})}
        return DocumentPage.model_validate(await self._call("GET", f"{_route(collection)}/documents", params=given))

    async def collections(self) -> list[Collection]:
        return list(map(Collection.model_validate, (await self._call("GET", "/v1/collections"))["collections"]))

    async def add(self, collection: str, records: Sequence[object]) -> list[Outcome]:
        refused: dict[int, Outcome] = {}
        documents = []
        for position, record in enumerate(records):
            try:
                documents.append(_fields(DocumentInput.parse(record)))
            except InvalidInput as error:
                refused[position] = Outcome.refusal(record, error)
        written = iter(await self._post_documents(f"{_route(collection)}/documents", documents))
        return [refused.get(position) or next(written) for position in range(len(records))]

    async def update(self, collection: str, doc_id: str, patch: DocumentPatch) -> Outcome:
        return Outcome.model_validate(await self._call("PATCH", _document_route(collection, doc_id), _fields(patch)))

    async def delete(self, collection: str, doc_ids: Sequence[str], source_version: int | None = None) -> list[Outcome]:
        routes = [_document_route(collection, doc_id) for doc_id in doc_ids]
        query = None if source_version is None else {"source_version": source_version}
        outcomes = []
        for doc_id, route in zip(doc_ids, routes, strict=True):
            try:
                outcomes.append(Outcome.model_validate(await self._call("DELETE", route, params=query)))
            except DocumentNotFound:
                outcomes.append(Outcome(id=doc_id, status="not_found"))
        return outcomes

    async def delete_where(self, collection: str, filter: dict[str, Any] | None) -> int:
        return int((await self._call("DELETE", f"{_route(collection)}/documents", {"filter": filter}))["deleted"])

    async def repair(self, collection: str) -> int:
        return int((await self._call("POST", f"{_route(collection)}/repair", {}, patient=True))["rebuilt"])

    async def reindex(self, collection: str) -> Reindexed:
        return Reindexed.model_validate(await self._call("POST", f"{_route(collection)}/reindex", {}, patient=True))

    async def drop(self, collection: str) -> None:
        await self._call("DELETE", _route(collection))

    async def doctor(self) -> list[Check]:
        return list(map(Check.model_validate, (await self._call("POST", "/v1/doctor", {}))["checks"]))

    async def _post_documents(self, route: str, documents: list[dict[str, Any]]) -> list[Outcome]:
        """Halves a batch until it fits a request, so that only a document too large by itself fails."""
        if not documents:
            return []
        if len(documents) == 1 or sum(len(document["text"]) for document in documents) <= _CHARACTERS_A_REQUEST:
            try:
                reply = await self._call("POST", route, {"documents": documents})
                return list(map(Outcome.model_validate, reply["documents"]))
            except BodyTooLarge as error:
                if len(documents) == 1:
                    return [Outcome.refusal(documents[0], error)]
        half = len(documents) // 2
        return await self._post_documents(route, documents[:half]) + await self._post_documents(route, documents[half:])

    async def _call(
        self, method: str, route: str, body: object = None, params: dict[str, Any] | None = None, patient: bool = False
    ) -> Any:
        timeout = httpx.Timeout(None, connect=_CONNECT_TIMEOUT_S) if patient else self._http.timeout
        with self._reachable():
            response = await self._http.request(method, route, params=params, timeout=timeout, **_json(body))
        await self._raise_for(response)
        try:
            return response.json()
        except ValueError:
            raise Unavailable(f"{self._place} did not answer as a Hopscout service does") from None

    async def _raise_for(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        await response.aread()
        try:
            error = response.json()["error"]
            raise error_from_code(error["code"], error["message"])
        except (ValueError, KeyError, TypeError):
            raise Unavailable(f"{self._place} answered {response.status_code}: {response.text[:200]}") from None

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except httpx.InvalidURL as error:
            raise InvalidInput(f"The request does not fit in a URL: {error}") from None
        except httpx.HTTPError as error:
            raise Unavailable(f"No answer from {self._place}: {str(error) or type(error).__name__}") from None


def _fields(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(exclude_unset=True)


def _dump(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False)
    except TypeError as error:
        raise InvalidInput(f"The request cannot be written as JSON: {error}") from None


def _json(body: object) -> dict[str, Any]:
    if body is None:
        return {}
    return {"content": encodable(_dump(body)).encode(), "headers": {"Content-Type": "application/json"}}


def _route(collection: str) -> str:
    check_collection_name(collection)
    return f"/v1/collections/{quote(collection)}"


def _document_route(collection: str, doc_id: str) -> str:
    check_id_spelling(doc_id)
    # Dots too, or the ids "." and ".." would be resolved as a path.
    return f"{_route(collection)}/documents/{quote(doc_id, safe='').replace('.', '%2E')}"
