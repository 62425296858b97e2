"""scout's decisions: search, follow the passages that promise more, prune dead ends, and stop."""

from collections.abc import Callable

from hopscout.calls import Call, PruneChunks, SearchCorpus
from hopscout.policies.scout.chains import Node, open_part, read_chains
from hopscout.policies.scout.graph import Graph
from hopscout.policies.scout.network import Judgement, judge
from hopscout.policies.scout.strategies import STRATEGIES, Strategy
from hopscout.records import Chunk
from hopscout.rollout import Act, Action, Choice, Finish, View
from hopscout.text import shorten

EVIDENCE_FROM = 0.4  # beliefs
_BEST_IS_EVIDENCE_FROM = 0.2
_FOLLOWED_FROM = 0.02
_SETTING_OUT_FROM = 0.3  # a promise: most questions that one passage answers stay under it
_DEAD_BELOW = 0.005
_NEVER_PRUNED = 12
_KEPT_UNDER_PRESSURE = 6


def decide(view: View, judged: Callable[[Graph], Judgement] = judge) -> Action:
    question, strategy = view.task.question, STRATEGIES[view.task.variant % len(STRATEGIES)]
    if not view.turns:
        opening = SearchCorpus(query=question, follow=True, rerank_depth=strategy.opening_depth)
        return Act((opening,), "Search for the question, and for what it names.")
    graph = Graph(view)
    nodes = read_chains(graph, judged(graph))
    parents = _worth_following(nodes, view, strategy)
    dead_ends = _dead_ends(nodes, view)
    prune = (PruneChunks(chunk_ids=dead_ends),) if dead_ends else ()
    if not parents or (view.pressure == "hard" and not prune):
        return _finish(nodes)
    if view.pressure == "hard":
        return Act(prune, "Make room in the context.")
    follows: list[Call] = [
        SearchCorpus(
            query=open_part(question, graph.asked, parent),
            origin=parent.chunk.id,
            follow=True,
            via=parent.way_in,
            settled=tuple(link.chunk.id for link in parent.chain),
            rerank_depth=strategy.lead_depth,
        )
        for parent in parents
    ]
    return Act((*follows, *prune), f"Follow the leads in {', '.join(_label(node.chunk) for node in parents)}.")


def conclude(view: View) -> Finish:
    graph = Graph(view)
    return _finish(read_chains(graph, judge(graph)))


def _worth_following(nodes: list[Node], view: View, strategy: Strategy) -> list[Node]:
    searches = [sum(isinstance(call, SearchCorpus) for call in turn.act.calls) for turn in view.turns[1:]]
    if sum(map(bool, searches)) >= strategy.follow_turns:
        return []
    promising = [
        node
        for node in nodes
        if not node.followed and node.belief >= _FOLLOWED_FROM and node.promise >= strategy.follow_from
    ]
    if not searches and all(node.promise < _SETTING_OUT_FROM for node in promising):
        return []
    promising.sort(key=lambda node: -node.promise)
    return promising[: min(strategy.passages_a_turn, strategy.most_followed - sum(searches))]


def _dead_ends(nodes: list[Node], view: View) -> tuple[str, ...]:
    living = [node for place, node in enumerate(nodes) if place < _NEVER_PRUNED or node.belief >= _DEAD_BELOW]
    if view.pressure != "none":
        living = living[:_KEPT_UNDER_PRESSURE]
    else:
        living += [node for node in nodes if node.followed]
    needed = {link.chunk.id for node in living for link in node.chain}
    return tuple(node.chunk.id for node in nodes if node.chunk.id not in needed)


def _finish(nodes: list[Node]) -> Finish:
    count = sum(node.belief >= (EVIDENCE_FROM if place else _BEST_IS_EVIDENCE_FROM) for place, node in enumerate(nodes))
    # Where beliefs are about equal, a chain reads best from its start.
    nodes = [*sorted(nodes[:count], key=lambda node: (-round(node.belief, 1), len(node.chain))), *nodes[count:]]
    # A list is filled with other documents before more of the same.
    documents = [(node.chunk.generation, node.chunk.doc_id) for node in nodes]
    rest = sorted(range(count, len(nodes)), key=lambda place: documents.index(documents[place]) < place)
    choices = [Choice(node.chunk.id, _justify(node), node.belief) for node in nodes]
    return Finish(tuple(choices[:count]), tuple(choices[place] for place in rest))


def _justify(node: Node) -> str:
    if node.is_named:
        return f"The question names this {'section' if node.chunk.section else 'document'}."
    if node.parent and node.parent.chunk.version == node.chunk.version:
        return "Another passage of this document led here."
    if node.parent and node.lead:
        titled = "is a heading here" if node.chunk.section else "is this document's title"
        how = titled if node.lead.is_title else "appears here too"
        return f"{_label(node.parent.chunk)} mentions “{node.lead.phrase}”, which {how}."
    return "Found by searching for the question."


def _label(chunk: Chunk) -> str:
    return f"“{shorten(chunk.heading or chunk.doc_id, 60)}”"
