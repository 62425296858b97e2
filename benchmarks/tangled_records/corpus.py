"""What the corpora share: invented names and codes, wording, padding and the BEIR files."""

import json
import random
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from string import Formatter
from types import SimpleNamespace as Record

LONG_SHARE = 0.06
RECASED_SHARE = 0.15
NON_LATIN_SHARE = 0.2
LATIN_NAMES = (
    "Ada Bram Cosima Dario Edda Femi Greer Hollis Inés Joren Kavya Lorcan Maeve Nuno Oona Piet Søren Tamsin".split(),
    "Ambrell Brisk Calloran Dunmarsh Eskeland Farrowby Gantier Holmqvist Ibekwe Jessamy Kestrow Lindgård Marchetto "
    "Nairne Okonde Pellow Quarrie Rasmund Szalai Tolliver Urquell Varadan Wexcombe Yarrell".split(),
)
NON_LATIN_NAMES = (
    ("{} {}", "Дарья Ирина Зоя Полина".split(), "Ветлугина Ольхова Снегирёва Тальникова".split()),
    ("{} {}", "Δάφνη Ειρήνη Μυρτώ Φοίβη".split(), "Καλαμίδου Λεμονάκη Ροδίτη Σταφυλά".split()),
    ("{} {}", "سلمى نادر هدى وسيم".split(), "الرملي البستاني الكتبي النحاس".split()),
    ("{1}{0}", "雨桐 景澄 若岚 承溪".split(), "柯 闵 邵 岑".split()),
)
TOWNS = "Aldwick Brannoch Corvane Dunlessy Eskmouth Fallowick Garrowby Hestrand Inverlay Kelmsund Ostrevik".split()
OFFICE_TOPICS = "the bicycle shed,the staff choir,the canteen menu,the charity walk,recycling,the book club".split(",")
REMARKS = """\
Opinions on {} remain divided, and nothing was settled
A short paper on {} is to be circulated
Several people have asked for clearer guidance on {}
The arrangements for {} stay as they were
There was a long discussion of {}, mostly on familiar ground
Nobody has objected to the proposal on {}
Written comments on {} are still welcome
The notes on {} turned out to be incomplete and will be redone
More time than expected has been spent on {}
A small working group has offered to look into {}
Feedback on {} has been better than many feared
It would help to have a single checklist for {}""".splitlines()
QUALIFIERS = (
    "for the time being,before the winter break,as was said in the spring,despite the short notice,on the whole,"
    "in the usual way,after some hesitation,as far as anyone can tell,with the busy season ahead,once again"
).split(",")


class Code(str):
    """An identifier, which a writer may type in the other letter case."""


class Corpus(Formatter):
    """Records and questions. A `wordings` argument holds alternative templates, one a line."""

    def __init__(self, seed: str, topics: str) -> None:
        self.rng = random.Random(seed)
        self.topics = topics.split(",")
        self.records: list[Record] = []
        self.questions: list[Record] = []
        self.numbers = self.shuffled(range(10_000, 100_000))
        self.latin_names = self.pairs("{} {}", *LATIN_NAMES)
        self.non_latin_names = self.shuffled(name for script in NON_LATIN_NAMES for name in self.pairs(*script))

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Code) and self.rng.random() < RECASED_SHARE:
            return value.swapcase()
        return format(value, format_spec)

    def shuffled(self, items: Iterable) -> list:
        items = list(items)
        self.rng.shuffle(items)
        return items

    def pairs(self, pattern: str, firsts: list[str], seconds: list[str]) -> list[str]:
        return self.shuffled(pattern.format(*pair) for pair in product(firsts, seconds))

    def person(self) -> str:
        non_latin = self.non_latin_names and self.rng.random() < NON_LATIN_SHARE
        return (self.non_latin_names if non_latin else self.latin_names).pop()

    def number(self) -> int:
        return self.numbers.pop()

    def code(self, pattern: str) -> Code:
        return Code(pattern.format(self.number()))

    def town(self) -> str:
        return self.rng.choice(TOWNS)

    def days(self, count: int, year: int) -> list[date]:
        """Distinct days of one year, earliest first."""
        return [date(year, 1, 1) + timedelta(offset) for offset in sorted(self.rng.sample(range(365), count))]

    def add(self, wordings: str, header: str = "", footer: str = "", day: date | None = None, **facts) -> Record:
        templates = {"header": header, "body": self.rng.choice(wordings.splitlines()), "footer": footer}
        parts = {part: self.format(template, day=day, **facts) for part, template in templates.items()}
        self.records.append(Record(id=f"d{self.number()}", day=day, **parts, **facts))
        return self.records[-1]

    def ask(self, kind: str, wordings: str, *chain: Record, **words: str) -> None:
        """Add a question whose gold is `chain`. Templates reach its records by position."""
        text = self.format(self.rng.choice(wordings.splitlines()), *chain, **words)
        self.questions.append(Record(kind=kind, text=text, gold=[record.id for record in chain]))

    def filler(self, words: int, topics: list[str]) -> str:
        sentences = self.shuffled(product(REMARKS, topics, QUALIFIERS))
        paragraphs: list[str] = []
        while sum(len(paragraph.split()) for paragraph in paragraphs) < words:
            chosen = [sentences.pop() for _ in range(self.rng.randint(2, 4))]
            paragraphs.append(" ".join(f"{remark.format(topic)}, {aside}." for remark, topic, aside in chosen))
        return "\n\n".join(paragraphs)

    def noise(self) -> str:
        return self.filler(25, self.rng.sample(OFFICE_TOPICS + self.topics, 3))

    def lengthen(self) -> None:
        """Bury some records in filler. A third are no question's gold, so length alone gives nothing away."""
        gold = {record_id for question in self.questions for record_id in question.gold}
        count = round(LONG_SHARE * len(self.records))
        needed = self.rng.sample([record for record in self.records if record.id in gold], count - count // 3)
        others = self.rng.sample([record for record in self.records if record.id not in gold], count // 3)
        for record in needed + others:
            before, after = (self.filler(self.rng.randint(250, 490), self.topics + OFFICE_TOPICS) for _ in range(2))
            record.body = f"{before}\n\n{record.body}\n\n{after}"

    def write(self, folder: Path) -> None:
        documents, queries, qrels = [], [], ["query-id\tcorpus-id\tscore"]
        for record in sorted(self.records, key=lambda record: record.id):
            text = "\n\n".join(part for part in (record.header, record.body, record.footer) if part)
            metadata = {"metadata": {"date": record.day.isoformat()}} if record.day else {}
            documents.append(json.dumps({"_id": record.id, "text": text, **metadata}, ensure_ascii=False))
        for number, question in enumerate(self.questions, 1):
            query = {"_id": f"q{number:02}", "text": question.text, "metadata": {"type": question.kind}}
            queries.append(json.dumps(query, ensure_ascii=False))
            qrels += [f"{query['_id']}\t{record_id}\t1" for record_id in question.gold]
        folder.mkdir(parents=True, exist_ok=True)
        for name, lines in (("corpus.jsonl", documents), ("queries.jsonl", queries), ("qrels.tsv", qrels)):
            (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
