"""Who is asking, and what they may see. Every store read requires a Scope."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from hopscout.core.filters import (
    Compare,
    Condition,
    Entries,
    Group,
    digest,
    entries,
    is_beyond_format_1,
    leaves,
    matches,
)
from hopscout.core.records import Acl, Chunk, Generation, Head
from hopscout.errors import Unavailable

_WHOLE_TENANT = "*"


@dataclass(frozen=True)
class Caller:
    """The tenant and the principals of whoever is asking."""

    tenant: str = "default"
    principals: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Scope:
    """What a read may see: some collections of one tenant, under the caller's ACLs and a filter."""

    caller: Caller
    generations: tuple[Generation, ...]
    filter: Condition | None = None
    ignores_acl: bool = False

    def __post_init__(self) -> None:
        if any(generation.tenant != self.caller.tenant for generation in self.generations):
            raise ValueError("A scope cannot reach into another tenant")
        for generation in self.generations:
            bounds = (leaf.value for leaf in leaves(self.filter) if isinstance(leaf, Compare))
            if generation.needs_upgrade and any(map(is_beyond_format_1, bounds)):
                raise Unavailable(
                    f"This range needs {generation.name!r} in the current format. "
                    "A service is upgrading it by itself; without one, run `hopscout repair`"
                )

    @classmethod
    def for_writer(cls, generation: Generation, filter: Condition | None = None) -> "Scope":
        """Makes a scope that ignores ACLs, as a writer needs. Nothing read under it may reach a caller."""
        return cls(Caller(generation.tenant), (generation,), filter, ignores_acl=True)

    def narrowed(self, condition: Condition) -> "Scope":
        """Returns the part of this scope that also passes a filter."""
        return replace(self, filter=Group((self.filter, condition), needs_all=True) if self.filter else condition)

    @property
    def grants(self) -> list[str]:
        """The caller's ACL terms. A chunk is readable if one of them is among its `reader_terms`."""
        return [_WHOLE_TENANT, *sorted(map(digest, self.caller.principals))]

    def may_read(self, acl: Acl) -> bool:
        return self.ignores_acl or acl is None or not self.caller.principals.isdisjoint(acl)

    def allows(self, record: Head | Chunk) -> bool:
        return (
            any(generation.id == record.generation for generation in self.generations)
            and self.may_read(record.acl)
            and (self.filter is None or matches(self.filter, record.metadata))
        )

    def collection_of(self, generation_id: str) -> str:
        return next(generation.name for generation in self.generations if generation.id == generation_id)


def with_keywords(chunks: Iterable[Chunk]) -> Iterator[tuple[Chunk, list[str], Entries]]:
    """Yields each chunk with its reader terms and metadata entries, which are worked out once for a document."""
    for _, of_document in groupby(chunks, key=lambda chunk: chunk.version):
        first, *others = of_document
        keywords = reader_terms(first.acl), entries(first.metadata)
        yield from ((chunk, *keywords) for chunk in (first, *others))


def reader_terms(acl: Acl) -> list[str]:
    """Turns an ACL into the terms that stores index. Digests keep a principal named "*" from meaning everyone."""
    return [_WHOLE_TENANT] if acl is None else [digest(principal) for principal in acl]
