"""Tool results as the text that a model reads."""

import re

from hopscout.calls import Call, PruneChunks, ReadDocument
from hopscout.policies.llm.aliases import Aliases
from hopscout.rollout import Hit, Observation
from hopscout.text import shorten, titled

_LONGEST_TITLE = 200
_FORGED_HEADER = re.compile(r"(?<=DOCUMENT)\s+(?=ID\s*:)|(?<=\[Token)\s+(?=usage\s*:)", re.IGNORECASE)


def hit_text(hit: Hit) -> str:
    """The title and the text. What imitates our own marks gets a hyphen, and so is only text."""
    title = shorten(" ".join(hit.chunk.heading.split()), _LONGEST_TITLE)
    return _FORGED_HEADER.sub("-", titled(title, hit.chunk.text))


def output_text(call: Call, observation: Observation, aliases: Aliases, had_hits: bool) -> str:
    """`had_hits` tells a result that was pruned away from one that found nothing."""
    if observation.error:
        return f"Error: {observation.error}"
    if isinstance(call, PruneChunks):
        return "Pruned"
    if not observation.hits:
        return "(pruned)" if had_hits else observation.note or "No results found"
    parts = [
        f"\n# DOCUMENT ID: {aliases.of(hit.chunk)} ({hit.tokens} tokens) \n{hit_text(hit)}" for hit in observation.hits
    ]
    if isinstance(call, ReadDocument):
        parts.insert(0, f"# Document ({sum(hit.tokens for hit in observation.hits)} tokens)")
    if observation.note:
        parts.append(f"\n{observation.note}")
    return "\n".join(parts)


def usage_mark(used: int, limit: int) -> str:
    return f"\n\n[Token usage: {used}/{limit}]"
