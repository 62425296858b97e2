"""search_corpus: a hybrid search and a rerank; for scout, a search behind leads, and a cascade."""

from hopscout.calls import SearchCorpus
from hopscout.records import Chunk, Selection
from hopscout.rollout import Hit
from hopscout.tools.candidates import behind_leads, for_question, weigh
from hopscout.tools.cascade import cascade
from hopscout.tools.offer import Offer
from hopscout.tools.retriever import Retriever

_SHOWN_UNSCORED = 4  # beyond the depth: they cost nothing, and a later hop may speak for them
_NOT_WORTH_SHOWING = -6.0  # a prior, in logits


async def search_corpus(
    call: SearchCorpus, question: str, origin: Chunk | None, retriever: Retriever, seen: frozenset[str]
) -> Offer:
    """`origin` is the chunk that the call names, if the policy was shown it."""
    settings = retriever.settings
    depth = min(call.rerank_depth or settings.rerank_depth, settings.rerank_depth)
    if not call.follow and not call.leads:
        chunks = await retriever.hybrid(call.query, Selection(exclude=seen))
        hits = await retriever.rerank(call.query, [Hit(chunk) for chunk in chunks[:depth]])
        return Offer(tuple(hits), settings.hits_shown, only_unseen=True)
    found = await candidates(call, question, origin, retriever)
    asked = await weigh(question, retriever)
    hits = await cascade(found, call.query, asked, depth, call.settled, retriever)
    if call.origin:
        hits = [hit for hit in hits if hit.score is not None or hit.prior > _NOT_WORTH_SHOWING]
    return Offer(tuple(hits), depth + _SHOWN_UNSCORED, refer_to_seen=True, counts=asked.counts)


async def candidates(call: SearchCorpus, question: str, origin: Chunk | None, retriever: Retriever) -> list[Hit]:
    key = "candidates", call.query, call.leads, call.origin, call.via
    if call.leads or call.origin:
        return await retriever.once(key, lambda: behind_leads(call, question, origin, retriever))
    return await retriever.once(key, lambda: for_question(call.query, retriever))
