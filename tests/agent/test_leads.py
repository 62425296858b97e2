"""The cheap steps before the reranker: phrases, dates, excerpts, and the scores that are kept."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hopscout.records import Chunk
from hopscout.tools.crux import crux
from hopscout.tools.dates import day_of
from hopscout.tools.excerpt import excerpt
from hopscout.tools.links import LINK_SIGNS, Source
from hopscout.tools.marks import Marked
from hopscout.tools.phrases import phrases, titles
from hopscout.tools.scores import ScoreCache
from hopscout.words import Words


def chunk(text, **metadata):
    return Chunk("generation", "id", "version", 0, 0, len(text), text, "", metadata, None)


def link_between(here, there, holders=lambda key: 2):
    words = Marked(here)
    runs = phrases(words)
    source = Source(words, runs, {key: holders(key) for key in runs}, 1000, Words("a question"))
    lead, signs = source.link(chunk(there), Marked(there))
    return lead and lead.phrase, dict(zip(LINK_SIGNS, signs, strict=True))


def lead_between(here, there, holders=lambda key: 2):
    return link_between(here, there, holders)[0]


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
        ("We follow 282 Ver. 134 here.", "Reported at 282 ver. 134.", "282 Ver. 134"),
        ("Ask noor.haddad@example.com", "Noor Haddad works in Leeds", "noor.haddad"),
        ("See SO-98786.", "Order 98786 shipped", "98786"),
        ("Parts AB1234,AB-1235,AB1236 failed", "AB-1235 is a valve", "AB-1235"),
        ("At https://shop.example/orders/AB1234/status", "AB1234 shipped", "AB1234"),
        ("订单号:AB-1234,请查询", "AB-1234 shipped", "AB-1234"),
        ("She sailed on the Grey Fulmar.", "Built as the Morning Fulmar.", None),
        ("Signed by Ines Holm.", "Ask Holm about it.", "Holm"),
        ("Born 5 March 1887.", "Sank in 1887.", None),
        ("Sent on 12 March 2024.", "Paid on 12 March 2024.", None),
        ("See 781 Ver. 346.", "Reported at 781 Ver. 394.", None),
        ("Docket CV-88-5767", "CV-88-4462 is closed", None),
    ],
)
def test_a_lead_is_what_two_texts_share_in_any_case_or_script(here, there, lead):
    assert lead_between(here, there) == lead


def test_codes_are_told_from_dates_and_quantities():
    text = (
        "On 2024-03-09T10:00:00Z and 14 March 2023, 12 to 15 of DR-741H (103 kg, 12.5kg, $12,500.00) went to "
        "a 25-year-old in the 1990s. See [2019] EWCA Civ 12, commit c4f382a8, #12345 and oda@example.com. हिन्दी"
    )
    words = Marked(text)
    codes = [words.slice(code.run) for code in words.codes]
    assert codes == ["DR-741H", "2019] EWCA Civ 12", "c4f382a8", "12345", "oda@example.com"]


def test_codes_of_one_series_are_closer_kin_than_codes_of_one_shape():
    order, same, next_order, ticket, address = Marked("SO-1234 so-1234 SO-99 TK-5678 a@b.example").codes
    assert [order.kinship(other) for other in (same, next_order, ticket, address)] == [0, 1, 0.5, 0]


@pytest.mark.parametrize(
    ("there", "sign"),
    [
        ("Rollout DPL-1001 is done. Not to be confused with DPL-2284.", "aside_there"),
        ("Rollout DPL-1001 is done, like DPL-2284.", "kin_before_there"),
        ("DPL-2284 was ruled out.", "dismissed_there"),
        ("Release: DPL-2284", "labelled_there"),
    ],
)
def test_a_lead_has_signs_of_how_it_is_mentioned(there, sign):
    here = "The cause was DPL-2284."
    assert link_between(here, there)[1][sign] > 0 == link_between(here, "DPL-2284 shipped on time.")[1][sign]


@pytest.mark.parametrize(
    ("question", "settled", "wanted"),
    [
        ("Where is the maker of the part in order 4471 based?", "4471", "where is the maker based?"),
        ("What is the signing limit of whoever approved PR-69?", "PR-69?", "what is the signing limit"),
        ("The mill that Ines Holm bought stands in what county?", "Ines Holm", "bought stands in what county?"),
        ("Which is heavier by far, SN-1 or SN-2?", "SN-2?", "which is heavier by far,"),
        ("Who employs the husband of Mrs. Smith?", "Mrs. Smith?", "who employs the husband"),
        ("A kiln tripped. Who made TC-1? Be brief.", "TC-1?", "who made"),
        ("Who is Ines?", "Ines?", "Who is "),
    ],
)
def test_the_crux_of_a_question_is_what_its_last_hop_answers(question, settled, wanted):
    assert crux(question, question.replace(settled, "")) == wanted


def test_rarity_says_more_than_a_capital():
    rare_or_not = lambda key: 2 if "quillwort" in key else 500  # noqa: E731
    assert lead_between("We grow quillwort in London.", "quillwort, from London", rare_or_not) == "quillwort"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_any_text_gives_phrases_that_are_slices_of_it(here, there):
    words = Marked(here)
    assert all(words.slice(run) in here for run in phrases(words).values())
    assert crux(here, there) == there or set(crux(here, there).split()) <= set(here.lower().split())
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
