"""What scout's network is given: the chains worth judging, and where a passage has the question's words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hopscout.policies.scout.paths import LONGEST_PATH, Edge, likely_paths
from hopscout.policies.scout.terms import Terms
from hopscout.rollout import Hit
from hopscout.tools.asked import Asked
from hopscout.words import Words


def hit(prior=0.0):
    return Hit(None, prior=prior)


def test_a_chain_starts_at_what_the_question_found_and_never_returns():
    edges = [Edge(0, 1, hit()), Edge(1, 0, hit()), Edge(1, 2, hit()), Edge(3, 2, hit())]
    assert [path.passages for path in likely_paths({0: hit()}, edges)] == [(0,), (0, 1), (0, 1, 2)]


def test_many_likely_ways_to_one_passage_leave_room_for_the_only_way_to_another():
    starts, crowded, lonely = range(100), 100, 101
    edges = [*(Edge(start, crowded, hit(5)) for start in starts), Edge(0, lonely, hit(-9))]
    paths = likely_paths(dict.fromkeys(starts, hit()), edges)
    assert (0, lonely) in [path.passages for path in paths] and len(paths) < len(starts) + len(edges)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.floats(-9, 9)), max_size=60))
def test_each_chain_follows_its_edges_and_comes_after_its_prefixes(ways):
    edges = [Edge(parent, child, hit(prior)) for parent, child, prior in ways]
    paths = likely_paths({0: hit(), 1: hit(-1)}, edges)
    for place, path in enumerate(paths):
        assert len(set(path.passages)) == len(path.passages) <= LONGEST_PATH
        assert [edges[number][:2] for number in path.edges] == list(zip(path.passages, path.passages[1:], strict=False))
        assert [paths[:place][at].passages for at in path.prefixes] == [
            path.passages[:end] for end in range(1, len(path.passages))
        ]


def found(word, text):
    return Terms(Asked(word, {})).found_in(Words(text))


def test_another_form_of_a_word_counts_for_less_than_the_word():
    texts = "The supplier left.", "It is supplied by Holm.", "We had supper."
    same, other_form, unrelated = (found("supplier", text).held[0] for text in texts)
    assert same == 1 > other_form > unrelated == 0


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("maker", "Built by Nordhull."),
        ("carriers", "It shipped on Monday."),
        ("ring", "Ines is on +44 113 496 0596."),
        ("cost", "Two valves, at £40 each."),
    ],
)
def test_a_word_is_found_in_a_synonym_or_in_what_it_asks_for(word, text):
    assert 1 > found(word, text).held[0] > 0 == found(word, "A gull in 2024 cried 120 times.").held[0]


def test_a_word_counts_on_its_side_of_a_lead_and_more_when_near():
    text = "Ordered by Ames and then, much later in the same long week of that long wet spring, approved by Holm."
    approver, words = found("approver", text), Words(text)
    [before_holm], [after_holm] = approver.around(words.find(" holm "))
    [before_spring], [after_spring] = approver.around(words.find(" spring "))
    assert after_spring > before_holm > after_holm == before_spring == 0
    assert approver.around(words.find(" ames ")) == approver.around(None) == [[0], [0]]
