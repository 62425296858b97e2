"""What each sign counts for in scout's beliefs. Unless a line says otherwise, the unit is the reranker's logit.

They are round numbers, chosen on questions after the first 100 of each benchmark set.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class DirectWeights:
    """For a passage that the question found."""

    named: float = 4.0  # the question holds its title
    named_in_full: float = 2.0  # with the title's qualifier too
    holds_name: float = 2.0  # it holds one of the question's names
    novelty: float = 3.0  # for covering all of the question that better passages left out
    margin: float = 1.5  # this far below the best passage, belief is half of `ceiling`
    spread: float = 1.5
    ceiling: float = 0.9  # a belief: the most for any but the best passage
    named_floor: float = 0.95  # a belief: the least for the document that a name in the question stands for
    holder_floor: float = 0.4  # a belief: the least for the best holder of a name that no better passage has


@dataclass(frozen=True)
class LeadWeights:
    """For a passage behind a lead, against the others behind the same parent."""

    title: float = 2.5  # the lead is its title
    code: float = 3.0  # the lead is a code or an address
    commonness: float = 1.0  # taken off for each e-fold of chunks that hold the lead
    title_commonness: float = 0.5  # the same for a title: "United States" leads everywhere
    word: float = 0.5  # for the lead's second word, and its third
    introduced: float = 2.0  # a word of the question stands just before the lead
    novelty: float = 3.0  # for covering all of the question that the chain left out
    mentions_parent: float = 1.0
    dead_end: float = -2.5  # the score of the guess that no lead is right
    dead_end_per_hop: float = 2.0
    dead_end_in_comparison: float = 2.0  # the question names several documents, which may be all that it needs
    temperature: float = 2.5
    inheritance: float = 0.8  # a share: the most of its parent's belief that a passage gets
    softness: float = 0.7  # an exponent on its share among its rivals
    second_way: float = 0.5  # a share: how much a second chain to the same passage adds


DIRECT = DirectWeights()
LEAD = LeadWeights()
