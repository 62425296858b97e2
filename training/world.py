"""A made-up organisation: its things, the records that tie them together, and the chains through those records."""

import datetime
import random
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from training.naming import Naming

COMMON = yaml.safe_load(Path(__file__).with_name("chatter.yaml").read_bytes())
SLOT = re.compile(r"\{(\w+)\}")
_OTHER = "other_"
_SHARE = re.compile(r"(.*?)(?: ([01]?\.\d+))?")
_STEP = re.compile(r"(?:(\w+)>)?(\w+)(?:\.(\w+))?")
_DEEPEST = 7  # a thing may lead to another of its kind, and that must end


@dataclass(eq=False)
class Record:
    kind: str
    values: dict[str, str]
    day: datetime.date
    doc_id: str = ""
    text: str = ""


class World:
    def __init__(self, domain: dict, chance: random.Random, cases: int) -> None:
        self._domain, self._chance, self._naming = domain, chance, Naming(chance)
        self._lists = COMMON["lists"] | domain.get("lists", {})
        self._sharing = chance.choice((0.5, 0.8, 1, 1))
        self._miscased = chance.choice((0, 0, 0.15, 0.3))
        self._kinds = {slot: slot for slot in domain["things"]} | domain.get("roles", {})
        self._lists["colleague"] = [self._naming.fresh("person", "colleague") for _ in range(3 + cases // 3)]
        self.known: dict[str, list[str]] = {slot: [] for slot in domain["things"]}
        self.records: list[Record] = []
        for _ in range(cases):
            self._thing(next(iter(domain["things"])), [])

    def fill(self, template: str, values: dict[str, str], asking: bool = False) -> str:
        def written(found: re.Match) -> str:
            slot = found[1]
            if slot.startswith(_OTHER):
                known = self.known[slot.removeprefix(_OTHER)]
                return self._chance.choice([name for name in known if name not in values.values()] or ["none"])
            value = values.get(slot) or self._value(slot, [])
            if slot in self._kinds and re.search(r"[\d@]", value) and self._chance.random() < self._miscased:
                return value.upper() if value.islower() else value.lower()
            in_records, *in_questions = value.split(" // ")
            return self._chance.choice(in_questions) if asking and in_questions else in_records

        return SLOT.sub(written, template)

    def aside(self, record: Record) -> str:
        """A sentence that mentions another thing of a kind that the record has."""
        kind = self._chance.choice([self._kinds[slot] for slot in record.values if slot in self._kinds])
        return self.fill(self._chance.choice(COMMON["asides"]).replace("{it}", f"{{{_OTHER}{kind}}}"), record.values)

    def chain(self, asked: dict, first: Record, anchors: list[str]) -> list[tuple[Record, set[str]]] | None:
        """Each record with the values that it must show. None if a step is ambiguous."""
        chain: list[tuple[Record, set[str]]] = []
        for step in asked["path"]:
            by, kind, into = _STEP.fullmatch(step).groups()
            if not chain:
                known = {slot: first.values[slot] for slot in anchors}
            elif by:
                known = {into or self._domain["records"][kind]["about"]: chain[-1][0].values[by]}
            else:
                known = {slot: value for slot, value in chain[-1][0].values.items() if slot in self._kinds}
            found = [record for record in self.records if record.kind == kind and _agree(record.values, known)]
            if len(found) > 1 and asked.get("pick") and self._domain["records"][kind].get("revised"):
                found = [(max if asked["pick"] == "latest" else min)(found, key=lambda record: record.day)]
            if len(found) != 1 or any(found[0] is record for record, _ in chain):
                return None
            links = {value for slot, value in known.items() if slot in found[0].values}
            if chain:
                chain[-1][1].update(links)
            chain.append((found[0], links))
        chain[-1][1].add(chain[-1][0].values[asked["answer"]])
        return chain

    def _value(self, slot: str, under_way: list[str]) -> str:
        if slot in self._kinds:
            return self._thing(self._kinds[slot], under_way)
        if slot in self._lists:
            return str(self._chance.choice(self._lists[slot]))
        number = self._chance.randrange
        values = {
            "date": self._naming.spell(self._naming.day()),
            "amount": f"{number(90, 90000):,}",
            "n": number(2, 60),
        }
        return str(values[slot])

    def _thing(self, slot: str, under_way: list[str]) -> str:
        style, share = _SHARE.fullmatch(self._domain["things"][slot]).groups()
        others = [name for name in self.known[slot] if name not in under_way]
        reused = 1 if len(under_way) >= _DEEPEST else float(share or 0) * self._sharing
        if others and under_way and self._chance.random() < reused:
            return self._chance.choice(others)
        name = self._naming.fresh(style, slot, lambda pattern: self.fill(pattern, {}))
        self.known[slot].append(name)
        for kind, record in self._domain["records"].items():
            if record["about"] == slot and len(under_way) <= _DEEPEST:
                fewest, most = record.get("times", (1, 4) if record.get("revised") else (1, 1))
                for _ in range(self._chance.randint(fewest, most)):
                    day = self._naming.day()
                    values = {slot: name, "date": self._naming.spell(day)}
                    slots = [each for text in record["texts"] for each in SLOT.findall(text)]
                    for each in slots:
                        if each not in values and not each.startswith(_OTHER):
                            values[each] = self._value(each, [*under_way, name])
                    self.records.append(Record(kind, {s: v for s, v in values.items() if s in slots}, day))
        return name


def _agree(one: dict[str, str], other: dict[str, str]) -> bool:
    shared = one.keys() & other.keys()
    return bool(shared) and all(one[slot] == other[slot] for slot in shared)
