"""What the stores hold. A head decides which version of a document is visible."""

import json
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal

from hopscout.core.locations import Location, locate

FORMAT_VERSION = 2
TAIL_CHARS = 1000  # how far grep reads past the end of a chunk
ATTACHED = "attached-"  # begins the id of an attached generation, and the revision of its embedder

Span = tuple[int, int]
Section = tuple[str, ...]  # the headings above a chunk, outermost first
Acl = tuple[str, ...] | None
RecordKind = Literal["key", "revocation", "feedback"]


def new_id() -> str:
    return secrets.token_hex(12)


def now_us() -> int:
    return time.time_ns() // 1000


def chunk_id(version: str, ordinal: int) -> str:
    return f"{version}-{ordinal}"


def heading(title: str, section: Section) -> str:
    """Joins a title and a section into the line that the retrievers, the reranker and the policy read first."""
    return " › ".join(dict.fromkeys(filter(None, (title, *section))))


@dataclass(frozen=True)
class EmbedderSpec:
    """The embedder that a generation's vectors were made with."""

    model: str
    revision: str
    dimension: int

    @classmethod
    def of_attached(cls, collection: str, model: str) -> "EmbedderSpec":
        """Makes the spec of an attached collection's embedder. The collection's settings say the rest."""
        return cls(model, ATTACHED + collection, 0)


NO_EMBEDDER = EmbedderSpec("", "", 0)  # of an attached index that is searched by keyword alone


@dataclass(frozen=True)
class Generation:
    """A catalog entry: one build of a collection, under one embedder and one chunk size."""

    id: str
    tenant: str
    name: str
    embedder: EmbedderSpec
    chunk_tokens: int
    format_version: int = field(default=FORMAT_VERSION, compare=False)  # an upgrade raises it
    # Where a reindex stands. They change while the generation stays the same one.
    successor: "Generation | None" = field(default=None, compare=False)  # being built
    sealed_until: float = field(default=0, compare=False)  # writes wait, while the successor takes the last of them
    retired: "tuple[Generation, ...]" = field(default=(), compare=False)  # kept for searches that began on them

    def __post_init__(self) -> None:
        if "/" in self.id or not self.id.strip("."):  # it names a folder, and a restored catalog may say anything
            raise ValueError(f"{self.id!r} is not the id of a generation")

    @property
    def is_attached(self) -> bool:
        """Whether another pipeline writes it. It is then in the settings, and not in the catalog."""
        return self.id.startswith(ATTACHED)

    @property
    def needs_upgrade(self) -> bool:
        return self.format_version < FORMAT_VERSION

    def wrong_dimension(self, stored: int, given: int) -> str:
        return (
            f"{self.name} has the wrong embedder: its vectors have {stored} dimensions, and {self.embedder.model} "
            f"gives {given}. Name the model that wrote them in attached.{self.name}.embedder"
        )

    @property
    def family(self) -> "tuple[Generation, ...]":
        """Every generation that this catalog entry keeps in the stores."""
        return self, *self.retired, *filter(None, [self.successor])


@dataclass(frozen=True)
class Chunk:
    """A passage of a document. `text` is the document's text from `start` to `end`, in code points."""

    generation: str
    doc_id: str
    version: str
    ordinal: int
    start: int
    end: int
    text: str
    title: str
    metadata: dict[str, Any]
    acl: Acl
    section: Section = ()
    location: Location = field(default_factory=dict)
    # The chunks that follow, up to TAIL_CHARS, each behind the white space before it. Only indexing needs them.
    tail: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def heading(self) -> str:
        return heading(self.title, self.section)

    @property
    def names(self) -> tuple[str, ...]:
        """The names by which other texts may refer to the chunk."""
        return tuple(filter(None, (self.title, *self.section)))

    @property
    def id(self) -> str:
        return chunk_id(self.version, self.ordinal)

    @property
    def place(self) -> tuple[str, int]:
        """The document id and offset, which break ties between equal scores."""
        return self.doc_id, self.start


@dataclass(frozen=True)
class Lineage:
    """What a document's source said of it. It can change while the document's version stays."""

    source_version: int | None = None
    origin: str | None = None
    fingerprint: str | None = None
    parent: str | None = None  # the document that this one is a part of, as an attachment is of its mail


