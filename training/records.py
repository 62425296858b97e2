"""Made-up company records, most with no titles, and questions whose chains run through them.

python -m training.records DOMAIN FOLDER [--seed N] [--cases N]     writes a BEIR folder

A domain is a YAML file in domains/, and logistics.yaml explains the format. The seed also chooses the manner of a
corpus: its kinds of code, its script and letter case, how long its documents are, and how much chatter it has.
"""

import argparse
import random
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import yaml

from training.corpus import Corpus, Question
from training.naming import Naming

DOMAINS = Path(__file__).with_name("domains")
_COMMON = yaml.safe_load(Path(__file__).with_name("chatter.yaml").read_bytes())
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass
class Record:
    kind: str
    values: dict[str, str]
    day: object
    doc_id: str = ""


class World:
    def __init__(self, domain: dict, chance: random.Random, cases: int) -> None:
        self._domain, self._chance, self._naming = domain, chance, Naming(chance)
        self._lists = _COMMON["lists"] | domain.get("lists", {})
        self._sharing = chance.choice((0.3, 0.7, 1, 1))
        if domain.get("staffed"):
            self._lists["colleague"] = [self._naming.fresh("person", "colleague") for _ in range(3 + cases // 3)]
        self.known: dict[str, list[str]] = {slot: [] for slot in domain["things"]}
        self.records: list[Record] = []
        for _ in range(cases):
            self._thing(next(iter(domain["things"])))

    def fill(self, template: str, values: dict[str, str]) -> str:
        return _SLOT.sub(lambda slot: values.get(slot[1]) or self._value(slot[1]), template)

    def _value(self, slot: str) -> str:
        if slot in self._domain["things"]:
            return self._thing(slot)
        if slot in self._lists:
            return str(self._chance.choice(self._lists[slot]))
        number = self._chance.randrange
        values = {
            "date": self._naming.spell(self._naming.day()),
            "amount": f"{number(90, 90000):,}",
            "n": number(2, 60),
        }
        return str(values[slot])

    def _thing(self, slot: str) -> str:
        style, *shared = self._domain["things"][slot].split()
        if self.known[slot] and shared and self._chance.random() < float(shared[0]) * self._sharing:
            return self._chance.choice(self.known[slot])
        name = self._naming.fresh(style, slot)
        self.known[slot].append(name)
        for kind, record in self._domain["records"].items():
            if record["about"] == slot:
                fewest, most = record.get("times", (1, 4) if record.get("revised") else (1, 1))
                for _ in range(self._chance.randint(fewest, most)):
                    day = self._naming.day()
                    slots = dict.fromkeys(slot for text in record["texts"] for slot in _SLOT.findall(text))
                    given = {slot: name, "date": self._naming.spell(day)}
                    self.records.append(Record(kind, {s: given.get(s) or self._value(s) for s in slots}, day))
        return name

    def chain(self, asked: dict, first: Record, anchors: list[str]) -> list[Record] | None:
        """None if a step is ambiguous."""
        chain: list[Record] = []
        for kind in asked["path"]:
            before = chain[-1].values if chain else {slot: first.values[slot] for slot in anchors}
            known = {slot: value for slot, value in before.items() if not chain or slot in self.known}
            found = [r for r in self.records if r.kind == kind and _agree(r.values, known)]
            if len(found) > 1 and asked.get("pick") and self._domain["records"][kind].get("revised"):
                found = [(max if asked["pick"] == "latest" else min)(found, key=lambda record: record.day)]
            if len(found) != 1:
                return None
            chain += found
        return chain


def _agree(one: dict[str, str], other: dict[str, str]) -> bool:
    shared = one.keys() & other.keys()
    return bool(shared) and all(one[slot] == other[slot] for slot in shared)


def generate(name: str, seed: int, cases: int, questions: int) -> Corpus:
    domain, chance = yaml.safe_load((DOMAINS / f"{name}.yaml").read_bytes()), random.Random(f"{name}{seed}")
    domain.setdefault("staffed", seed % 8 >= 4)
    domain["titled"] = seed % 8 >= 6
    world = World(domain, chance, cases)
    documents = _documents(domain, world, chance)
    found = {}
    for _ in range(questions * 20):
        if len(found) < questions and (question := _question(chance.choice(domain["questions"]), world, chance)):
            found[question.text] = question
    return Corpus(f"{name}-{seed}", documents, list(found.values()))


def _documents(domain: dict, world: World, chance: random.Random) -> list[dict]:
    case = chance.choice((str, str, str, str, str.lower, str.lower, _sometimes_lower(chance)))
    long_share, padding, chatter = (
        chance.choice((0, 0, 0.1, 0.3)),
        chance.choice((0, 1, 3)),
        chance.choice((0, 0.2, 0.6)),
    )
    wordings, dated = chance.choice((1, 9, 9)), chance.random() < 0.3
    bundled = chance.choice([*domain["records"], *[None] * 3 * len(domain["records"])])
    filler = [*_COMMON["filler"], *domain.get("filler", [])]
    frames = _COMMON["frames"] if domain.get("staffed") else []
    frame = chance.choice(["{body}"] * 2 + frames) if frames else "{body}"
    if frames:
        filler = [*chance.sample(filler, 20), *domain.get("filler", []), *_COMMON["office"]]

    def padded(sentences: list[str], most: int) -> str:
        return " ".join(
            world.fill(part, {})
            for sentence in sentences
            for part in (sentence, *chance.sample(filler, chance.randint(0, most)))
        )

    documents: list[dict] = []
    bundle: dict | None = None
    for record in chance.sample(world.records, len(world.records)):
        text = world.fill(chance.choice(domain["records"][record.kind]["texts"][:wordings]), record.values)
        text = world.fill(frame, {"body": text, **({"date": record.values["date"]} if "date" in record.values else {})})
        if record.kind == bundled and bundle and len(bundle["text"]) < 1500:  # a digest of many records
            bundle["text"] += "\n\n" + text
            record.doc_id = bundle["id"]
            continue
        if chance.random() < long_share:
            sentences = [chance.choice(filler), *re.split(r"(?<=[a-z]{3}\.) ", text)]
            text = "\n\n".join(padded([sentence], 26) for sentence in sentences)
        record.doc_id = f"{chance.randrange(16**8):08x}"
        metadata = {"date": record.day.isoformat()} if dated else None
        documents.append({"id": record.doc_id, "text": padded([text], padding), "metadata": metadata})
        if domain["titled"]:  # as a file's name or a subject would: by its kind, with its date or its subject
            subject = record.values[domain["records"][record.kind]["about"]]
            documents[-1]["title"] = f"{record.kind.title()} {subject if len(record.kind) % 2 else record.day}"
        bundle = documents[-1] if record.kind == bundled else bundle
    for _ in range(int(chatter * len(documents))):
        slot = chance.choice([slot for slot, names in world.known.items() if names])
        template = chance.choice(_COMMON["people" if domain["things"][slot].startswith("person") else "things"])
        text = world.fill(template, {"it": chance.choice(world.known[slot])})
        documents.append({"id": f"{chance.randrange(16**8):08x}", "text": padded([text], padding)})
    if frames:
        asked = [
            word for each in domain["questions"] for word in re.findall(r"\b[a-z]{5,}\b(?!\d?})", each["texts"][0])
        ]
        for name in [name for names in world.known.values() for name in names]:
            for template in chance.sample(_COMMON["dead_ends"], chance.choice((0, 0, 1, 2))):
                text = world.fill(frame, {"body": world.fill(template, {"it": name, "word": chance.choice(asked)})})
                documents.append({"id": f"{chance.randrange(16**8):08x}", "text": padded([text], padding)})
    return [{**document, "text": case(document["text"])} for document in documents]


def _sometimes_lower(chance: random.Random):
    return lambda text: chance.choice((text, text, text.lower(), text.lower(), text.upper()))


def _question(asked: dict, world: World, chance: random.Random) -> Question | None:
    template = chance.choice(asked["texts"])
    slots = _SLOT.findall(template)
    anchors = [slot for slot in slots if not slot.endswith("2")]
    starts = [record for record in world.records if record.kind == asked["path"][0]]
    gold: dict[str, tuple[str, ...]] = {}
    values: dict[str, str] = {}
    for suffix in ("", "2") if len(anchors) < len(slots) else ("",):  # a comparison has two branches
        if not starts or not (chain := world.chain(asked, chance.choice(starts), anchors)) or chain[0].doc_id in gold:
            return None
        values |= {slot + suffix: chain[0].values[slot] for slot in anchors}
        links = [set(one.values.items()) & set(other.values.items()) for one, other in pairwise(chain)]
        needed = {value for link in links for slot, value in link if slot in world.known}
        needed |= {chain[0].values[slot] for slot in anchors} | {chain[-1].values[asked["answer"]]}
        for record in chain:
            gold[record.doc_id] = (*gold.get(record.doc_id, ()), *sorted(needed.intersection(record.values.values())))
    kind = asked.get("pick") or ("comparison" if len(anchors) < len(slots) else f"{len(asked['path'])}-hop")
    return Question(world.fill(template, values), gold, kind) if len(gold) <= 5 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", choices=sorted(path.stem for path in DOMAINS.glob("*.yaml")))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=80)
    arguments = parser.parse_args()
    generate(arguments.domain, arguments.seed, arguments.cases, questions=100).write_beir(arguments.folder)


if __name__ == "__main__":
    main()
