"""What training and the benchmarks search: documents, and questions with the documents that they need."""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Question:
    text: str
    gold: dict[str, tuple[str, ...]]  # by document: phrases, one of which a chunk must hold; with none, the first chunk
    kind: str = ""
    among: tuple[str, ...] = ()  # search only these documents, as in a small collection


@dataclass
class Corpus:
    name: str
    documents: list[dict]
    questions: list[Question] = field(default_factory=list)

    def write_beir(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        documents = [{"_id": each["id"], **{k: v for k, v in each.items() if k != "id"}} for each in self.documents]
        queries = [{"_id": str(n), "text": q.text, "metadata": {"type": q.kind}} for n, q in enumerate(self.questions)]
        for name, rows in (("corpus", documents), ("queries", queries)):
            lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            (folder / f"{name}.jsonl").write_text("".join(lines), "utf-8")
        qrels = (f"{n}\t{id}\t1\n" for n, question in enumerate(self.questions) for id in question.gold)
        (folder / "qrels.tsv").write_text("query-id\tcorpus-id\tscore\n" + "".join(qrels), "utf-8")


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def read_beir(folder: Path) -> Corpus:
    gold: dict[str, dict[str, tuple[str, ...]]] = {}
    for query, document, _ in list(csv.reader((folder / "qrels.tsv").read_text().splitlines(), delimiter="\t"))[1:]:
        gold.setdefault(query, {})[document] = ()
    documents = [
        {"id": row["_id"], "title": row.get("title"), "text": row["text"], "metadata": row.get("metadata")}
        for row in read_lines(folder / "corpus.jsonl")
    ]
    rows = read_lines(folder / "queries.jsonl")
    questions = [Question(row["text"], gold[row["_id"]], row.get("metadata", {}).get("type", "")) for row in rows]
    return Corpus(folder.name, documents, questions)


def untitled(corpus: Corpus, separators: tuple[str, ...] = (". ",)) -> Corpus:
    """With every title moved into its text."""
    documents = [
        {**each, "title": None, "text": f"{each['title']}{separators[n % len(separators)]}{each['text']}"}
        for n, each in enumerate(corpus.documents)
    ]
    return Corpus(f"{corpus.name}-untitled", documents, corpus.questions)
