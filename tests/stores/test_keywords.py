"""Contract: what keyword search finds a passage by."""

import pytest

from tests.stores.shelf import ids, text_only


@pytest.mark.parametrize(
    ("doc_id", "query", "found"),
    [
        ("finance/2025/Harbour dredging.txt", "finance", True),
        ("finance/2025/Harbour dredging.txt", "2025", True),
        ("finance/harbour_dredging-plan.txt", "dredged", True),
        ("Zelda_Marchbank", "marchbank", True),
        ("wiki/leave-policy-12", "policy", True),
        ("wiki/leave-policy-12", "12", False),
        ("doc-1987", "doc 1987", False),
        ("9f86d081884c7d659a2feaa0c55ad015.txt", "9f86d081884c7d659a2feaa0c55ad015", False),
        ("123e4567-face-12d3-a456-426614174000", "face", False),
        ("inbox.mbox/77.reply@mail.example.com/quote.pdf", "reply example", False),
        ("inbox.mbox/77.reply@mail.example.com/quote.pdf", "quote", True),
    ],
)
@text_only
async def test_each_chunk_is_found_by_the_name_in_its_id(shelf, doc_id, query, found):
    head = shelf.head(doc_id, "Phase one", "Phase two")
    await shelf.put(head, shelf.head("b", "bread"))
    assert set(await shelf.keyword(shelf.scope(), query)) == set(ids(head) if found else ())


@text_only
async def test_the_first_chunk_is_found_by_what_describes_the_document(shelf):
    metadata = {"tags": ["pottery", 7], "Description": "About glazes", "owner": "Wren"}
    head = shelf.head("kiln.md", "Phase one", "Phase two", metadata=metadata)
    await shelf.put(head)
    for query in ("pottery", "glaze", "md"):
        assert await shelf.keyword(shelf.scope(), query) == ids(head)[:1]
    assert await shelf.text.counts(shelf.scope(), ["pottery", "kiln", "Wren"]) == [1, 2, 0]
