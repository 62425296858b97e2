"""scout's recall and precision, as Markdown tables. Exits with 1 if a goal is missed.

python -m benchmarks.records /tmp/records
python -m benchmarks.tangled_records /tmp/tangled
python -m benchmarks.everyday_records /tmp/everyday
python -m benchmarks.quality DATA /tmp/records /tmp/tangled /tmp/everyday --data-dir /tmp/hopscout-quality

DATA holds the BEIR folders hotpotqa, 2wiki and musique.
"""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from hopscout import SearchAgent
from training.corpus import Corpus, Question, read_beir, read_lines, untitled

GOALS = {"hotpotqa": (0.97, 0.75), "2wiki": (0.98, 0.85), "musique": (0.80, 0.55), "records": (0.95, 0.80)}
COLUMNS = ("Recall@5", "Recall@10", "Precision", "F1", "Turns", "Pairs")
_CHUNKS_ASKED = 30  # enough for ten documents, though some have several chunks

Row = dict[str, float]


class Examination:
    def __init__(self, agent: SearchAgent) -> None:
        self._agent = agent
        self.verdicts: list[tuple[str, bool]] = []

    def ask(self, corpus: Corpus, questions: list[Question], effort: str = "standard") -> list[Row]:
        if (corpus.name, len(corpus.documents)) not in {(c.name, c.documents) for c in self._agent.collections()}:
            self._agent.add(corpus.documents, corpus.name)
        with ThreadPoolExecutor(3) as pool:
            return list(pool.map(lambda question: self._row(corpus.name, question, effort), questions))

    def expect(self, what: str, value: float, least: float) -> None:
        self.verdicts.append((f"{what}: {value:.3f}, goal {least:.3f}", round(value, 6) >= round(least, 6)))

    def _row(self, collection: str, question: Question, effort: str) -> Row:
        result = self._agent.search(question.text, collection, effort=effort, top_k=_CHUNKS_ASKED)
        assert not result.degraded, result.degraded
        ranked, gold = list(dict.fromkeys(source.doc_id for source in result.sources)), set(question.gold)
        chosen = {source.doc_id for source in result.sources if source.evidence}
        return {f"Recall@{k}": len(gold.intersection(ranked[:k])) / len(gold) for k in (5, 10)} | {
            "Precision": len(chosen & gold) / max(1, len(chosen)),
            "F1": 2 * len(chosen & gold) / (len(chosen) + len(gold)),
            "Turns": result.turns,
            "Pairs": result.usage.reranked_pairs,
            "Empty": not chosen,
        }


def shown(name: str, rows: list[Row]) -> Row:
    means = {column: fmean(row[column] for row in rows) for column in rows[0]}
    cells = (f"{means[column]:.{1 if column in ('Turns', 'Pairs') else 3}f}" for column in COLUMNS)
    print(f"| {name} | {len(rows)} | {' | '.join(cells)} |", flush=True)
    return means


def lower_cased(questions: list[Question]) -> list[Question]:
    return [replace(question, text=question.text.lower()) for question in questions]


def examine_public(exam: Examination, corpus: Corpus, efforts: list[str]) -> None:
    name, questions = corpus.name, corpus.questions
    plain = shown(name, exam.ask(corpus, questions))
    exam.expect(f"{name} recall@5", plain["Recall@5"], GOALS[name][0])
    exam.expect(f"{name} F1", plain["F1"], GOALS[name][1])
    lower = shown(f"{name}, lower case", exam.ask(corpus, lower_cased(questions)))
    exam.expect(f"{name} in lower case", lower["Recall@5"], plain["Recall@5"] - 0.02)
    bare = shown(f"{name}, titles in the text", exam.ask(untitled(corpus, ("\n",)), questions))
    exam.expect(f"{name} with titles in the text", bare["Recall@5"], plain["Recall@5"] - 0.04)
    for effort in efforts:
        shown(f"{name}, `{effort}`", exam.ask(corpus, questions, effort))


def examine_single_hop(exam: Examination, corpus: Corpus, path: Path) -> None:
    questions = [Question(row["text"], {row["gold"]: ()}) for row in read_lines(path)]
    rows = exam.ask(corpus, questions)
    standard, fast = shown("single hop", rows), shown("single hop, `fast`", exam.ask(corpus, questions, "fast"))
    exam.expect("single hop recall@5 against fast", standard["Recall@5"], fast["Recall@5"])
    exam.verdicts.append((f"single hop, median turns: {(turns := median(row['Turns'] for row in rows))}", turns == 1))


def examine_records(exam: Examination, folder: Path, strangers: list[Question]) -> None:
    name, records, by_kind = folder.name, list(map(read_beir, sorted(folder.iterdir()))), defaultdict(list)
    for corpus in records:
        for question, row in zip(corpus.questions, exam.ask(corpus, corpus.questions), strict=True):
            by_kind[question.kind].append(row)
    means = shown(name, [row for rows in by_kind.values() for row in rows])
    for kind, rows in sorted(by_kind.items()):
        shown(f"{name}, {kind}", rows)
    exam.expect(f"{name} recall@5", means["Recall@5"], GOALS["records"][0])
    exam.expect(f"{name} F1", means["F1"], GOALS["records"][1])
    rows = [row for corpus in records for row in exam.ask(corpus, lower_cased(corpus.questions))]
    exam.expect(f"{name} in lower case", shown(f"{name}, lower case", rows)["Recall@5"], means["Recall@5"] - 0.02)
    rows = [row for at, corpus in enumerate(records) for row in exam.ask(corpus, strangers[at :: len(records)])]
    exam.expect(f"2wiki's questions with no evidence in {name}", fmean(row["Empty"] for row in rows), 0.9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("records", type=Path, nargs="+", help="folders of BEIR folders")
    parser.add_argument("--data-dir", required=True, type=Path, help="the indexes are kept here between runs")
    parser.add_argument("--limit", type=int, default=100)
    parser.add_argument("--also", nargs="*", default=["fast"], help="other efforts to run on the public sets")
    arguments = parser.parse_args()

    public = {name: read_beir(arguments.data / name) for name in GOALS if name != "records"}
    for corpus in public.values():
        del corpus.questions[arguments.limit :]
    print(f"| Questions | n | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 2)}")
    with SearchAgent(data_dir=arguments.data_dir) as agent:
        exam = Examination(agent)
        for folder in arguments.records:
            examine_records(exam, folder, public["2wiki"].questions)
        examine_single_hop(exam, public["musique"], arguments.data / "musique/single-hop.jsonl")
        for corpus in public.values():
            examine_public(exam, corpus, arguments.also)
    print(*(f"{'met   ' if met else 'MISSED'} {goal}" for goal, met in exam.verdicts), sep="\n")
    sys.exit(not all(met for _, met in exam.verdicts))


if __name__ == "__main__":
    main()
