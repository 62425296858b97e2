"""Contract: ranking, ties, and ids, questions and sizes that have broken other systems."""

import random
from dataclasses import replace

import pytest

from hopscout.core.locations import mark
from hopscout.core.records import Head, Swap
from tests.stores.shelf import EVERYTHING, ids, on, text_only


async def test_the_better_match_comes_first(shelf):
    best, next_best = shelf.head("z", "tide table"), shelf.head("m", "tide and some other words")
    await shelf.put(shelf.head("a", "bread"), next_best, best)
    assert await shelf.keyword(shelf.scope(), "tide table") == ids(best, next_best)
    assert await shelf.dense(shelf.scope(), "tide table", 2) == ids(best, next_best)


@text_only
async def test_a_hit_in_a_long_document_has_its_own_place_and_needs_no_whole_layout(shelf, monkeypatch):
    pages = [f"{mark('page', n + 1)}{'tide' if n % 97 == 0 else 'bread'} {n}" for n in range(400)]
    head = shelf.head('a "long" é 🚢.$[0]', *pages, metadata={"tags": ["é", 1.5]}, acl=("crew",))
    spans = tuple((head.text.index("\n", start) + 1, end) for start, end in head.spans)
    head = replace(head, spans=spans, sections=tuple((f'"], [{n}', "\\ 潮\0")[: n % 3] for n in range(400)))
    await shelf.put(head)

    monkeypatch.delattr(Head, "load_layout")
    hits = await shelf.text.search(shelf.scope("crew"), "tide", 10, EVERYTHING)
    found = sorted(hits, key=lambda chunk: chunk.ordinal)

    assert found == head.chunks()[::97]
    assert [chunk.location for chunk in found] == [{"page": n} for n in (1, 98, 195, 292, 389)]


async def test_ties_break_by_document_id_and_offset(shelf):
    heads = [shelf.head(f"d{n:03}", "tide", "tide") for n in range(150)]
    shuffled = random.Random(0).sample(heads, len(heads))
    for start in range(0, len(heads), 50):
        await shelf.put(*shuffled[start : start + 50])
    assert await shelf.keyword(shelf.scope(), "tide", 5) == ids(*heads)[:5]
    assert await shelf.dense(shelf.scope(), "tide", 5) == ids(*heads)[:5]


async def test_what_was_written_reads_back(shelf):
    metadata = {"n": 1, "yes": True, "none": None, "nested": {"a": [1.5]}, "é": "\x00"}
    head = shelf.head("a", "tide 🌊\x00", "", "second\r\n", title="Tïtle", metadata=metadata, acl=("ann",))
    await shelf.put(head)
    scope = shelf.scope("ann")
    assert await shelf.text.heads(scope, ["a"]) == [head]
    assert await shelf.text.chunks(scope, ["unknown", *ids(head)[::-1]]) == head.chunks()[::-1]
    stored = await shelf.vectors.vectors(scope, ids(head))
    assert stored == {chunk.id: pytest.approx(shelf.vector(chunk.text)) for chunk in head.chunks()}


async def test_every_id_reads_back_as_itself(shelf):
    names = ["q3", "q3_report", "q3_report_2", "a b/c#d", "hr/policy.md", "it/policy.md", "Q3", "007", "7"]
    names += ["é" * 300, "🌊" * 2000, "🌊" * 1999, "\uffff", "'; --", '"quoted"\\', "q3-0"]
    await shelf.put(*(shelf.head(name, f"tide {name}") for name in names))
    scope = shelf.scope()
    for name in names:
        assert [head.text for head in await shelf.text.heads(scope, [name])] == [f"tide {name}"]
    assert [chunk.doc_id for chunk in (await shelf.text.grep(scope, "tide", 99, 60)).chunks] == sorted(names)
    listed = []
    while page := await shelf.text.list_heads(scope, listed[-1].doc_id if listed else None, 5):
        listed += page
    assert [(head.doc_id, head.text) for head in listed] == [(name, None) for name in sorted(names)]


