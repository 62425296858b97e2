"""search_corpus: a hybrid search or a search behind leads, then a rerank."""

from hopscout.calls import SearchCorpus
from hopscout.records import Selection
from hopscout.rollout import Hit, Lead
from hopscout.tools.offer import Offer
from hopscout.tools.retriever import Retriever

RARE_HOLDERS = 8  # a phrase in more chunks than this leads nowhere in particular
_TITLE_HEAD_START = 4  # places, in the order in which candidates behind leads are reranked


async def search_corpus(call: SearchCorpus, retriever: Retriever, seen: frozenset[str]) -> Offer:
    settings = retriever.settings
    depth = min(call.rerank_depth or settings.rerank_depth, settings.rerank_depth)
    if call.leads:
        hits = await _behind_leads(call, retriever, depth)
        return Offer(tuple(hits), settings.hits_shown, refer_to_seen=True)
    chunks = await retriever.hybrid(call.query, Selection(exclude=seen))
    hits = await retriever.rerank([(call.query, Hit(chunk)) for chunk in chunks[:depth]])
    return Offer(tuple(hits), settings.hits_shown, only_unseen=True)


async def _behind_leads(call: SearchCorpus, retriever: Retriever, depth: int) -> list[Hit]:
    found = await retriever.holders(call.leads, RARE_HOLDERS)
    candidates: dict[str, Hit] = {}
    for phrase, holders in found.items():
        for chunks, is_title in ((holders.titled, True), (holders.chunks, False)):
            for chunk in chunks:
                lead, rival = Lead(phrase, holders.count, is_title), candidates.get(chunk.id)
                if chunk.id != call.origin and (rival is None or _strength(lead) > _strength(rival.lead)):
                    candidates[chunk.id] = Hit(chunk, lead=lead)
    hits = list(candidates.values())
    if len(hits) > depth:
        nearest = await retriever.nearest(call.query, len(hits), Selection(only=frozenset(candidates)))
        places = {chunk_id: place for place, chunk_id in enumerate(nearest)}
        hits.sort(
            key=lambda hit: places.get(hit.chunk.id, len(hits)) - _TITLE_HEAD_START * _strength(hit.lead)[0],
        )
    return await retriever.rerank([(_query_for(hit.lead, call.query), hit) for hit in hits[:depth]])


def _strength(lead: Lead | None) -> tuple[bool, int, int]:
    return (lead.is_title, -lead.holders, len(lead.phrase)) if lead else (False, 0, 0)


def _query_for(lead: Lead | None, query: str) -> str:
    """A later hop is seldom relevant to the question alone, so it is scored against its lead too."""
    return query if lead is None or lead.phrase.casefold() in query.casefold() else f"{lead.phrase} {query}"
