"""Runs one turn's calls together. A bad call gets an error of its own, and the others still run."""

from collections.abc import Sequence

from hopscout import telemetry
from hopscout.agent.context import Context
from hopscout.calls import BadCall, Call, GrepCorpus, PruneChunks, ReadDocument, SearchCorpus
from hopscout.errors import InvalidInput, NotFound
from hopscout.requests import check_pattern, check_question
from hopscout.settings import Limits
from hopscout.tools.concurrency import together
from hopscout.tools.grep import grep_corpus
from hopscout.tools.offer import Offer
from hopscout.tools.read import read_document
from hopscout.tools.retriever import Retriever
from hopscout.tools.search import search_corpus

OVER_HARD_LIMIT = "The context is over its limit. Prune chunks with prune_chunks, or conclude the search."


async def run_calls(
    calls: Sequence[Call], context: Context, retriever: Retriever, limits: Limits
) -> tuple[list[Offer], dict[int, tuple[str, ...]]]:
    """An offer for each call, and what each prune removed, by the call's position."""
    only_pruning = context.view().pressure == "hard"
    allowed = calls[: limits.calls_per_turn]
    # Prunes go first, so that the room they free is there for this turn's results.
    pruned = {at: context.prune(call.chunk_ids) for at, call in enumerate(allowed) if isinstance(call, PruneChunks)}

    async def run(call: Call) -> Offer:
        if only_pruning and not isinstance(call, PruneChunks):
            return Offer(error=OVER_HARD_LIMIT)
        try:
            with telemetry.span(call.tool):
                return await _run(call, context, retriever, limits, len(allowed))
        except (InvalidInput, NotFound) as error:
            return Offer(error=str(error))

    retriever.monitor.usage.tool_calls += len(allowed)
    offers = await together(map(run, allowed))
    too_many = Offer(error=f"Not run: a turn may make {limits.calls_per_turn} calls.")
    return offers + [too_many] * (len(calls) - len(allowed)), pruned


async def _run(call: Call, context: Context, retriever: Retriever, limits: Limits, parallel_calls: int) -> Offer:
    match call:
        case SearchCorpus():
            check_question(call.query, limits)
            retriever.monitor.queries += 1
            seen = {id: sighting.hit for id, sighting in context.seen.items()}
            return await search_corpus(call, context.task.question, seen, retriever)
        case GrepCorpus():
            check_pattern(call.pattern, limits)
            retriever.monitor.queries += 1
            return await grep_corpus(call, retriever)
        case ReadDocument():
            doc_id, generation, query = _resolve(call.doc_id, context)
            return await read_document(
                doc_id, generation, query, retriever, lambda hits: context.fits(hits, parallel_calls)
            )
        case PruneChunks():
            return Offer()
        case BadCall():
            return Offer(error=call.problem)


def _resolve(name: str, context: Context) -> tuple[str, str | None, str]:
    """The document that a chunk id or a document id means, and the query that found it."""
    of_document = (sighting for sighting in context.seen.values() if sighting.hit.chunk.doc_id == name)
    if sighting := context.seen.get(name) or next(of_document, None):
        return sighting.hit.chunk.doc_id, sighting.hit.chunk.generation, sighting.query
    return name, None, context.task.question
