"""Chooses the reply from what a rollout has seen: brief when one passage is likely, and wider when none is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hopscout.core.analysis import words
from hopscout.core.naming import bare_title
from hopscout.core.records import Chunk
from hopscout.core.rollout import Choice, Finish, LeadKind
from hopscout.core.text import shorten, titled
from hopscout.scout.planner.findings import Finding
from hopscout.scout.text.terms import spelled_terms


@dataclass(frozen=True)
class _Cutoff:
    """A passage is evidence if its probability is over `floor` plus a `share` of the best one, while there is room."""

    floor: float
    share: float
    same_document: float  # the part of that which suffices where the reply has its document already
    passages: int
    words: int

    def fill(self, chosen: list[Finding], probabilities: Mapping[Finding, float]) -> None:
        best = max(probabilities.values(), default=0)
        length = sum(len(each.chunk.text.split()) for each in chosen)
        for finding in sorted(probabilities, key=lambda each: (-probabilities[each], each.chunk.place)):
            if len(chosen) == self.passages or length >= self.words:
                return
            is_familiar = any(each.chunk.version == finding.chunk.version for each in chosen)
            needed = min(best, self.floor + self.share * best) * (self.same_document if is_familiar else 1)
            if finding not in chosen and probabilities[finding] >= needed:
                chosen.append(finding)
                length += len(finding.chunk.text.split())


_QUICK, _WHOLE = _Cutoff(0.025, 0.15, 0.4, 8, 1000), _Cutoff(0.021, 0.05, 0.25, 16, 1400)
_WORDS_NAMED = 4
_HOW = {
    LeadKind.REFERENCE: "{origin} refers to this document as “{phrase}”.",
    LeadKind.TITLE: "{origin} mentions “{phrase}”, which is this document's title.",
    LeadKind.HEADING: "{origin} mentions “{phrase}”, which is a heading here.",
    LeadKind.NAME: "{origin} mentions “{phrase}”, which appears here too.",
    LeadKind.DOCUMENT: "Found by searching the rest of {origin}.",
}


def choose(question: str, findings: dict[str, Finding], confidence: float, quick: bool = False) -> Finish:
    """What the first search alone would return and then, unless `quick`, what the whole rollout adds."""
    ranked, chosen = list(findings.values()), list[Finding]()
    if confidence:  # it is 0 where nothing is related
        _QUICK.fill(chosen, {each: each.first for each in ranked})
        if not quick:
            _WHOLE.fill(chosen, {each: each.probability for each in ranked})
    terms, held = spelled_terms(question), set[str]()
    evidence = []
    for finding in (each for each in ranked if each in chosen):
        new = set(words(titled(finding.chunk.heading, finding.chunk.text))) - held
        adds = [term for term in terms if term in new]
        why = _justify(finding, findings, [terms[term] for term in adds], is_first=not held)
        evidence.append(Choice(finding.chunk.id, why, finding.probability))
        held.update(adds)
    rest = [
        Choice(each.chunk.id, _justify(each, findings, [], False), each.probability)
        for each in ranked
        if each not in chosen
    ]
    return Finish(tuple(evidence), tuple(rest), confidence=confidence)


def label(chunk: Chunk) -> str:
    return f"“{shorten(chunk.heading or chunk.doc_id, 60)}”"


def _justify(finding: Finding, findings: dict[str, Finding], adds: Sequence[str], is_first: bool) -> str:
    how = "Found by searching for the question."
    if finding.lead and (origin := findings.get(finding.lead.origin)):
        names_origin = finding.lead.kind is LeadKind.NAME and finding.lead.phrase == bare_title(origin.chunk.title)
        form = "It mentions {origin}." if names_origin else _HOW[finding.lead.kind]
        how = form.format(origin=label(origin.chunk), phrase=shorten(finding.lead.phrase, 60))
    named = ", ".join(f"“{word}”" for word in adds[:_WORDS_NAMED])
    return f"{how} It {'holds' if is_first else 'adds'} {named}." if adds else how
