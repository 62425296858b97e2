"""Turn wordings into records, and find each question's gold by walking the facts those records state."""

import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

FIRST = "Aoife Bram Carys Dele Esme Farid Greta Huw Imran Jolene Kofi Lucía Maren Niall Oksana Priya".split()
LAST = "Ashby Brandt Cullen Dacosta Eze Fairlie Gill Haddad Iqbal Janssen Kovač Lomax Müller Nwosu".split()
SCRIPTS = [
    ("Ирина Ольга Дарья Вера".split(), "Соколова Орлова Белова Зуева".split(), " "),
    ("Νίκος Πέτρος Άρης".split(), "Παππάς Βλάχος Δούκας".split(), " "),
    ("王 陈 林 赵".split(), "秀英 志强 建华 晓梅".split(), ""),
    ("سمير كريم يوسف".split(), "حداد منصور خليل".split(), " "),
]
ROOTS = "Alder Bexley Corran Dunmore Elvet Fenwick Garth Harlow Ketton Linden Marlow Norcott Orwell Penrose".split()
# One question a case: a number is that many hops, c a comparison, l the latest.
PLAN = "1 2 2 2 3 3 3 3 4 4 4 4 4 c c l l".split()
CASES = 34


@dataclass
class Chain:
    """Five linked things and the four records between them. Alternative wordings are separated by |."""

    things: list[str]  # patterns for Corpus.value
    steps: list[str]  # each links {a} to {b}; the second also states the amount {n}
    asks: list[str]  # questions of one to four hops that start at {a}
    compare: str  # compares the amounts reached from {a} and {b}
    updates: str  # dated news {b} about the third thing
    states: str
    latest: str
    mentions: list[str]  # dead ends that name the second, third and fourth thing


def names(text, value):
    return re.search(rf"(?<!\w){re.escape(value.casefold())}(?!\w)", text.casefold()) is not None


def require(holds, problem):
    if not holds:
        raise ValueError(problem)


class Corpus:
    def __init__(self, name, chains, asides, long):
        self.rng = random.Random(f"records/{name}")
        self.name, self.asides = name, asides.split("|")
        self.docs, self.queries, self.used = {}, [], set()
        self.facts = defaultdict(list)
        cases = [[self.case(chain) for _ in range(CASES)] for chain in chains]
        if long:
            for key in self.rng.sample(list(self.docs), len(self.docs) // 10):
                self.docs[key] = self.lengthen(self.docs[key])
        for chain, starts in zip(chains, cases, strict=True):
            for i, kind in enumerate(PLAN):
                self.ask(chain, kind, starts[i], starts[i + len(PLAN)])

    def pick(self, wordings):
        return self.rng.choice(wordings.split("|"))

    def value(self, pattern):
        """An unused value: # is a digit, ^ a capital, and {person}, {mail} and {root} are names."""
        choice = self.rng.choice
        for _ in range(10_000):
            person = f"{choice(FIRST)} {choice(LAST)}"
            if self.rng.random() < 0.25:
                first, last, gap = choice(SCRIPTS)
                person = choice(first) + gap + choice(last)
            mail = f"{choice(FIRST)[0]}.{choice(ROOTS)}".lower()
            value = self.pick(pattern).format(person=person, mail=mail, root=choice(ROOTS))
            value = re.sub(r"[#^]", lambda m: choice("123456789" if m[0] == "#" else "BDFHKLNRTW"), value)
            if value not in self.used:
                self.used.add(value)
                return value
        raise ValueError(f"no values left for {pattern}")

    def day(self, low, high):
        return date(2024, 1, 1) + timedelta(self.rng.randrange(low, high))

    def record(self, wordings, day, **fields):
        stamp = day.strftime(self.pick("%Y-%m-%d|%d %B %Y|%d %b %Y"))
        text = self.pick(wordings).format(d=stamp, **fields)
        if self.rng.random() < 0.4:
            text += " " + self.aside()
        key = f"{self.rng.getrandbits(48):012x}"
        self.docs[key] = text.lower() if self.rng.random() < 0.15 else text
        return key

    def aside(self):
        day = self.pick("Monday|Tuesday|Wednesday|Thursday|Friday")
        return self.rng.choice(self.asides).format(k=self.rng.randint(2, 19), w=day)

    def lengthen(self, text):
        parts, words = [], self.rng.randint(420, 850)
        while len(" ".join([text, *parts]).split()) < words:
            parts.append(" ".join(self.aside() for _ in range(2)))
        parts.insert(self.rng.randint(0, len(parts)), text)
        return "\n\n".join(parts)

    def case(self, chain):
        things = [self.value(pattern) for pattern in chain.things]
        for i, wordings in enumerate(chain.steps):
            a, b, day = things[i], things[i + 1], self.day(10 * i, 10 * i + 10)
            key = self.record(wordings, day, a=a, b=b, n=self.value("###|#,###"))
            self.facts[i, a].append((day, b, key))
        for _ in range(self.rng.choice([0, 1, 1, 2, 2])):
            i = self.rng.randrange(3)
            self.record(chain.mentions[i], self.day(40, 400), a=things[i + 1])
        if self.rng.random() < 0.15:
            self.history(chain, things[2])
        return things[0]

    def history(self, chain, subject):
        for i, state in enumerate(self.rng.sample(chain.states.split("|"), 3)):
            day = self.day(50 + 170 * i, 220 + 170 * i)
            self.facts["news", subject].append((day, state, self.record(chain.updates, day, a=subject, b=state)))

    def walk(self, at, hops):
        gold, links = [], []
        for step in range(hops):
            found = self.facts[step, at]
            require(len(found) == 1, f"{at} leads {len(found)} ways")
            _, to, key = found[0]
            both = [k for k, text in self.docs.items() if names(text, at) and names(text, to)]
            require(both == [key], f"{at} and {to} must share exactly one record")
            gold.append(key)
            links.append(at := to)
        return gold, links

    def ask(self, chain, kind, start, other):
        gold, links = self.walk(start, int(kind) if kind.isdigit() else 2)
        if kind == "c":
            more, further = self.walk(other, 2)
            gold, links, wordings, kind = gold + more, links + further, chain.compare, "comparison"
        elif kind == "l":
            if not self.facts["news", links[-1]]:
                self.history(chain, links[-1])
            *earlier, last = sorted(self.facts["news", links[-1]])
            require(earlier[-1][0] < last[0], "two updates tie for the latest")
            gold, wordings, kind = [*gold, last[2]], chain.latest, "latest"
        else:
            wordings, kind = chain.asks[int(kind) - 1], f"{kind}-hop"
        text = self.pick(wordings).format(a=start, b=other)
        require(not any(names(text, link) for link in links), f"names a link: {text}")
        require([k for k, doc in self.docs.items() if names(doc, start)] == gold[:1], f"unclear start: {text}")
        require(len(set(gold)) == len(gold) <= 5, f"bad gold: {text}")
        text = text.lower() if self.rng.random() < 0.15 else text
        self.queries.append(
            ({"_id": f"{self.name}-{len(self.queries)}", "text": text, "metadata": {"type": kind}}, gold)
        )

    def write(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        docs = [{"_id": key, "text": text} for key, text in sorted(self.docs.items())]
        for file, rows in {"corpus.jsonl": docs, "queries.jsonl": [query for query, _ in self.queries]}.items():
            (folder / file).write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
        qrels = "".join(f"{query['_id']}\t{key}\t1\n" for query, gold in self.queries for key in gold)
        (folder / "qrels.tsv").write_text("query-id\tcorpus-id\tscore\n" + qrels, "utf-8")
