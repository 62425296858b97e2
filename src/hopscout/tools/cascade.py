"""Spends the cross-encoder where it may change the result: a small learned model picks the candidates for it."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hopscout.rollout import Hit
from hopscout.tools.asked import Asked
from hopscout.tools.crux import crux
from hopscout.tools.excerpt import excerpt
from hopscout.tools.offloading import compute
from hopscout.tools.retriever import Retriever
from hopscout.tools.signs import SIGNS, table
from hopscout.tools.weights import Weights, load
from hopscout.words import Words

WEIGHTS_FILE = Path(__file__).with_name("cascade.json")
EXCERPT_WORDS = 64
_LONGEST_NAME = 4  # words
_HOPELESS = -5.0  # a prior, in logits
_ALWAYS_SCORED = 2
_LEAD_WEIGHT = 4.0  # of a lead's word in an excerpt, where a word of the question has its rarity


def priors(weights: Weights, signs: Any, best: Any, xp: Any = np) -> Any:
    """Logits, from each candidate's signs and the greatest of each sign among its rivals. Training passes torch."""
    both = xp.concatenate([signs, signs - best], -1)
    return (xp.tanh(both @ weights["hidden"] + weights["hidden_bias"]) @ weights["out"] + weights["out_bias"])[..., 0]


async def cascade(
    candidates: Sequence[Hit], query: str, asked: Asked, depth: int, settled: Collection[str], retriever: Retriever
) -> list[Hit]:
    """Up to `depth` scored hits, then the rest, each in the order of their priors."""
    if not candidates:
        return []
    signs = table(candidates)
    guesses = priors(load(WEIGHTS_FILE), signs, signs.max(axis=0)).mean(axis=0, dtype=float)
    ranked = sorted(zip(guesses.round(3).tolist(), candidates, strict=True), key=lambda each: -each[0])
    hits = [Hit(hit.chunk, lead=hit.lead, signs=hit.signs, prior=prior) for prior, hit in ranked]
    open_hits = [hit for hit in hits if hit.chunk.id not in settled][:depth]
    chosen = [hit for place, hit in enumerate(open_hits) if place < _ALWAYS_SCORED or hit.prior > _HOPELESS]
    wanted = {term.stem: asked.rarity(term.holders) for term in asked.terms if term.stem}

    def pair(hit: Hit) -> tuple[str, str]:
        signs = dict(zip(SIGNS, table([hit])[0].tolist(), strict=True))
        lead = Words(hit.lead.phrase if hit.lead and not signs["opening"] else "")
        stems = wanted | dict.fromkeys(lead.stems, _LEAD_WEIGHT)
        # A later hop is seldom relevant to the question alone, so it is asked about by name. A code or
        # a stock phrase in the query would only earn every holder a high score.
        looks_like_name = signs["capitals_there"] > 0.4 or signs["caseless"]
        is_name = signs["title"] or (looks_like_name and not signs["code"] and len(lead.content) <= _LONGEST_NAME)
        named = f"{lead.text} {query}" if is_name and not lead.content <= Words(query).content else query
        behind_code = signs["code"] and not signs["opening"] and not is_name
        return crux(asked.words.text, query) if behind_code else named, excerpt(
            retriever.words(hit.chunk), stems, EXCERPT_WORDS
        )

    pairs = await compute(lambda: list(map(pair, chosen)), asked.words.text, (hit.chunk for hit in chosen))
    scored = {hit.chunk.id: hit for hit in await retriever.rerank_pairs(chosen, pairs)}
    # Not by score: those behind different leads answer different queries.
    return [*(scored[hit.chunk.id] for hit in chosen), *(hit for hit in hits if hit.chunk.id not in scored)]
