"""A swap of heads in OpenSearch's terms."""

from hopscout.records import Generation, Provenance, Swap
from hopscout.stores.text.opensearch.catalog import unchanged
from hopscout.stores.text.opensearch.cluster import Json
from hopscout.stores.text.opensearch.indexes import head_source, read_provenance, tombstone_source


def stored_state(document: Json) -> tuple[str | None, Provenance]:
    source = document["_source"] if document["found"] else {}
    return source.get("version"), read_provenance(source)


def landed(swap: Swap, was_ready: bool, document: Json) -> bool:
    version, provenance = stored_state(document)
    if swap.head is None:
        return was_ready and (version, provenance) == (None, Provenance(swap.tombstone))
    return version == swap.head.version and (version != swap.expected or provenance == swap.head.provenance)


def swap_action(generation: Generation, swap: Swap, address: Json, stored: Json) -> list[Json]:
    if swap.head:
        source = head_source(swap.head)
    elif swap.tombstone is not None:
        source = tombstone_source(generation.id, swap.doc_id, swap.tombstone)
    else:
        return [{"delete": unchanged(address, stored)}]
    return [{"index": unchanged(address, stored)} if stored["found"] else {"create": address}, source]
