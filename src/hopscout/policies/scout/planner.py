"""scout's decisions: search, follow the leads of what it believes, prune dead ends, and stop."""

from hopscout.calls import Call, PruneChunks, SearchCorpus
from hopscout.policies.scout.chains import Node, believe
from hopscout.policies.scout.question import Question
from hopscout.policies.scout.strategies import STRATEGIES, Strategy
from hopscout.records import Chunk
from hopscout.rollout import UNRELATED_BELOW, Act, Action, Choice, Finish, View
from hopscout.text import shorten

EVIDENCE_FROM = 0.5  # beliefs
_DEAD_BELOW = 0.01
_LONGEST_CHAIN = 4
_KEPT_UNDER_PRESSURE = 6
_LEADS_IN_A_QUERY = 4


def decide(view: View) -> Action:
    question, strategy = Question(view.task.question), STRATEGIES[view.task.variant % len(STRATEGIES)]
    if not view.turns:
        return Act(_opening(question, strategy), "Search for the question, and for what it names.")
    nodes = believe(view, question)
    parents = _worth_following(nodes, view, question, strategy)
    dead_ends = _dead_ends(nodes, view)
    prune = (PruneChunks(chunk_ids=dead_ends),) if dead_ends else ()
    if not parents or (view.pressure == "hard" and not prune):
        return _finish(nodes)
    if view.pressure == "hard":
        return Act(prune, "Make room in the context.")
    follows = [call for parent in parents for call in _follow(parent, question, strategy, parent is parents[0])]
    return Act((*follows, *prune), f"Follow the leads in {', '.join(_label(node.chunk) for node in parents)}.")


def conclude(view: View) -> Finish:
    return _finish(believe(view, Question(view.task.question)))


def _opening(question: Question, strategy: Strategy) -> tuple[Call, ...]:
    calls = [SearchCorpus(query=question.text, rerank_depth=strategy.opening_depth)]
    if question.names:
        calls.append(SearchCorpus(query=question.text, leads=question.names, rerank_depth=strategy.named_depth))
    return tuple(calls)


def _worth_following(nodes: list[Node], view: View, question: Question, strategy: Strategy) -> list[Node]:
    searched = sum(any(isinstance(call, SearchCorpus) for call in turn.act.calls) for turn in view.turns)
    if searched > strategy.follow_turns or _is_unrelated(nodes):
        return []
    followed = {call.origin for call, _ in view.steps() if isinstance(call, SearchCorpus)}
    promising = [
        node
        for node in nodes
        if node.belief >= strategy.follow_from
        and node.chunk.id not in followed
        and len(node.chain) < _LONGEST_CHAIN
        and question.leads_in(node.chain, node.lead)
    ]
    return promising[: strategy.passages_a_turn]


def _follow(parent: Node, question: Question, strategy: Strategy, is_best: bool) -> list[Call]:
    origin, leads = parent.chunk.id, question.leads_in(parent.chain, parent.lead)
    open_part = question.open_part(parent.chain)
    calls: list[Call] = [SearchCorpus(query=open_part, leads=leads, origin=origin, rerank_depth=strategy.lead_depth)]
    if is_best and strategy.search_with_leads:
        query = f"{', '.join(leads[:_LEADS_IN_A_QUERY])}: {open_part}"
        calls.append(SearchCorpus(query=query, origin=origin, rerank_depth=strategy.search_with_leads))
    if is_best and strategy.search_open_part:
        calls.append(SearchCorpus(query=open_part, origin=origin, rerank_depth=strategy.search_open_part))
    return calls


def _dead_ends(nodes: list[Node], view: View) -> tuple[str, ...]:
    living = [node for node in nodes if node.belief >= _DEAD_BELOW]
    if view.pressure != "none":
        living = living[:_KEPT_UNDER_PRESSURE]
    needed = {chunk.id for node in living for chunk in node.chain}
    in_view = dict.fromkeys(hit.chunk.id for _, observation in view.steps() for hit in observation.hits)
    return tuple(chunk_id for chunk_id in in_view if chunk_id not in needed)


def _is_unrelated(nodes: list[Node]) -> bool:
    """Beliefs only compare passages. This asks whether even the best has anything to do with the question."""
    return all(node.score < UNRELATED_BELOW and not node.named for node in nodes)


def _finish(nodes: list[Node]) -> Finish:
    choices = [Choice(node.chunk.id, _justify(node), node.belief) for node in nodes]
    count = 0 if _is_unrelated(nodes) else sum(node.belief >= EVIDENCE_FROM for node in nodes)
    return Finish(tuple(choices[:count]), tuple(choices[count:]))


def _justify(node: Node) -> str:
    if node.parent and node.lead:
        titled = "is a heading here" if node.chunk.section else "is this document's title"
        how = titled if node.lead.is_title else "appears here too"
        return f"{_label(node.parent.chunk)} mentions “{node.lead.phrase}”, which {how}."
    if node.named:
        return f"The question names this {'section' if node.chunk.section else 'document'}."
    return "Found by searching for the question."


def _label(chunk: Chunk) -> str:
    return f"“{shorten(chunk.heading or chunk.doc_id, 60)}”"
