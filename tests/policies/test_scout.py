"""scout with the real default models, on small corpora of our own."""

import pytest

from hopscout import SearchAgent, demo
from hopscout.policies.scout.leads import phrases

MAIL = [
    "Customer Berit Aasen called about a cracked screen. Logged as ticket TK-40917.",
    "TK-40917: replacement shipped under waybill 7731-AX-55.",
    "Waybill 7731-AX-55 was carried by the courier Polar Express and signed for on Tuesday.",
    "Customer Jon Vik called about a late refund. Logged as ticket TK-40233.",
    "TK-40233: money returned under voucher 5120-RF-02.",
    "Waybill 9004-AX-18 was carried by the courier Swift Parcel and lost in transit.",
    "Screens are fragile, so pack them in foam.",
]


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    with SearchAgent(data_dir=tmp_path_factory.mktemp("scout")) as agent:
        agent.ingest(demo.CORPUS)
        agent.add([{"id": n, "text": text} for n, text in enumerate(MAIL)], "mail")
        yield agent


def ids(result):
    return [source.doc_id for source in result.sources]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Captain Ines Holm of the Bank of Norway", {"Ines Holm", "Bank of Norway"}),
        ("It was J. R. Vale's idea. Nobody agreed.", {"J. R. Vale"}),
        ("see po-88104, or write to oda@example.com", {"po-88104", "oda@example.com"}),
        ("Маршрут обслуговує паром Вільний Дніпро", {"Вільний Дніпро"}),
        ('they sang "over the hills" twice', {"over the hills"}),
    ],
)
def test_leads_are_names_codes_addresses_and_quoted_titles(text, wanted):
    assert wanted <= set(phrases(text))


def test_years_and_function_words_are_no_leads():
    assert phrases("The fee was 40 in 2019. It rose.") == []


def test_it_follows_titles_to_what_a_single_pass_misses(agent):
    result = agent.search(demo.QUESTIONS[0], trajectory=True)

    assert {"route-skarvoy", "vessel-terna", "supplier-nordhull"} <= set(ids(result))
    assert "supplier-nordhull" not in ids(agent.search(demo.QUESTIONS[0], effort="fast"))
    reasons = {source.doc_id: source.justification for source in result.sources}
    assert "“MF Terna” mentions “Nordhull Survey”" in reasons["supplier-nordhull"]
    assert result.pruned_docs > 0 and result.stop_reason == "finished"


def test_it_follows_codes_through_records_with_no_titles(agent):
    result = agent.search("Which courier carried the replacement for Berit Aasen?", "mail")
    assert {"0", "1", "2"} <= set(ids(result)) and {"3", "4", "6"}.isdisjoint(ids(result))


def test_a_section_is_found_by_the_headings_above_it(agent):
    background = "The work was planned over several quarters, and reviewed every month. " * 25
    leaders = {"Kestrel": "Helen Cho", "Heron": "Owen Baptiste", "Osprey": "Mira Lund"}
    text = "".join(
        f"## Project {name}\n\n### Background\n\n{background}\n\n### Staffing\n\nIt is led by {leader}.\n\n"
        for name, leader in leaders.items()
    )
    agent.add([{"id": "projects", "text": text}], "plans")
    for effort in ("fast", "standard"):
        best = agent.search("Who leads Project Heron?", "plans", effort=effort).sources[0]
        assert (best.section, best.text) == (
            ["Project Heron", "Staffing"],
            "### Staffing\n\nIt is led by Owen Baptiste.",
        )


def test_both_sides_of_a_comparison_are_followed_in_one_turn(agent):
    result = agent.search(
        "Is the vessel on the Utvik route larger than the one on the Lyngholm route?", trajectory=True
    )
    found_second = {shown.doc_id for step in result.trajectory[1].steps for shown in step.shown}
    assert {"vessel-teist", "vessel-havorn"} <= found_second & set(ids(result))


def test_a_question_about_something_else_gets_no_evidence(agent):
    result = agent.search("Who composed the opera about a swan?")
    assert (result.sources, result.turns, result.degraded) == ([], 1, [])
    assert agent.search("Who composed the opera about a swan?", effort="fast").sources == []


@pytest.mark.parametrize("window", [1024, 2048])
def test_it_works_in_a_small_window(agent, window):
    result = agent.search(demo.QUESTIONS[1], context_window=window)
    assert result.usage.peak_context_tokens <= window
    assert {"incident-0312", "order-88104"} <= set(ids(result))


def test_thorough_rollouts_differ_and_cost_less_than_four(agent):
    standard = agent.search(demo.QUESTIONS[0])
    thorough = agent.search(demo.QUESTIONS[0], effort="thorough", trajectory=True)

    plans = {
        tuple(step.call for turn in thorough.trajectory if turn.rollout == rollout for step in turn.steps)
        for rollout in range(4)
    }
    assert len(plans) == 4 and set(ids(standard)) <= set(ids(thorough))
    assert thorough.usage.reranked_pairs < 4 * standard.usage.reranked_pairs
