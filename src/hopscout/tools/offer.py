"""What a tool hands to the context, which admits as much of it as the budget allows."""

from dataclasses import dataclass

from hopscout.rollout import Hit


@dataclass(frozen=True)
class Offer:
    hits: tuple[Hit, ...] = ()  # the most valuable first
    most: int | None = None
    only_unseen: bool = False  # drop what a parallel call has just shown
    refer_to_seen: bool = False  # a chunk that was shown before costs a reference, not its text
    in_document_order: bool = False
    error: str | None = None
    note: str | None = None
    confidence: float | None = None
