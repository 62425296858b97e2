import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hopscout import Settings
from hopscout.errors import InvalidInput
from hopscout.jobs.batch.questions import read_questions
from hopscout.jobs.places import Place

FIRST, SECOND = "Où est le café, s'il vous plaît?", "Who built the pier?"
WITH_IDS = [{"id": "a", "query": FIRST}, {"id": "b", "query": SECOND}]
NUMBERED = [{"id": "1", "query": FIRST}, {"id": "2", "query": SECOND}]


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [question for _, question in read_questions(Place.at(tmp_path / name), Settings().limits)]

    return read


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("q.jsonl", f'{{"_id": "a", "text": "{FIRST}"}}\n\n{{"id": "b", "question": "{SECOND}"}}', WITH_IDS),
        ("q.json", f'[{{"id": "a", "query": "{FIRST}"}},\n{{"id": "b", "query": "{SECOND}"}}]', WITH_IDS),
        ("q.jsonl", f'["{FIRST}", "{SECOND}"]', NUMBERED),
        ("q.csv", f'\ufeffID,Question\r\na,"{FIRST}"\r\nb,{SECOND}\r\n,\r\n', WITH_IDS),
        ("q.csv", f"Saved questions;\r\n;\r\nid;query\r\na;{FIRST}\r\nb;{SECOND}\r\n".encode("cp1252"), WITH_IDS),
        ("q.csv", f"question\n{FIRST}\n{SECOND}\n", NUMBERED),
        ("q.txt", f"id\tquery\r\na\t{FIRST}\r\nb\t{SECOND}\r\n".encode("utf-16"), WITH_IDS),
        ("q.tsv", f"a\t{FIRST}\nb\t{SECOND}\n", WITH_IDS),
        ("q.txt", f"{FIRST}\r\n\r\n{SECOND} \r\n".encode("utf-16"), NUMBERED),
        ("questions", f"{FIRST}\r{SECOND}", NUMBERED),
        ("q.parquet", parquet(WITH_IDS), WITH_IDS),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_file_reads_the_same_however_it_was_saved(read, name, content, expected):
    assert [question.columns for question in read(name, content)] == expected


def test_a_plain_question_is_not_taken_for_a_header(read):
    assert read("q.txt", "Text, images or sound: which came first?\n")[0].columns["query"].startswith("Text,")


def test_cells_hold_a_filter_and_principals_and_other_columns_pass(read):
    rows = 'query,filter,principals,answer,team\nx,"{""year"": 2020}",ann; hr,42,ops\ny,,"[""a,b""]",,\n'
    first, second = (question.columns for question in read("q.csv", rows))
    own = {"id": "1", "query": "x", "filter": {"year": 2020}, "principals": ["ann", "hr"]}
    assert first == own | {"input_answer": "42", "team": "ops"}
    assert "filter" not in second and second["principals"] == ["a,b"]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"id": "x", "query": ', "Broken JSON"),
        ('{"id": "x", "query": " "}', "no query"),
        ('{"id": ["x"], "query": "y"}', "The id must"),
        ('{"id": "x", "query": ["y"]}', "must be text"),
        ('{"id": "x", "query": "y", "filter": "year=2"}', "The filter must"),
        ('{"id": "x", "query": "y", "principals": [1]}', "The principals must"),
    ],
)
def test_a_bad_row_fails_alone(read, line, problem):
    bad, good = read("q.jsonl", f'{line}\n{{"id": 7.0, "query": "z", "n": NaN}}')
    assert problem in bad.problem
    assert (good.problem, good.columns) == (None, {"id": 7, "query": "z", "n": None})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("q.csv", "id,prompt\n1,x\n", "It has: id, prompt"),
        ("q.txt", "\n\n", "no question"),
        ("q.xlsx", b"PK\x03\x04....", "Save it as"),
    ],
)
def test_a_file_without_questions_is_refused_with_the_cause(read, name, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(name, content)
