"""The cheap steps before the reranker: phrases, dates, excerpts, and the scores that are kept."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hopscout.records import Chunk
from hopscout.tools.dates import day_of
from hopscout.tools.excerpt import excerpt
from hopscout.tools.links import LINK_SIGNS, Source
from hopscout.tools.phrases import phrases, titles
from hopscout.tools.scores import ScoreCache
from hopscout.words import Words


def chunk(text, **metadata):
    return Chunk("generation", "id", "version", 0, 0, len(text), text, "", metadata, None)


def lead_between(here, there, holders=lambda key: 2):
    words = Words(here)
    runs = phrases(words)
    source = Source(words, runs, {key: holders(key) for key in runs}, 1000, Words("a question"))
    lead, signs = source.link(chunk(there), Words(there))
    assert len(signs) == len(LINK_SIGNS)
    return lead and lead.phrase


@pytest.mark.parametrize(
    ("here", "there", "lead"),
    [
        ("Captain Ines Holm sailed.", "A prize went to Ines Holm.", "Ines Holm"),
        ("She left the Bank of Norway.", "BANK OF NORWAY: rates", "Bank of Norway"),
        ("see po-2024-88104, please", "PO-2024-88104 shipped", "po-2024-88104"),
        ("write to oda.berg@example.com now", "From: oda.berg@example.com", "oda.berg@example.com"),
        ("It follows 412 F.3d 118 closely.", "In 412 F.3d 118, the court", "412 F.3d 118"),
        ("паром вільний дніпро ходить", "Вільний Дніпро збудовано", "вільний дніпро"),
        ("负责人是欧阳文静。", "欧阳文静住在上海", "欧阳文静"),
        ("Sent on 12 March 2024.", "Paid on 12 March 2024.", None),
    ],
)
def test_a_lead_is_what_two_texts_share_in_any_case_or_script(here, there, lead):
    assert lead_between(here, there) == lead


def test_rarity_says_more_than_a_capital():
    rare_or_not = lambda key: 2 if "quillwort" in key else 500  # noqa: E731
    assert lead_between("We grow quillwort in London.", "quillwort, from London", rare_or_not) == "quillwort"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_any_text_gives_phrases_that_are_slices_of_it(here, there):
    words = Words(here)
    assert all(words.slice(run) in here for run in phrases(words).values())
    assert all(title in here for title in titles(words))
    assert (lead_between(here, there + here) or "") in here
    assert len(Words(excerpt(words, {}, 3))) <= max(3, min(32, len(words)))


@pytest.mark.parametrize("text", ["2024-03-09", "on 9 March 2024", "Mar 9th, 2024 or 2025-01-01", "9.3.2024"])
def test_a_date_is_read_as_people_write_it(text):
    assert day_of(chunk(text)) == 20240309


def test_a_date_in_the_metadata_comes_before_one_in_the_text():
    assert day_of(chunk("As agreed on 2020-01-01", date="2024-03-09T10:00:00Z")) == 20240309
    assert day_of(chunk("Order 2024-88104")) is None


def test_an_excerpt_is_the_opening_and_what_was_asked_for():
    text = "The Terna is a ferry. " + "Nothing of note happened that day at all. " * 30 + "Her captain is Ines Holm."
    part = excerpt(Words(text), {"capta": 1.0}, 16)
    assert part.startswith("The Terna is a ferry.") and "Her captain is Ines Holm" in part and len(part) < 100


def test_scores_are_kept_within_a_tenant_and_a_bound():
    cache = ScoreCache(2)
    for n in range(3):
        cache.put("acme", ("query", f"passage {n}"), n)
    assert [cache.get("acme", ("query", f"passage {n}")) for n in range(3)] == [None, 1, 2]
    assert cache.get("other", ("query", "passage 2")) is None


async def test_a_repeated_search_scores_only_what_was_rewritten(core):
    service = core.service()
    first, again = [await core.search(None, "ferry pier P7", service) for _ in range(2)]
    assert first.usage.reranked_pairs > 0 == again.usage.reranked_pairs and first.sources == again.sources

    await core.add([{"id": "ferry-07", "text": "The ferry no longer leaves from pier P7."}], "default")
    changed = await core.search(None, "ferry pier P7", service, effort="fast")
    assert changed.usage.reranked_pairs > 0 and "no longer" in changed.sources[0].text
