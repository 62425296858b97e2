"""grep_corpus: the chunks that match a regular expression."""

from hopscout.calls import GrepCorpus
from hopscout.results import Degradation
from hopscout.rollout import Hit
from hopscout.tools.offer import Offer
from hopscout.tools.retriever import Retriever


async def grep_corpus(call: GrepCorpus, retriever: Retriever) -> Offer:
    matches = await retriever.grep(call.pattern, retriever.settings.grep_hits_shown)
    note = None
    if matches.incomplete:
        retriever.monitor.degrade(Degradation.GREP_INCOMPLETE)
        note = "The scan did not cover the whole corpus. Put more literal text in the pattern."
    return Offer(tuple(map(Hit, matches.chunks)), note=note)
