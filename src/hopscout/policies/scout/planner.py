"""scout's decisions: search, follow the leads of what it believes, prune dead ends, and stop."""

from hopscout.calls import Call, PruneChunks, SearchCorpus
from hopscout.policies.scout.chains import Node, believe
from hopscout.policies.scout.leads import phrases, spaced
from hopscout.policies.scout.question import Question
from hopscout.records import Chunk
from hopscout.rollout import Act, Action, Choice, Finish, View
from hopscout.text import shorten

P = dict(first=16, named=6, depth=8, width=3, follow=0.3, turns=3, evidence=0.55, dead=0.01)
_MOST_LEADS = 64
_LONGEST_CHAIN = 4
_KEPT_UNDER_PRESSURE = 6


def decide(view: View) -> Action:
    question = Question(view.task.question)
    own_turns = [turn for turn in view.turns if any(map(_is_own_search, turn.act.calls))]
    nodes = believe(view, question)
    dead_ends = _dead_ends(nodes, view)
    prune: list[Call] = [PruneChunks(chunk_ids=dead_ends)] if dead_ends else []
    searches: list[Call]
    if own_turns:
        searches = _follows(nodes, view, question) if len(own_turns) <= P["turns"] else []
        parents = [node for node in nodes if any(getattr(call, "origin", None) == node.chunk.id for call in searches)]
        reasoning = f"Follow the leads in {', '.join(_label(node.chunk) for node in parents)}."
    else:
        searches, reasoning = _opening(question), "Search for the question, and for what it names."
    if not searches or (view.pressure == "hard" and not prune):
        return _finish(nodes)
    if view.pressure == "hard":
        return Act(tuple(prune), "Make room in the context.")
    return Act((*searches, *prune), reasoning)


def conclude(view: View) -> Finish:
    return _finish(believe(view, Question(view.task.question)))


def _is_own_search(call: Call) -> bool:
    """scout may take over from another policy, whose searches set no depth."""
    return isinstance(call, SearchCorpus) and call.rerank_depth is not None


def _opening(question: Question) -> list[Call]:
    calls: list[Call] = [SearchCorpus(query=question.text, rerank_depth=P["first"])]
    if question.phrases:
        calls.append(SearchCorpus(query=question.text, leads=question.phrases[:_MOST_LEADS], rerank_depth=P["named"]))
    return calls


def _follows(nodes: list[Node], view: View, question: Question) -> list[Call]:
    followed = {call.origin for call, _ in view.steps() if isinstance(call, SearchCorpus)}
    calls: list[Call] = []
    for node in nodes:
        if node.belief < P["follow"] or len(calls) == P["width"]:
            break
        if node.chunk.id not in followed and len(node.chain) < _LONGEST_CHAIN and (leads := _leads(node, question)):
            query = question.open_part(node.chain)
            calls.append(SearchCorpus(query=query, leads=leads, origin=node.chunk.id, rerank_depth=P["depth"]))
    return calls


def _leads(node: Node, question: Question) -> tuple[str, ...]:
    """The phrases of a passage that are news: not in the question, and not how the chain got here."""
    known = [spaced(chunk.title) for chunk in node.chain] + [spaced(node.lead.phrase if node.lead else "")]
    fresh = (
        phrase
        for phrase in phrases(f"{node.chunk.text}\n{node.chunk.title}")
        if not question.mentions(phrase) and spaced(phrase) not in known
    )
    return tuple(fresh)[:_MOST_LEADS]


def _dead_ends(nodes: list[Node], view: View) -> tuple[str, ...]:
    living = [node for node in nodes if node.belief >= P["dead"]]
    if view.pressure != "none":
        living = living[:_KEPT_UNDER_PRESSURE]
    needed = {chunk.id for node in living for chunk in node.chain}
    in_view = dict.fromkeys(hit.chunk.id for _, observation in view.steps() for hit in observation.hits)
    return tuple(chunk_id for chunk_id in in_view if chunk_id not in needed)


def _finish(nodes: list[Node]) -> Finish:
    choices = [Choice(node.chunk.id, _justify(node), node.belief) for node in nodes]
    count = sum(node.belief >= P["evidence"] for node in nodes)
    return Finish(tuple(choices[:count]), tuple(choices[count:]))


def _justify(node: Node) -> str:
    if node.parent and node.lead:
        how = "is this document's title" if node.lead.is_title else "appears here too"
        return f"{_label(node.parent.chunk)} mentions “{node.lead.phrase}”, which {how}."
    return "The question names this document." if node.named else "Matches the question."


def _label(chunk: Chunk) -> str:
    return f"“{shorten(chunk.title or chunk.doc_id, 60)}”"