@dataclass(frozen=True)
class Head:
    """The record of a document's current version. `text` is None in listings, which leave it out."""

    generation: str
    doc_id: str
    version: str
    title: str
    metadata: dict[str, Any]
    acl: Acl
    spans: tuple[Span, ...]
    text: str | None = None
    sections: tuple[Section, ...] = ()  # one for each span, or none at all
    locations: tuple[Location, ...] = ()  # likewise; read off the text, and stored for when that is left out
    lineage: Lineage = Lineage()

    def __post_init__(self) -> None:
        if self.text is not None:
            object.__setattr__(self, "locations", locate(self.text, (start for start, _ in self.spans)))

    def dump_layout(self) -> str:
        """Serializes the spans and sections for a store."""
        return json.dumps([[*span, *section] for span, section in zip_longest(self.spans, self.sections, fillvalue=())])

    @staticmethod
    def load_layout(stored: str) -> tuple[tuple[Span, ...], tuple[Section, ...]]:
        rows = json.loads(stored)
        sections = tuple([tuple(row[2:]) for row in rows])
        return tuple([(row[0], row[1]) for row in rows]), sections if any(sections) else ()

    def chunk(self, ordinal: int, text: str, tail: tuple[str, ...] = ()) -> Chunk:
        start, end = self.spans[ordinal]
        return Chunk(
            self.generation,
            self.doc_id,
            self.version,
            ordinal,
            start,
            end,
            text,
            self.title,
            self.metadata,
            self.acl,
            self.sections[ordinal] if self.sections else (),
            self.locations[ordinal] if self.locations else {},
            tail,
        )

    def chunks(self) -> list[Chunk]:
        if self.text is None:
            raise ValueError("This head was listed without its text")
        return [
            self.chunk(ordinal, self.text[start:end], tuple(self._tail(ordinal, self.text)))
            for ordinal, (start, end) in enumerate(self.spans)
        ]

    def _tail(self, ordinal: int, text: str) -> Iterator[str]:
        room = TAIL_CHARS
        while room > 0 and (ordinal := ordinal + 1) < len(self.spans):
            start, end = self.spans[ordinal]
            gap = text[self.spans[ordinal - 1][1] : start]
            piece = (("\n" if gap.strip() else gap) + text[start:end])[:room]  # a page's mark reads as a line break
            room -= len(piece) or 1
            yield piece


@dataclass(frozen=True)
class Swap:
    """Replace a document's head if it still has the version `expected` and the lineage `was`."""

    doc_id: str
    expected: str | None
    head: Head | None  # None deletes it
    was: Lineage = Lineage()
    tombstone: int | None = None  # the source version that a deletion leaves behind, to refuse a late write


@dataclass(frozen=True)
class Intent:
    """A write-ahead record of a write, from which the sweeper knows what a crash left."""

    id: str
    generation: Generation
    began: float
    versions: tuple[tuple[str, str], ...]  # (document id, version): those written and those displaced
    changed: tuple[str, ...] = ()  # documents that a reindex into `generation` must copy again


@dataclass(frozen=True)
class RecordSet:
    """A tenant's records of one kind. Feedback has a set for each collection."""

    kind: RecordKind
    tenant: str
    collection: str = ""


@dataclass(frozen=True)
class TenantRecord:
    """Something that a tenant keeps beside its documents, as JSON that the store does not read."""

    among: RecordSet
    id: str  # a digest, unique within its kind across all tenants
    time: int  # when it was written, in microseconds since 1970
    body: str


@dataclass(frozen=True)
class Selection:
    """Narrows a search by chunk id, inside the store's own query."""

    exclude: frozenset[str] = frozenset()
    only: frozenset[str] | None = None
    exact: bool = False  # our own vector stores then score every chunk in scope, which is slow


@dataclass(frozen=True)
class ChunkCounts:
    """How many chunks a generation should have, and how many its keyword index has."""

    stored: int  # as the heads say
    indexed: int  # in the keyword index, where a write that is under way adds some

    @property
    def missing(self) -> int:
        return max(0, self.stored - self.indexed)


@dataclass(frozen=True)
class Matches:
    """The chunks that a grep found in a store."""

    chunks: tuple[Chunk, ...]
    more: bool  # the limit cut the list
    incomplete: bool  # the scan's budget ran out first, or the index lacks something
