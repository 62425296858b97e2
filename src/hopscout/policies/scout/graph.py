"""What scout has in view, as a graph: the passages, and the leads between them."""

from hopscout.calls import SearchCorpus
from hopscout.policies.scout.paths import Edge
from hopscout.records import Chunk
from hopscout.rollout import Hit, View
from hopscout.text import titled
from hopscout.tools.asked import Asked
from hopscout.words import Words


class Graph:
    """A passage goes by its place in `chunks`."""

    def __init__(self, view: View) -> None:
        counts = next((observation.counts for _, observation in view.steps() if observation.counts), {})
        self.asked = Asked(view.task.question, counts)
        chunks = {hit.chunk.id: hit.chunk for _, observation in view.steps() for hit in observation.hits}
        self.chunks: list[Chunk] = list(chunks.values())
        self.words = [Words(titled(chunk.heading, chunk.text)) for chunk in self.chunks]
        self.direct: dict[int, Hit] = {}  # what the question itself found
        self.edges: list[Edge] = []  # a parent's stand together
        self.followed: set[int] = set()
        places = {id: place for place, id in enumerate(chunks)}
        for call, observation in view.steps():
            if not isinstance(call, SearchCorpus) or not call.follow:
                continue
            if call.origin is None:
                self.direct |= {places[hit.chunk.id]: hit for hit in observation.hits}
            elif (parent := places.get(call.origin)) is not None:
                self.followed.add(parent)
                self.edges += [Edge(parent, places[hit.chunk.id], hit) for hit in observation.hits]
