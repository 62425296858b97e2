"""Finds the stored documents that a folder's new ones continue, so that a rename does not open what was restricted.

The caller sends hashes of its texts, and the service compares them with the stored ones.
"""

import asyncio
import heapq
import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice

from pydantic import BaseModel, Field

from hopscout.documents import DocumentInput, Name, Strict
from hopscout.ingest.acls import after_edit, as_acl, intersection
from hopscout.ingest.origins import Origin, key
from hopscout.ingest.survey import Entry
from hopscout.protocols import TextStore
from hopscout.records import Acl, Generation, Head
from hopscout.scope import Scope

_SKETCH_HASHES = 128
_SKETCH_WORDS = 50_000
_SKETCHES_A_REQUEST = 5000
_FEW_WORDS = 30  # a shorter text is compared word by word, and a longer one by runs of three
_LEAST_SHARE = 0.5  # of the old text, found in the new; unrelated files often share less, as boilerplate
_HEADS_A_READ = 64


class Arrival(Strict):
    """A document that is about to be written."""

    text: str = Field(description="The key of its text.")
    acl: list[Name] | None = Field(default=None, description="The ACL that it is labelled with, if any.")
    sketch: list[int] | None = Field(default=None, max_length=_SKETCH_HASHES)


class Arrivals(Strict):
    current: dict[str, list[str]] = Field(description="By folder, the files that are stored as they are.")
    documents: dict[str, Arrival] = Field(description="By id, all the documents of the other files.")


class Renames(BaseModel):
    acls: dict[str, list[str]] = Field(default={}, description="By id, the ACL that a document must take over.")
    unsure: list[str] = Field(default=[], description="Ids to ask about again, each with the sketch of its text.")


@dataclass(frozen=True)
class _Stored:
    head: Head
    origin: Origin
    text: str  # its key
    hashes: frozenset[int]  # empty unless it may be needed


def sketch(text: str) -> list[int]:
    """The smallest hashes of a text's words and of their runs: a sample that any other text can be held against."""
    words = _words(text)
    return heapq.nsmallest(_SKETCH_HASHES, _word_hashes(words) | _run_hashes(words))


async def ask_for_renames(
    ask: Callable[[Arrivals], Awaitable[Renames]],
    current: dict[str, list[str]],
    changed: Sequence[Entry],
    read: Callable[[Entry], Iterable[DocumentInput]],
) -> dict[str, list[str]]:
    """Returns the ACLs to take over, by id. Sketches are sent only if equal texts leave something unexplained."""
    arrivals: dict[str, Arrival] = {}
    sketches: dict[str, array[int]] = {}

    def take(entry: Entry) -> None:
        for document in read(entry):
            if document.id not in arrivals:
                arrivals[document.id] = Arrival(
                    text=key(document.text), **document.model_dump(include={"acl"}, exclude_unset=True)
                )
                if document.id.startswith(entry.file.prefix + entry.file.doc_id):  # a record's id outlasts a rename
                    sketches[document.id] = array("I", sketch(document.text))

    for entry in changed:
        await asyncio.to_thread(take, entry)
    if not arrivals:
        return {}
    renames = await ask(Arrivals(current=current, documents=arrivals))
    unsure = [doc_id for doc_id in renames.unsure if doc_id in sketches]
    for start in range(0, len(unsure), _SKETCHES_A_REQUEST):
        some = {
            doc_id: arrivals[doc_id].model_copy(update={"sketch": sketches[doc_id].tolist()})
            for doc_id in unsure[start : start + _SKETCHES_A_REQUEST]
        }
        renames.acls |= (await ask(Arrivals(current=current, documents=arrivals | some))).acls
    return renames.acls


