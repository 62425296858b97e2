"""How far scout believes in each passage in view, and by which chain of leads.

A passage that the question found is believed as far as it stands out from the others. A passage behind
a lead inherits its parent's belief, times its share among that parent's leads: a later hop is seldom
relevant to the whole question, so scoring it against that would lose it.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hopscout.calls import SearchCorpus
from hopscout.policies.scout.leads import is_code, spaced, stems
from hopscout.policies.scout.question import Question
from hopscout.policies.scout.weights import DIRECT, LEAD
from hopscout.records import Chunk
from hopscout.rollout import Hit, Lead, View, probability
from hopscout.text import titled

_INTRODUCTION_CHARACTERS = 60
_COVERS_FROM = 0.6  # the belief at which a passage's words count as found
_UNKNOWN_HOLDERS = 20  # for a lead that a search by query went through, uncounted


@dataclass(frozen=True)
class Node:
    chunk: Chunk
    belief: float
    score: float  # the reranker's, against the query that found it
    named: bool = False
    parent: "Node | None" = None
    lead: Lead | None = None

    @property
    def chain(self) -> list[Chunk]:
        return [*(self.parent.chain if self.parent else []), self.chunk]


def believe(view: View, question: Question) -> list[Node]:
    """Most believed first."""
    direct: dict[str, Hit] = {}
    followed: dict[str, list[Hit]] = {}
    for call, observation in view.steps():
        # With the reranker down, the order of retrieval stands in for its scores.
        hits = [hit if hit.score is not None else replace(hit, score=-at) for at, hit in enumerate(observation.hits)]
        if isinstance(call, SearchCorpus) and call.origin:
            followed.setdefault(call.origin, []).extend(hits)
        else:
            direct |= {hit.chunk.id: hit for hit in hits if hit.lead or hit.chunk.id not in direct}
    nodes = {node.chunk.id: node for node in _direct_nodes(list(direct.values()), question)}
    is_comparison = sum(node.named for node in nodes.values()) > 1
    for origin, hits in followed.items():
        for child in _children(nodes[origin], hits, question, is_comparison) if origin in nodes else ():
            rival = nodes.get(child.chunk.id)
            nodes[child.chunk.id] = child if rival is None else _merged(rival, child)
    return sorted(nodes.values(), key=lambda node: (-node.belief, node.chunk.place))


def _direct_nodes(hits: list[Hit], question: Question) -> list[Node]:
    titles = question.named_titles([hit.chunk for hit in hits])
    names = {hit.chunk.id: question.names_in(hit.chunk) for hit in hits}

    def standing(hit: Hit) -> float:
        title = titles.get(hit.chunk.id)
        bonus = DIRECT.named + DIRECT.named_in_full * (title in map(spaced, hit.chunk.names)) if title else 0
        return (hit.score or 0) + bonus + DIRECT.holds_name * bool(names[hit.chunk.id])

    ordered = sorted(hits, key=lambda hit: (-standing(hit), hit.chunk.place))
    nodes: list[Node] = []
    open_stems, claimed = set(question.stems), set[str]()
    for hit in ordered:
        held = _stems_of(hit.chunk)
        gap = (
            standing(ordered[0]) - standing(hit) - DIRECT.novelty * len(open_stems & held) / (len(question.stems) or 1)
        )
        belief = DIRECT.ceiling * probability((DIRECT.margin - gap) / DIRECT.spread) if nodes else 1.0
        title = titles.get(hit.chunk.id, "")
        named = bool(title) and title not in claimed and question.is_proper(title)
        if named:
            belief = max(belief, DIRECT.named_floor)
            claimed.add(title)
        elif hit.lead and not any(hit.lead.phrase in names[node.chunk.id] for node in nodes):
            belief = max(belief, DIRECT.holder_floor)
        if belief > _COVERS_FROM:
            open_stems -= held
        nodes.append(Node(hit.chunk, belief, hit.score or 0, named))
    return nodes


def _children(parent: Node, hits: Sequence[Hit], question: Question, is_comparison: bool) -> list[Node]:
    chain = parent.chain
    open_stems = question.stems.difference(*map(_stems_of, chain))
    asked = stems(question.open_part(chain))
    odds: dict[str, tuple[Hit, Lead, float]] = {}
    for hit in hits:
        lead = hit.lead or _shared_lead(parent, hit.chunk, question)
        if lead and all(hit.chunk.id != chunk.id for chunk in chain):
            score = (hit.score or 0) + _worth(lead)
            score += LEAD.introduced * _is_introduced_by(asked, lead.phrase, parent.chunk.text)
            score += LEAD.novelty * len(open_stems & _stems_of(hit.chunk)) / (len(open_stems) + 1)
            score += LEAD.mentions_parent * bool(chain[-1].title and spaced(chain[-1].title) in spaced(hit.chunk.text))
            odds.setdefault(hit.chunk.id, (hit, lead, _odds(score)))
    dead_end = LEAD.dead_end + LEAD.dead_end_per_hop * (len(chain) - 1) + LEAD.dead_end_in_comparison * is_comparison
    total = _odds(dead_end) + sum(weight for _, _, weight in odds.values())
    inherited = parent.belief * LEAD.inheritance
    return [
        Node(hit.chunk, inherited * (weight / total) ** LEAD.softness, hit.score or 0, parent=parent, lead=lead)
        for hit, lead, weight in odds.values()
    ]


def _shared_lead(parent: Node, chunk: Chunk, question: Question) -> Lead | None:
    """For a hit of a plain search: the longest of the parent's leads that it holds."""
    text = spaced(titled(chunk.heading, chunk.text))
    shared = [phrase for phrase in question.leads_in(parent.chain, parent.lead) if spaced(phrase) in text]
    return Lead(max(shared, key=len), _UNKNOWN_HOLDERS, is_title=False) if shared else None


def _worth(lead: Lead) -> float:
    commonness = math.log(max(1, lead.holders - 1))
    length = LEAD.word * min(len(lead.phrase.split()) - 1, 2)
    if lead.is_title:
        return LEAD.title - LEAD.title_commonness * commonness + length
    return LEAD.code * is_code(lead.phrase) - LEAD.commonness * commonness + length


def _is_introduced_by(asked: set[str], phrase: str, text: str) -> bool:
    """Whether a word of the question stands just before the lead, as "directed by" does for "director"."""
    return any(
        asked & stems(text[max(0, found.start() - _INTRODUCTION_CHARACTERS) : found.start()].rpartition(". ")[2])
        for found in re.finditer(re.escape(phrase), text)
    )


def _merged(first: Node, second: Node) -> Node:
    better, worse = (first, second) if first.belief >= second.belief else (second, first)
    belief = better.belief + LEAD.second_way * (1 - better.belief) * worse.belief
    return replace(better, belief=belief, named=first.named)


def _odds(score: float) -> float:
    return math.exp(min(score, 50) / LEAD.temperature)


def _stems_of(chunk: Chunk) -> set[str]:
    return stems(titled(chunk.heading, chunk.text))
