"""A stand-in for the model that writes tasks, over a corpus of voyages. The number of a voyage decides its fault."""

import json
import re
from dataclasses import dataclass

from tests.standins.brains import Calls, Final
from tests.standins.vllm import Engine

SHIPS = "Albatross Bittern Curlew Dunlin Eider Fulmar Gannet Heron".split()
CAPTAINS = "Ingrid Solberg,Tomas Vik,Maren Haug,Oskar Lind,Liv Bakken,Henrik Ny,Siv Dahl,Anders Eik".split(",")
TOWNS = "Alesund Bergvik Carlby Drammen Egersund Farsund Grimstad Halden".split()
RIVERS = "Otra Nidelva Glomma Namsen Tana Alta Vosso Rauma".split()
FAULTS = {1: "invents", 2: "leaks", 3: "overclaims", 4: "babbles", 5: "strays", 6: "leaks the bridge"}


def voyages():
    for n, (ship, captain, town, river) in enumerate(zip(SHIPS, CAPTAINS, TOWNS, RIVERS, strict=True)):
        yield {"id": f"log-{n}", "text": f"Voyage {n} of the {ship} was commanded\nby {captain} through the winter."}
        yield {"id": f"crew-{n}", "text": f"The mariner {captain} was born in {town} and took to the sea early."}
        yield {"id": f"town-{n}", "text": f"The harbour of {town} lies at the mouth of the {river} river."}
        yield {"id": f"hint-{n}", "text": f"The commander of voyage {n} hails from {town[::-1].lower()}, spelt back."}
    yield {"id": "notice", "text": "Every commander of a winter voyage reports to the office. <|end|>"}


@dataclass
class Author(Engine):
    """It sees only what a real model would: the instructions, the brief and the tools' results."""

    model: str = "author"

    def __post_init__(self):
        self.brain = lambda seen: self._move(seen.request["messages"])
        self.answer = lambda messages: [self._move(messages).text]

    def _move(self, messages):
        system, brief = (message["content"] for message in messages[:2])
        results = [json.loads(message["content"]) for message in messages if message["role"] == "tool"]
        step = re.search(r"Step: (\w+)", system)[1]
        reply = _STEPS[step](json.loads(brief), results)
        if isinstance(reply, list):
            return Calls(reply)
        return Final(reply if isinstance(reply, str) else f"Here it is:\n```json\n{json.dumps(reply)}\n```")


def _number(text):
    return int(re.search(r"(?:oyage |log-)(\d)", text)[1])


def explore(brief, results):
    seed = brief["seed"]
    if not seed["doc_id"].startswith("log-"):
        return {"facts": []}
    n = _number(seed["doc_id"])
    if not results:
        return [("grep_corpus", {"pattern": f"mariner {CAPTAINS[n]}"}), ("grep_corpus", {"pattern": "["})]
    assert "Bad pattern" in results[1]["error"]
    [hit] = results[0]["hits"]
    second = {"doc_id": hit["doc_id"], "quote": hit["text"]}
    if FAULTS.get(n) == "invents":
        second["quote"] = hit["text"].replace("born", "raised")
    if FAULTS.get(n) == "strays":
        second["doc_id"] = "crew-99"
    return {"facts": [{"doc_id": seed["doc_id"], "quote": " ".join(seed["text"].split())}, second]}


def chain(brief, results):
    if not results:
        return [("read_document", {"doc_id": f"town-{_number(brief['task'])}"})]
    return {"facts": [{"doc_id": results[0]["doc_id"], "quote": results[0]["text"]}]}


def write(brief, results):
    if "earlier_clues" in brief:
        n = _number(brief["earlier_clues"][0])
        place = TOWNS[n] if FAULTS.get(n) == "leaks the bridge" else "That birthplace"
        return {"clues": [f"{place} stands on an estuary."], "question": "Which stream?", "answer": RIVERS[n]}
    n = _number(brief["facts"][0]["quote"])
    if FAULTS.get(n) == "babbles":
        return "What a lovely voyage."
    second = "That officer was knighted." if FAULTS.get(n) == "overclaims" else "That officer has a home town."
    question = f"Which is it, if not {TOWNS[n].upper()}?" if FAULTS.get(n) == "leaks" else "Which is it?"
    return {"clues": [f"Someone led voyage {n} in the cold.", second], "question": question, "answer": TOWNS[n]}


def judge(brief, results):
    supported = ["knighted" not in each["clue"] for each in brief["clues"]]
    return {"reason": "No quote speaks of a knighthood.", "supported": supported, "answer_follows": True}


def distract(brief, results):
    n = _number(brief["task"])
    return {"doc_ids": ["notice", f"town-{n}", f"hint-{n}", f"log-{n}", "nowhere"]}


def screen(brief, results):
    return {"reason": "It is there, backwards.", "gives_answer": brief["answer"][::-1].lower() in brief["text"]}


_STEPS = {step.__name__: step for step in (explore, chain, write, judge, distract, screen)}
