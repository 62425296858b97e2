"""The six kinds of index, and how records lie in them. Changing this changes the storage format."""

import json
from dataclasses import astuple, dataclass
from typing import Any

from hopscout.core.filters import Entries, digest, entries
from hopscout.core.listing import searchable_name
from hopscout.core.patterns import GRAM
from hopscout.core.records import FORMAT_VERSION, Acl, Chunk, Head, Lineage
from hopscout.core.scope import reader_terms
from hopscout.errors import StorageError
from hopscout.settings.stores import TextSettings
from hopscout.stores.folder import check_format
from hopscout.stores.text.analysis import chunk_words, grep_text, place, title_keys
from hopscout.stores.text.catalog import parent_in_format_1
from hopscout.stores.text.opensearch.cluster import Cluster, Json, MissingIndex

_SORTED = {"type": "keyword"}
_KEYWORD = {"type": "keyword", "doc_values": False}
_SCOPE = dict.fromkeys(("generation", "readers", "terms", "ordered"), _KEYWORD)
_NAME = {"name": {**_KEYWORD, "ignore_above": 8000}}  # Lucene refuses a term over 32 kB
_FIELDS: dict[str, Json] = {
    "catalog": {"tenant": _KEYWORD, "name": _SORTED, "dedicated": {"type": "boolean"}},
    "intents": {"id": _SORTED, "began": {"type": "double"}},
    "jobs": {"tenant": _KEYWORD, "id": _SORTED, "renewed": {"type": "double"}},
    "records": {**dict.fromkeys(("kind", "tenant", "collection"), _KEYWORD), "id": _SORTED, "time": {"type": "long"}},
    "heads": {**_SCOPE, **_NAME, "doc_id": _SORTED, "version": _SORTED, "chunks": {"type": "integer", "index": False}},
    "chunks": {
        **_SCOPE,
        "version": _KEYWORD,
        "names": _KEYWORD,
        "place": _SORTED,
        "words": {"type": "text", "analyzer": "words"},
        "grams": {"type": "text", "analyzer": "grams", "index_options": "docs", "norms": False},
    },
}
# Words arrive already cut and stemmed, as they do in the embedded store, so the two rank alike.
_ANALYSIS = {
    "tokenizer": {
        "words": {"type": "whitespace", "max_token_length": 4096},
        "grams": {"type": "ngram", "min_gram": GRAM, "max_gram": GRAM},
    },
    "analyzer": {name: {"type": "custom", "tokenizer": name} for name in ("words", "grams")},
}
_INDEXED_ONLY = ["readers", "terms", "ordered", "names", "place", "words", "grams"]


@dataclass(frozen=True)
class Index:
    kind: str
    name: str  # an alias

    @classmethod
    def of(cls, prefix: str, kind: str, tenant: str | None = None) -> "Index":
        return cls(kind, f"{prefix}-{kind}" if tenant is None else f"{prefix}-{kind}-{digest(tenant)}")


async def prepare(cluster: Cluster, index: Index, settings: TextSettings, in_use: bool) -> None:
    """Creates the index unless it is there, and refuses one of a newer format."""

    async def check() -> None:
        for found in (await cluster.request("GET", f"/{index.name}/_mapping")).values():
            if "format_version" not in (meta := found["mappings"].get("_meta", {})):
                raise StorageError(f"The index {index.name} is not Hopscout's: choose another text.prefix")
            check_format(meta["format_version"], f"The index {index.name}")

    try:
        await check()
    except MissingIndex:
        if in_use:  # only a repair may put a new one in its place
            raise
        try:
            await cluster.request("PUT", f"/{index.name}-v1", _definition(index, settings), write=True)
        except StorageError as error:
            try:
                await check()  # another replica was first
            except MissingIndex:
                raise error from None


async def upgrade_mapping(cluster: Cluster, index: Index) -> None:
    """Adds the fields of the current format, which records need before they are written again."""
    mapping = {"_meta": {"format_version": FORMAT_VERSION}, "properties": _FIELDS[index.kind]}
    await cluster.request("PUT", f"/{index.name}/_mapping", mapping, write=True)


async def map_names(cluster: Cluster, index_name: str) -> None:
    """Has an index of heads that an earlier release made index the names of those that are written from now on."""
    await cluster.request("PUT", f"/{index_name}/_mapping", {"properties": _NAME}, write=True)


