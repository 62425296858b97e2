import pytest

from hopscout import InvalidInput, Settings
from hopscout.evaluation.beir import read_dataset


def read(folder, qrels):
    (folder / "corpus.jsonl").touch()
    (folder / "queries.jsonl").write_text('{"_id": 1, "text": "Who?"}\n')
    (folder / "qrels").mkdir()
    (folder / "qrels/test.tsv").write_bytes(qrels)
    return read_dataset(folder, Settings().limits)


@pytest.mark.parametrize(
    "qrels",
    [
        b"1\ta\t1\n1\tb\t0",
        "query-id\tcorpus-id\tscore\r\n\r\n1\ta\t2\r\n".encode("utf-16"),
        b'Score\tcorpus_id\tquery_id\n1\t"a"\t1\n',
    ],
)
def test_labels_as_people_save_them(tmp_path, qrels):
    assert [(question.id, question.gold) for question in read(tmp_path, qrels).questions] == [("1", {"a"})]


@pytest.mark.parametrize("row", [b"1\tb\tNaN", b"Total\t\t1", b"1,b,1"])
def test_a_bad_label_is_named_by_its_line(tmp_path, row):
    with pytest.raises(InvalidInput, match="line 2"):
        read(tmp_path, b"1\ta\t1\n" + row)


def test_an_id_that_names_two_questions_is_refused(tmp_path):
    read(tmp_path, b"1\ta\t1")
    (tmp_path / "queries.jsonl").write_text('{"_id": 1, "text": "Who?"}\n{"_ID": "1", "Text": "Why?"}\n')
    with pytest.raises(InvalidInput, match="line 2: The id '1' already names"):
        read_dataset(tmp_path, Settings().limits)
