"""A turn as callers see it, in events and in the trajectory. Later prunes do not change it."""

from hopscout.results import ShownChunk, Step, TrajectoryTurn
from hopscout.rollout import Hit, Turn
from hopscout.scope import Scope


def record_turn(turn: Turn, rollout: int, number: int, context_tokens: int, scope: Scope) -> TrajectoryTurn:
    steps = [
        Step(
            call=call,
            shown=[_shown(hit, scope) for hit in observation.hits],
            pruned=list(observation.pruned),
            error=observation.error,
            note=observation.note,
        )
        for call, observation in zip(turn.act.calls, turn.observations, strict=True)
    ]
    return TrajectoryTurn(
        rollout=rollout, turn=number, reasoning=turn.act.reasoning, steps=steps, context_tokens=context_tokens
    )


def _shown(hit: Hit, scope: Scope) -> ShownChunk:
    chunk = hit.chunk
    return ShownChunk(
        collection=scope.collection_of(chunk.generation),
        doc_id=chunk.doc_id,
        chunk_id=chunk.id,
        title=chunk.title,
        text=chunk.text,
        start=chunk.start,
        end=chunk.end,
        tokens=hit.tokens,
        score=hit.score,
        lead=hit.lead.phrase if hit.lead else None,
        repeat=hit.repeat,
    )
