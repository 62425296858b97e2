"""Turn cases into records and questions, and check that each question has one chain.

A case maps fields to values. A link such as "claim policy" is a record that ties two fields; its wordings are
separated by "|". A link that ends in "*" is written three times with different values, and the newest holds.
"""

import random
from collections import defaultdict
from datetime import date, timedelta
from itertools import pairwise, product

from training.corpus import Corpus, Question

GIVEN = "Amara Tobias Ines Kwame Priya Callum Noor Mateo Hana Declan Zofia Imran Lucía Wendell Maeve Søren".split()
FAMILY = "Okafor Brandt Reyes Whitlock Nair Haddad Novak Tran Dunne Müller Abara Pruitt Castell Yilmaz Roe".split()
OTHER = [f"{a} {b}" for a, b in product(("Олег", "Павел", "Игорь"), ("Седов", "Жуков", "Панин", "Громов"))]
OTHER += [a + b for a, b in product("王陈林赵", ("秀兰", "建华", "晓东"))]
OTHER += [f"{a} {b}" for a, b in product(("سمير", "ليلى", "كريم"), ("منصور", "حداد"))]
PLACES = "Alder Birch Copper Dover Elm Fenwick Garnet Harrow Ivy Juniper Kestrel Larch Marlow Norcott Osprey".split()


class Office:
    def __init__(self, name, seed):
        self.name, self.rng = name, random.Random(seed)
        self.texts, self.queries, self.used = {}, [], set()
        self.edges = defaultdict(list)
        self.staff = [self.person() for _ in range(9)]

    def fresh(self, make):
        while (value := make()).casefold() in self.used:
            pass
        self.used.add(value.casefold())
        return value

    def pick(self, wordings):
        return self.rng.choice(wordings.split("|"))

    def person(self):
        choice = self.rng.choice
        return self.fresh(lambda: choice(OTHER) if self.rng.random() < 0.2 else f"{choice(GIVEN)} {choice(FAMILY)}")

    def code(self, shape):
        return self.fresh(lambda: "".join(self.rng.choice("0123456789") if c == "#" else c for c in shape))

    def named(self, endings):
        return self.fresh(lambda: f"{self.rng.choice(PLACES)} {self.pick(endings)}")

    def day(self):
        return date(2023, 1, 1) + timedelta(self.rng.randrange(900))

    def add(self, wordings, values, day, asides, long):
        rng = self.rng
        stamp = day.strftime(self.pick("%Y-%m-%d|%d %B %Y|%b %d, %Y"))
        text = self.pick(wordings).format(**values, date=stamp, staff=rng.choice(self.staff))
        head, split, body = text.rpartition("\n\n")
        parts = [body]
        words = rng.randint(420, 860) if rng.random() < long else rng.choice((0, 0, 45, 70))
        while len(" ".join(parts).split()) < words:
            aside = self.pick(asides).format(n=rng.randint(2, 28), staff=rng.choice(self.staff))
            if words > 100 or aside not in parts:
                parts.insert(rng.randint(0, len(parts)) if words > 100 else len(parts), aside)
        text = head + split + "".join(p + self.pick(" | | |\n") for p in parts).strip()
        key = self.code("##########")
        self.texts[key] = text.lower() if rng.random() < 0.12 else text
        return key

    def fill(self, cases, links, redraw, dead_ends, asides, long=0.0):
        self.cases = cases
        for case in cases:
            for link, wordings in links.items():
                source, target = link.rstrip("*").split()
                days = sorted({self.day() for _ in range(3 if link.endswith("*") else 1)})
                for day in days:
                    values = case if day == days[-1] else {**case, target: redraw()}
                    key = self.add(wordings, values, day, asides, long)
                    self.edges[case[source], target].append((day, key, values[target], link.endswith("*")))
        while len(self.texts) < 400:
            self.add(dead_ends, self.rng.choice(cases), self.day(), asides, long)

    def walk(self, start, fields):
        """Return the only chain's documents and the values along it, or raise ValueError."""
        keys, values = [], [start]
        for field in fields:
            *older, (day, key, value, dated) = sorted(self.edges[values[-1], field])
            if older and (not dated or older[-1][0] == day):
                raise ValueError(f"{values[-1]} has more than one {field}")
            if any(v.casefold() not in self.texts[key].casefold() for v in (values[-1], value)):
                raise ValueError(f"{key} does not state its link")
            if any(v.casefold() in self.texts[key].casefold() for v in values[:-1]):
                raise ValueError(f"{key} is a shortcut")
            keys.append(key)
            values.append(value)
        return keys, values

    def ask(self, questions):
        """Take (count, path, type, wordings) rows; an empty type stands for the number of hops."""
        cases = self.rng.sample(self.cases, len(self.cases))
        for count, path, kind, wordings in questions:
            first, *fields = path.split()
            options = wordings.split("|")
            for i in range(count):
                starts = [cases.pop()[first] for _ in range(2 if kind == "comparison" else 1)]
                text = options[i % len(options)].format(*starts)
                chains = [self.walk(start, fields) for start in starts]
                gold = {key: link for keys, values in chains for key, link in zip(keys, pairwise(values), strict=True)}
                answers = [values[-1] for _, values in chains]
                if any(v.casefold() in text.casefold() for _, values in chains for v in values[1:]):
                    raise ValueError(f"names a link: {text}")
                if len(gold) > 5 or len(set(answers)) < len(answers):
                    raise ValueError(f"too long or tied: {text}")
                text = text.lower() if self.rng.random() < 0.15 else text
                self.queries.append(Question(text, gold, kind or f"{len(fields)}-hop"))

    def corpus(self, seed):
        documents = [{"id": key, "text": text} for key, text in sorted(self.texts.items())]
        return Corpus(f"{self.name}-{seed}", documents, self.queries)
