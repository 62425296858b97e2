"""How far scout believes in each passage that it has seen, and by which chain of leads.

A passage found by the question is believed as far as it stands out from the others. A passage behind
a lead inherits its parent's belief, times its share among the leads of that parent: a later hop is
seldom relevant to the whole question, so scoring it against that would lose it.
"""

import math
import re
from dataclasses import dataclass

from hopscout.calls import SearchCorpus
from hopscout.policies.scout.leads import is_code, spaced, stems
from hopscout.policies.scout.question import Question
from hopscout.records import Chunk
from hopscout.rollout import Hit, Lead, View, probability
from hopscout.text import titled

# The weights are in the reranker's logits.
W = dict(
    named=4.0,
    margin=1.5,
    spread=1.5,
    anchor=0.9,
    second_anchor=0.15,
    exact=2.0,
    title=3.0,
    code=3.0,
    holders=1.0,
    cue=2.0,
    novelty=3.0,
    temp=2.0,
    null=-3.0,
    inherit=0.95,
    power=0.7,
    back=1.0,
    words=0.5,
    cap=0.9,
    qrare=1.0,
    hopnull=2.0,
    bothnull=2.0,
    mix=0.5,
    rootnovel=3.0,
)
_CUE_CHARACTERS = 60


@dataclass(frozen=True)
class Node:
    chunk: Chunk
    belief: float
    named: bool = False
    parent: "Node | None" = None
    lead: Lead | None = None

    @property
    def chain(self) -> list[Chunk]:
        return [*(self.parent.chain if self.parent else []), self.chunk]


def believe(view: View, question: Question) -> list[Node]:
    """Every chunk in view, most believed first."""
    direct: dict[str, tuple[Hit, float]] = {}
    follows = []
    for call, observation in view.steps():
        if isinstance(call, SearchCorpus) and call.origin:
            follows.append((call.origin, observation.hits))
            continue
        for place, hit in enumerate(observation.hits):
            if hit.chunk.id not in direct or hit.lead:
                direct[hit.chunk.id] = hit, _score(hit, place)
    nodes = {node.chunk.id: node for node in _direct_nodes(list(direct.values()), question)}
    for origin, hits in follows:
        parent = nodes.get(origin)
        for child in _children(parent, hits, question, nodes) if parent else ():
            rival = nodes.get(child.chunk.id)
            nodes[child.chunk.id] = child if rival is None else _merged(rival, child)
    return sorted(nodes.values(), key=lambda node: (-node.belief, node.chunk.place))


def _score(hit: Hit, place: int) -> float:
    """With the reranker down, the order of retrieval stands in."""
    return 2.0 - place if hit.score is None else hit.score


def _direct_nodes(found: list[tuple[Hit, float]], question: Question) -> list[Node]:
    names = {hit.chunk.id: question.name_for(hit.chunk) for hit, _ in found}
    # "Terna" is not named by a question about "MF Terna".
    longest = {
        name for name in names.values() if name and not any(o and name != o and name in o for o in names.values())
    }
    scores = {}
    for hit, score in found:
        name = names[hit.chunk.id]
        if name in longest:
            score += W["named"] + W["exact"] * (name == spaced(hit.chunk.title))
        elif hit.lead:
            score += W["qrare"] / max(1, hit.lead.holders)
        scores[hit.chunk.id] = score
    ordered = sorted(found, key=lambda pair: (-scores[pair[0].chunk.id], pair[0].chunk.place))
    nodes, uncovered, claimed = [], set(question.stems), set()
    for hit, _ in ordered:
        held = stems(titled(hit.chunk.title, hit.chunk.text))
        novelty = len(uncovered & held) / max(1, len(question.stems)) if nodes else 0
        gap = scores[ordered[0][0].chunk.id] - scores[hit.chunk.id] - W["rootnovel"] * novelty
        belief = probability((W["margin"] - gap) / W["spread"]) * W["cap"] if nodes else 1.0
        name = names[hit.chunk.id]
        named = name in longest and name not in claimed
        if named:
            claimed.add(name)
            proper = any(spaced(phrase) in (name or "") for phrase in question.phrases) or not question.phrases
            belief = max(belief, W["anchor"] if proper else W["second_anchor"])
        if belief > 0.6:
            uncovered -= held
        nodes.append(Node(hit.chunk, belief, named))
    return nodes


def _children(parent: Node, hits: tuple[Hit, ...], question: Question, nodes) -> list[Node]:
    chain = parent.chain
    hits = tuple(hit for hit in hits if hit.lead and all(hit.chunk.id != chunk.id for chunk in chain))
    uncovered = question.stems.difference(*(stems(titled(chunk.title, chunk.text)) for chunk in chain))
    asked = stems(question.open_part(chain))
    weights = []
    for place, hit in enumerate(hits):
        lead = hit.lead
        assert lead is not None
        score = _score(hit, place)
        score += (
            W["title"]
            if lead.is_title
            else W["code"] * is_code(lead.phrase) - W["holders"] * math.log(max(1, lead.holders - 1))
        )
        score += W["words"] * min(len(lead.phrase.split()) - 1, 2)
        score += W["cue"] * _is_introduced_by(asked, lead.phrase, parent.chunk.text)
        score += W["novelty"] * len(uncovered & stems(titled(hit.chunk.title, hit.chunk.text))) / (len(uncovered) + 1)
        score += W["back"] * bool(parent.chunk.title and spaced(parent.chunk.title) in spaced(hit.chunk.text))
        weights.append(math.exp(min(score, 50) / W["temp"]))
    null = W["null"] + W["hopnull"] * (len(chain) - 1) + W["bothnull"] * (sum(n.named for n in nodes.values()) > 1)
    total = sum(weights) + math.exp(null / W["temp"])  # perhaps no lead is the right one
    return [
        Node(hit.chunk, parent.belief * W["inherit"] * (weight / total) ** W["power"], parent=parent, lead=hit.lead)
        for hit, weight in zip(hits, weights, strict=True)
    ]


def _is_introduced_by(asked: set[str], phrase: str, text: str) -> bool:
    """Whether a word of the question stands just before the lead, as "directed by" does for "director"."""
    return any(
        asked & stems(text[max(0, found.start() - _CUE_CHARACTERS) : found.start()].rpartition(". ")[2])
        for found in re.finditer(re.escape(phrase), text)
    )


def _merged(first: Node, second: Node) -> Node:
    """Two ways to one passage say more than either."""
    better, worse = (first, second) if first.belief >= second.belief else (second, first)
    belief = better.belief + W["mix"] * (1 - better.belief) * worse.belief
    return Node(better.chunk, belief, first.named, better.parent, better.lead)