async def find_renames(
    text: TextStore, generation: Generation, changed: dict[str, Origin], arrivals: dict[str, Arrival]
) -> Renames:
    """`changed` holds, by id, the stored documents of the files that have changed or gone."""
    stored: dict[str, _Stored] = {}
    doc_ids, sketched = list(changed), any(arrival.sketch for arrival in arrivals.values())

    def take(heads: list[Head]) -> None:
        for head in heads:
            text_key, arrival = key(head.text or ""), arrivals.get(head.doc_id)
            needed = sketched and (arrival.text != text_key if arrival else head.acl is not None)
            hashes = _hashes(head.text or "") if needed else frozenset()
            stored[head.doc_id] = _Stored(_without_text(head), changed[head.doc_id], text_key, hashes)

    for start in range(0, len(doc_ids), _HEADS_A_READ):
        heads = await text.heads(Scope.for_writer(generation), doc_ids[start : start + _HEADS_A_READ])
        await asyncio.to_thread(take, heads)
    return await _match(stored, arrivals)


async def _match(stored: dict[str, _Stored], arrivals: dict[str, Arrival]) -> Renames:
    stayed = {id for id, arrival in arrivals.items() if id in stored and stored[id].text == arrival.text}
    by_text: dict[str, list[_Stored]] = defaultdict(list)
    for doc_id in stored.keys() - stayed:
        by_text[stored[doc_id].text].append(stored[doc_id])
    moved = {id: each for id, each in arrivals.items() if id not in stayed and each.text in by_text}
    wanted = {id: [_carried(old, each, False) for old in by_text[each.text]] for id, each in moved.items()}

    others = {id: each for id, each in arrivals.items() if id not in stayed and id not in moved}
    edited = {id for id, each in others.items() if id in stored and _resembles(stored[id], each)}
    found = {each.text for each in moved.values()}
    lost = [
        old
        for text_key in by_text.keys() - found
        for old in by_text[text_key]
        if old.head.acl is not None and old.head.doc_id not in edited
    ]
    for doc_id, each in others.items():
        if lost and each.sketch is not None and doc_id not in edited:
            await asyncio.sleep(0)  # lets other requests in, and a cancellation
            if sources := [old for old in lost if old.head.doc_id != doc_id and _resembles(old, each)]:
                own = [stored[doc_id].head.acl] if doc_id in stored else []
                wanted[doc_id] = [*own, *(_carried(old, each, True) for old in sources)]

    acls = {doc_id: reduce(intersection, each) for doc_id, each in wanted.items()}
    return Renames(
        acls={id: list(acl) for id, acl in acls.items() if acl is not None and acl != as_acl(arrivals[id].acl)},
        unsure=[doc_id for doc_id, each in others.items() if lost and each.sketch is None],
    )


def _carried(old: _Stored, arrival: Arrival, edited: bool) -> Acl:
    """The ACL that the new document should have, had the old one been changed in place."""
    head, given = old.head, as_acl(arrival.acl)
    if "acl" not in arrival.model_fields_set:
        return head.acl
    if not old.origin.is_patched(head):
        return given
    if old.origin.gave(arrival.acl, head.metadata, head.provenance.source_version):
        return after_edit(head.acl, given) if edited else head.acl
    return intersection(head.acl, given)  # a patch and a new label: neither may be undone


def _resembles(old: _Stored, arrival: Arrival) -> bool:
    if not arrival.sketch:
        return False
    shared = len(old.hashes.intersection(arrival.sketch))
    if not shared or len(arrival.sketch) < _SKETCH_HASHES:
        return shared > 0 and shared >= _LEAST_SHARE * len(old.hashes)
    # Hashes are spread evenly, so a full sketch samples that part of any text which lies below its largest.
    return shared >= _LEAST_SHARE * len(old.hashes) * max(arrival.sketch) / 2**32


def _without_text(head: Head) -> Head:
    return replace(head, text=None, spans=(), sections=(), locations=())


def _hashes(text: str) -> frozenset[int]:
    words = _words(text)
    return frozenset(_word_hashes(words) if len(words) < _FEW_WORDS else _run_hashes(words))


def _words(text: str) -> list[bytes]:
    """A Chinese or Japanese character counts as a word."""
    found = re.finditer(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text)
    return [word[0].lower().encode() for word in islice(found, _SKETCH_WORDS)]


def _word_hashes(words: list[bytes]) -> set[int]:
    return {zlib.crc32(word) for word in words if len(word) > 3 or not word.isascii()}  # not "the" or "of"


def _run_hashes(words: list[bytes]) -> set[int]:
    return {zlib.crc32(b" ".join(run)) for run in zip(words, words[1:], words[2:], strict=False)}