def _definition(index: Index, settings: TextSettings) -> Json:
    return {
        "aliases": {index.name: {}},
        "settings": {
            "number_of_shards": settings.shards if index.kind in ("heads", "chunks") else 1,
            **({} if settings.replicas is None else {"number_of_replicas": settings.replicas}),
            # Spelled out, since an acknowledged write rests on them and a cluster may have other defaults.
            "translog.durability": "request",
            "replication.type": settings.replication.upper(),
            "analysis": _ANALYSIS,
        },
        "mappings": {
            "_meta": {"format_version": FORMAT_VERSION},
            "dynamic": False,  # the other fields are stored, and never indexed
            "_source": {"excludes": _INDEXED_ONLY},
            "properties": _FIELDS[index.kind],
        },
    }


def head_id(generation_id: str, doc_id: str) -> str:
    """Returns a head's id in the index. It is a digest, because OpenSearch allows an id only 512 bytes."""
    return digest(generation_id, doc_id)


def head_source(head: Head) -> Json:
    extras = {"locations": json.dumps(head.locations), "provenance": json.dumps(astuple(head.lineage))}
    shared = _shared(head, reader_terms(head.acl), entries(head.metadata))
    source = {**shared, "spans": head.dump_layout(), "chunks": len(head.spans), **extras}
    source["name"] = searchable_name(head.doc_id, head.title)
    if head.lineage.parent is not None:
        source["terms"] = [*source["terms"], parent_term(head.lineage.parent)]
    return source


def parent_term(doc_id: str) -> str:
    """Returns the term that finds a document's children. No metadata has a term of this shape."""
    return digest(doc_id)


def read_head(source: Json) -> Head:
    locations, lineage = tuple(json.loads(source.get("locations", "[]"))), read_lineage(source)
    spans, sections = Head.load_layout(source["spans"])
    return Head(
        **_read_shared(source),
        spans=spans,
        text=source.get("text"),
        sections=sections,
        locations=locations,
        lineage=lineage,
    )


def read_lineage(source: Json) -> Lineage:
    fields = json.loads(source.get("provenance", "[]"))
    if source and len(fields) < 4:
        return Lineage(*fields, parent=parent_in_format_1(source["doc_id"], json.loads(source["metadata"])))  # type: ignore[misc]
    return Lineage(*fields)


def tombstone_generation(generation_id: str) -> str:
    """Returns the generation that tombstones are filed under. No scope holds it, so no read sees them."""
    return f"{generation_id}-deleted"


def tombstone_source(generation_id: str, doc_id: str, source_version: int) -> Json:
    """Returns a tombstone's record. It has the head's id, so that one compare-and-set covers both."""
    empty = Head(tombstone_generation(generation_id), doc_id, "", "", {}, (), (), lineage=Lineage(source_version))
    return {**head_source(empty), "version": None}


def chunk_source(chunk: Chunk, readers: list[str], metadata: Entries) -> Json:
    return {
        **_shared(chunk, readers, metadata),
        "tail": chunk.tail,
        "ordinal": chunk.ordinal,
        "start": chunk.start,
        "end": chunk.end,
        "section": json.dumps(chunk.section),
        "location": json.dumps(chunk.location),
        "place": f"{place(chunk)}\x01{chunk.version}",  # unique, so that paging skips nothing
        "names": title_keys(chunk),
        "words": chunk_words(chunk),
        "grams": grep_text(chunk),
    }


def read_chunk(source: Json) -> Chunk:
    own = {name: source[name] for name in ("ordinal", "start", "end", "text")}
    section, location = tuple(json.loads(source.get("section", "[]"))), json.loads(source.get("location", "{}"))
    return Chunk(**_read_shared(source), **own, section=section, location=location, tail=tuple(source.get("tail", ())))


def _shared(record: Head | Chunk, readers: list[str], metadata: Entries) -> Json:
    plain = {name: getattr(record, name) for name in ("generation", "doc_id", "version", "title", "text")}
    # As strings: filtering a source would lose empty lists and the form of numbers.
    stored = {"metadata": json.dumps(record.metadata), "acl": json.dumps(record.acl)}
    ordered = [field + order.hex() for field, orders in metadata.extremes.items() for order in orders]
    return {**plain, **stored, "readers": readers, "terms": list(metadata.terms), "ordered": ordered}


def _read_shared(source: Json) -> dict[str, Any]:
    principals = json.loads(source["acl"])
    acl: Acl = None if principals is None else tuple(principals)
    plain = {name: source[name] for name in ("generation", "doc_id", "version", "title")}
    return {**plain, "metadata": json.loads(source["metadata"]), "acl": acl}