@pytest.mark.parametrize(
    ("passage", "question"),
    [
        ("The pier opens early", "pier: isn't it \"open (6:30?"),
        ("The pier opens early", "-pier AND NOT *"),
        ("The pier opens early", " ".join(f"word{n}" for n in range(1500)) + " pier"),
        ("The pier opens early", "pier \ud83d"),
        ("The ferries were inspected", "FERRY inspection"),
        ("Café Straße", "cafe strasse"),
        ("Київ", "київ"),
        ("ＩＮＶ２０４１", "inv2041"),
        ("渡轮每年春天接受检查", "春天"),
    ],
    ids=range(9),
)
@text_only
async def test_a_question_is_words_and_never_syntax(shelf, passage, question):
    head = shelf.head("a", passage)
    await shelf.put(head, shelf.head("b", "bread"))
    assert await shelf.keyword(shelf.scope(), question) == ids(head)


@text_only
async def test_a_question_without_words_finds_nothing(shelf):
    await shelf.put(shelf.head("a", "tide ?!"))
    assert await shelf.keyword(shelf.scope(), "?! *") == []
    assert await shelf.text.counts(shelf.scope(), ["?!"]) == [0]


@text_only
async def test_neighbouring_chinese_characters_beat_scattered_ones(shelf):
    word = shelf.head("z", "渡轮春天检查")
    await shelf.put(shelf.head("a", "天渡轮检查春"), word)
    assert await shelf.keyword(shelf.scope(), "春天", 1) == ids(word)


@text_only
async def test_a_title_finds_each_of_its_chunks(shelf):
    head = shelf.head("a", "one", "two", title="Terna")
    await shelf.put(head)
    assert await shelf.keyword(shelf.scope(), "terna") == ids(head)


@text_only
async def test_a_phrase_is_counted_and_leads_to_its_holders_and_the_document_that_it_names(shelf):
    named = shelf.head("ship", "Built in 1994.", title="North Star (ferry)")
    mention = shelf.head("route", "The north star sails daily.")
    await shelf.put(named, mention, shelf.head("sky", "A star in the north."))
    text, scope = shelf.text, shelf.scope()
    assert await text.counts(scope, ["", "North Star", "north", "south"]) == [3, 2, 3, 0]
    assert await text.holding(scope, {"North Star": 1.0}, [], "sails daily", 5) == [*mention.chunks(), *named.chunks()]
    assert await text.holding(scope, {"North Star": 1.0}, [], "built 1994", 1) == named.chunks()
    assert await text.holding(scope, {"south": 1.0}, ["North Star"], "sails", 5) == named.chunks()


@pytest.mark.slow
async def test_one_write_takes_1500_wide_vectors(shelf):
    wide = await shelf.sibling("wide", dimension=1536)
    head = wide.head("a", *(f"passage{n} part{n}" for n in range(1500)))
    await wide.put(head)
    assert await wide.dense(wide.scope(), "passage1499 part1499", 1) == ids(head)[-1:]
    assert len(await wide.vectors.vectors(wide.scope(), ids(head))) == 1500


def many(shelf):
    return [shelf.head(f"d{n}", f"tide{n}", metadata={"kept": n > 0}) for n in range(70_001)]


@pytest.mark.slow
@text_only
async def test_a_filter_may_match_70000_documents(shelf):
    heads = many(shelf)
    await shelf.text.put_chunks(shelf.generation, [chunk for head in heads for chunk in head.chunks()])
    assert all(await shelf.text.swap_heads(shelf.generation, [Swap(head.doc_id, None, head) for head in heads]))
    scope = shelf.scope(filter={"kept": True})
    found = await shelf.text.search(scope, "tide0 tide70000", 5, EVERYTHING)
    assert [chunk.doc_id for chunk in found] == ["d70000"]
    assert await shelf.text.count_documents(scope) == 70_000


@pytest.mark.slow
@on("tantivy+segments", "tantivy+qdrant")  # local mode is no engine, and the stand-in is Edge
async def test_a_filter_may_match_70000_vectors(shelf):
    big = await shelf.sibling("big", dimension=4)
    chunks = [chunk for head in many(big) for chunk in head.chunks()]
    await big.vectors.put(big.generation, chunks, [[1 - n / 100_000, 0, 0, 0] for n in range(len(chunks))])
    nearest = await big.vectors.nearest(big.scope(filter={"kept": True}), [1, 0, 0, 0], 5, EVERYTHING)
    assert len(nearest) == 5
    assert chunks[0].id not in nearest
