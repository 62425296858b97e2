"""What scout is trained on, and what is kept from it."""

import random
from dataclasses import replace
from pathlib import Path

from training.corpus import Corpus, Question, read_beir, read_lines, untitled
from training.episodes import Lesson
from training.offices import claims, mailbox, property, shipping
from training.records import DOMAINS, generate

KEPT_BACK = 100  # the first questions of each public set
_WRITTEN = Path(__file__).with_name("questions")
_SEPARATORS = (". ", "\n", ": ", " ", "\n\n")
_CASES = (24, 10, 30, 20)
_OFFICES = (1, 2, 3)  # seeds


def syllabus(folders: list[Path], seeds: int) -> tuple[list[Corpus], list[Lesson]]:
    chance, lessons = random.Random(0), []
    public = [read_beir(folder) for folder in folders]
    bare = [untitled(corpus, _SEPARATORS) for corpus in public]
    domains = sorted(path.stem for path in DOMAINS.glob("*.yaml"))
    records = [generate(domain, seed, _CASES[seed % len(_CASES)], 26) for domain in domains for seed in range(seeds)]
    records += [
        office.build(seed).corpus(seed) for office in (claims, mailbox, property, shipping) for seed in _OFFICES
    ]
    for corpus, without_titles in zip(public, bare, strict=True):
        written = _written_about(corpus)
        for group, questions in ((corpus.name, corpus.questions[KEPT_BACK:]), *written.items()):
            for question in questions:
                names = [corpus.name, without_titles.name]
                for name in names if len(questions) < 100 else [chance.choice(names)]:
                    lessons.append(Lesson(name, question, group))
                if chance.random() < 0.1:
                    lessons.append(
                        Lesson(chance.choice(names), _in_a_small_collection(question, corpus, chance), "small")
                    )
    lessons += [Lesson(corpus.name, question, "records") for corpus in records for question in corpus.questions]
    for lesson in chance.sample(lessons, len(lessons) // 16):
        elsewhere = chance.choice(
            records if lesson.group != "records" or chance.random() < 0.7 else public + bare or records
        )
        if elsewhere.name != lesson.corpus:
            lessons.append(Lesson(elsewhere.name, Question(lesson.question.text, {}), "unanswerable"))
    lessons += [
        Lesson(corpus.name, _in_a_small_collection(question, corpus, chance), "small, of records")
        for corpus in records
        for question in corpus.questions[:2]
    ]
    return [*public, *bare, *records], lessons


def _written_about(corpus: Corpus) -> dict[str, list[Question]]:
    """Our own questions on a public corpus, model-labelled, since those sets have none that one passage answers."""
    groups: dict[str, list[Question]] = {}
    path = _WRITTEN / f"{corpus.name}.jsonl"
    for row in read_lines(path) if path.exists() else ():
        group = "written, one hop" if len(row["gold"]) == 1 else f"written on {corpus.name}"
        groups.setdefault(group, []).append(Question(row["text"], dict.fromkeys(row["gold"], ())))
    return groups


def _in_a_small_collection(question: Question, corpus: Corpus, chance: random.Random) -> Question:
    others = chance.sample(corpus.documents, chance.choice((0, 1, 3, 8, 30)))
    return replace(question, among=(*question.gold, *(document["id"] for document in others)))
