"""The reranker's scores, kept between searches."""

import hashlib
from collections import OrderedDict

Pair = tuple[str, str]  # a query and a passage


class ScoreCache:
    """Holds digests and numbers, never text.

    A score follows from its pair alone, and a pair is only made from a chunk that the caller has just been allowed
    to read. So no write or change of ACL can make an entry stale, and none can be reached without its text.
    """

    def __init__(self, entries: int) -> None:
        self._entries = entries
        self._scores: OrderedDict[bytes, float] = OrderedDict()

    def get(self, tenant: str, pair: Pair) -> float | None:
        if (key := _key(tenant, pair)) in self._scores:
            self._scores.move_to_end(key)
        return self._scores.get(key)

    def put(self, tenant: str, pair: Pair, score: float) -> None:
        self._scores[_key(tenant, pair)] = score
        while len(self._scores) > self._entries:
            self._scores.popitem(last=False)


def _key(tenant: str, pair: Pair) -> bytes:
    """With the tenant, so that a quick reply tells no tenant what another has asked."""
    return hashlib.blake2b(repr((tenant, *pair)).encode(), digest_size=16).digest()
