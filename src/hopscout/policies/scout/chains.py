"""Reads chains out of a judged graph: how each passage was reached, and what its chain leaves of the question."""

from dataclasses import dataclass, replace

from hopscout.policies.scout.graph import Graph
from hopscout.policies.scout.network import Judgement
from hopscout.records import Chunk
from hopscout.rollout import Hit, Lead
from hopscout.tools.asked import RARE, Asked
from hopscout.words import FUNCTION_WORDS, Words, folded

_BELIEVED_FROM = 0.3
_CREDITED_FROM = 0.1  # the flow along a lead at which it, and not the question, is how a passage was found


@dataclass(frozen=True)
class Node:
    chunk: Chunk
    words: Words
    belief: float
    promise: float
    followed: bool
    direct: Hit | None  # as the question found it
    parent: "Node | None" = None
    lead: Lead | None = None

    @property
    def chain(self) -> list["Node"]:
        return [*(self.parent.chain if self.parent else []), self]

    @property
    def way_in(self) -> str | None:
        lead = self.lead if self.parent else self.direct and self.direct.lead
        return lead.phrase if lead else None

    @property
    def is_named(self) -> bool:
        return bool(self.direct and self.direct.lead and self.direct.lead.is_title)


def read_chains(graph: Graph, judgement: Judgement) -> list[Node]:
    """Most believed first. Chains grow outward from what the question found, each time by the strongest lead."""
    loose = [
        Node(chunk, words, belief, promise, place in graph.followed, graph.direct.get(place))
        for place, (chunk, words, belief, promise) in enumerate(
            zip(graph.chunks, graph.words, judgement.belief, judgement.promise, strict=True)
        )
    ]
    starts = sorted(range(len(loose)), key=lambda place: _claim_to_start(loose[place]), reverse=True)
    ways = [
        edge
        for credit, edge in sorted(zip(judgement.credit, graph.edges, strict=True), key=lambda way: -way[0])
        if not loose[edge.child].direct or (credit >= _CREDITED_FROM and not loose[edge.child].is_named)
    ]
    nodes: dict[int, Node] = {}
    while len(nodes) < len(loose):
        if way := next((edge for edge in ways if edge.parent in nodes and edge.child not in nodes), None):
            nodes[way.child] = replace(loose[way.child], parent=nodes[way.parent], lead=way.hit.lead)
        else:
            start = next(place for place in starts if place not in nodes)
            nodes[start] = loose[start]
    return sorted(nodes.values(), key=lambda node: (-node.belief, node.chunk.place))


def _claim_to_start(node: Node) -> tuple[bool, bool, bool, float]:
    """Of two believed passages that lead to each other, the one that the question points to comes first."""
    return bool(node.direct), node.belief >= _BELIEVED_FROM, node.is_named, node.direct.prior if node.direct else 0


def open_part(question: str, asked: Asked, node: Node) -> str:
    """The question without the names that the node's chain has accounted for."""
    settled: set[str] = set()
    for link in node.chain:
        settled.update(word for name in link.chunk.names for word in folded(name))
        for term in asked.terms:
            if (run := link.words.find(term.key)) and _is_name(link.words, run[0], run[1] - 1, term.holders):
                settled.update(term.key.split())
    settled -= FUNCTION_WORDS
    rest = " ".join(token for token in question.split() if settled.isdisjoint(folded(token)))
    return rest if Words(rest).content else question


def _is_name(words: Words, first: int, last: int, holders: int) -> bool:
    if not words.has_case or not words.folded[last].isalpha() or words.is_unspaced(last):
        return holders <= RARE and (last > first or not words.folded[last].isalpha())
    return words.is_capitalised(first) and words.is_capitalised(last) and not words.starts_sentence(last)
