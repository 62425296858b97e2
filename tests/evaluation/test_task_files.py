import json

import pytest

from hopscout import InvalidInput, Settings
from hopscout.evaluation.task_files import read_task_files

FIRST = {
    "level": 0,
    "clues": "A ferry has a captain.",
    "question": "Where was she born?",
    "truth": "Bergen",
    "passed_verification": True,
    "supporting_items": [{"id": "ferry", "contains_truth": False}, {"url": "captain", "contains_truth": True}],
    "items_and_contents": {
        "ferry": "Liv runs the ferry.",
        "captain": "[Page truncated to 9 tokens]\nLiv is of Bergen.",
    },
    "distractors_and_contents": {"tug": "Per runs the tug.", "spoiler": "Bergen!", "spoiler 2": "Bergen, again."},
    "filtered_distractors": [{"id": "spoiler"}, {"distractor": {"id": "spoiler 2"}, "retry_count": 0}],
}
SECOND = {
    "level": 1,
    "clues": "That town has a tower.",
    "question": "When was it built?",
    "truth": 1562,
    "passed_verification": True,
    "bridging_item": {"id": "town"},
    "supporting_items": [{"id": "tower", "contains_truth": True}],
    "items_and_contents": {"town": "Bergen has a tower.", "tower": "It is of 1562.", "captain": "She rows."},
}
FAILED = {"level": 0, "clues": None, "question": None, "truth": None, "supporting_items": [], "bridging_item": None}


def write(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content, indent=4))
    return folder


def test_levels_are_joined_and_what_failed_is_left_out(tmp_path):
    write(tmp_path, a={"tasks": [FIRST, SECOND]}, b={"tasks": [FAILED, SECOND]}, stats={"pages": 3})
    dataset = read_task_files(tmp_path, Settings().limits)

    assert [(q.text, set(q.gold), q.answer, set(q.answer_documents)) for q in dataset.questions] == [
        ("A ferry has a captain.\nWhere was she born?", {"ferry", "captain"}, "Bergen", {"captain"}),
        (
            "A ferry has a captain.\nThat town has a tower.\nWhen was it built?",
            {"ferry", "captain", "town", "tower"},
            "1562",
            {"tower"},
        ),
    ]
    assert set(dataset.texts) == {"ferry", "captain", "tug", "town", "tower"}
    assert dataset.texts["captain"] == "Liv is of Bergen.\n\nShe rows."
    assert "did not pass verification (1), tasks chained to one that is left out (1)" in dataset.notes[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"tasks": [', "Broken JSON"),
        ('{"tasks": [{"supporting_items": "ferry"}]}', r"tasks\.0\.supporting_items"),
        (json.dumps({"tasks": [FIRST | {"items_and_contents": {}}]}), "without the text of their evidence"),
        (json.dumps({"tasks": [FIRST | {"passed_verification": False}]}), "did not pass verification"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(InvalidInput, match=rf"a\.json.*{cause}"):
        read_task_files(tmp_path / "a.json", Settings().limits)


def test_eval_indexes_and_scores_them(cli, tmp_path):
    write(tmp_path / "web", a={"tasks": [FIRST, SECOND]})
    scores = json.loads(cli("eval", "web", "--effort", "fast", "--json").out)
    assert (scores["questions"], scores["recall@5"], scores["scored"]["answer_found"]) == (2, 1, 2)
    assert json.loads(cli("eval", "web", "--effort", "fast", "--json").out)["collection"] == scores["collection"]
