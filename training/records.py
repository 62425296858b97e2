"""Made-up company records, most with no titles, and questions whose chains run through them.

python -m training.records DOMAIN FOLDER [--seed N] [--cases N]     writes a BEIR folder

A domain is a YAML file in domains/, where README.md explains the format. The seed also chooses the manner of a
corpus: its kinds of code, its script and letter case, how long its documents are, and how much chatter it has.
"""

import argparse
import random
import re
from pathlib import Path

import yaml

from training.corpus import Corpus, Question
from training.world import COMMON, SLOT, World

DOMAINS = Path(__file__).with_name("domains")


def generate(name: str, seed: int, cases: int, questions: int) -> Corpus:
    domain, chance = yaml.safe_load((DOMAINS / f"{name}.yaml").read_bytes()), random.Random(f"{name}{seed}")
    domain.setdefault("staffed", chance.random() < 0.25)
    domain["titled"] = chance.random() < 0.15
    domain["digressive"] = seed % 4 == 3
    world = World(domain, chance, cases)
    documents = _documents(domain, world, chance)
    found = {}
    for _ in range(questions * 20):
        if len(found) < questions and (question := _question(chance.choice(domain["questions"]), world, chance)):
            found[question.text] = question
    return Corpus(f"{name}-{seed}", documents, list(found.values()))


def _documents(domain: dict, world: World, chance: random.Random) -> list[dict]:
    case = chance.choice((*[str] * 8, str.lower, _sometimes_lower(chance)))
    long_share, padding, chatter = (
        chance.choice((0, 0.05, 0.08, 0.15)),
        chance.choice((0, 0, 0, 1, 2)),
        chance.choice((0, 0, 0.1, 0.4)),
    )
    wordings, dated = chance.choice((1, 9, 9, 9)), chance.random() < 0.4
    bundled = chance.choice([*domain["records"], *[None] * 6 * len(domain["records"])])
    filler = [*COMMON["filler"], *domain.get("filler", []) * chance.choice((1, 40))]
    frames = COMMON["frames"] if domain.get("staffed") else []
    frame = chance.choice(["{body}"] * 2 + frames) if frames else "{body}"
    if frames:
        filler = [*chance.sample(filler, 20), *domain.get("filler", []), *COMMON["office"]]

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
        record.text = text
        if domain["digressive"] and chance.random() < 0.35:
            text = " ".join(chance.sample([text, world.aside(record)], 2)).strip()
        text = world.fill(frame, {"body": text, "date": record.values.get("date", "")})
        if record.kind == bundled and bundle and len(bundle["text"]) < 1500:  # a digest of many records
            bundle["text"] += "\n\n" + text
            record.doc_id = bundle["id"]
            continue
        if chance.random() < long_share:
            parts = [chance.choice(filler), *re.split(r"(?<=[a-z]{3}\.) |\n\n", text, maxsplit=chance.choice((0, 1)))]
            parts = chance.choice((parts, parts[1:], [*parts[:1] * 2, text]))
            text = "\n\n".join(padded([part], 26) for part in parts)
        record.doc_id = f"{chance.randrange(16**8):08x}"
        metadata = {"date": record.day.isoformat()} if dated else None
        documents.append({"id": record.doc_id, "text": padded([text], padding), "metadata": metadata})
        if domain["titled"]:  # as a file's name or a subject would: by its kind, with its date or its subject
            subject = record.values[domain["records"][record.kind]["about"]]
            documents[-1]["title"] = f"{record.kind.title()} {subject if len(record.kind) % 2 else record.day}"
        bundle = documents[-1] if record.kind == bundled else bundle
    for _ in range(int(chatter * len(documents))):
        slot = chance.choice([slot for slot, names in world.known.items() if names])
        template = chance.choice(COMMON["people" if domain["things"][slot].startswith("person") else "things"])
        text = world.fill(template, {"it": chance.choice(world.known[slot])})
        documents.append({"id": f"{chance.randrange(16**8):08x}", "text": padded([text], padding)})
    for template in chance.choices(domain["noise"], k=len(world.records) // 6) if "noise" in domain else ():
        documents.append({"id": f"{chance.randrange(16**8):08x}", "text": world.fill(template, {})})
    if frames:
        asked = [
            word for each in domain["questions"] for word in re.findall(r"\b[a-z]{5,}\b(?!\d?})", each["texts"][0])
        ]
        for name in [name for names in world.known.values() for name in names]:
            for template in chance.sample(COMMON["dead_ends"], chance.choice((0, 0, 1, 2))):
                text = world.fill(frame, {"body": world.fill(template, {"it": name, "word": chance.choice(asked)})})
                documents.append({"id": f"{chance.randrange(16**8):08x}", "text": padded([text], padding)})
    return [{**document, "text": case(document["text"])} for document in documents]


def _sometimes_lower(chance: random.Random):
    return lambda text: chance.choice((text, text, text.lower(), text.lower(), text.upper()))


def _question(asked: dict, world: World, chance: random.Random) -> Question | None:
    template = chance.choice(asked["texts"])
    slots = SLOT.findall(template)
    anchors = [slot for slot in slots if not slot.endswith("2")]
    starts = [record for record in world.records if record.kind == asked["path"][0]]
    gold: dict[str, tuple[str, ...]] = {}
    values: dict[str, str] = {}
    for suffix in ("", "2") if len(anchors) < len(slots) else ("",):  # a comparison has two branches
        if not starts or not (chain := world.chain(asked, chance.choice(starts), anchors)):
            return None
        if chain[0][0].doc_id in gold:
            return None
        values |= {slot + suffix: chain[0][0].values[slot] for slot in anchors}
        for record, needed in chain:
            needles = sorted(value.split(" // ")[0] for value in needed)
            if not all(needle.casefold() in record.text.casefold() for needle in needles):
                return None  # this wording of the record leaves out a link
            gold[record.doc_id] = (*gold.get(record.doc_id, ()), *needles)
    kind = asked.get("pick") or ("comparison" if len(anchors) < len(slots) else f"{len(asked['path'])}-hop")
    return Question(world.fill(template, values, asking=True), gold, kind) if len(gold) <= 6 else None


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
