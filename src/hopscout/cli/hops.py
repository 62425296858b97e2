"""Shows a search as it happens, and then its sources."""

from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding

from hopscout.calls import Call, GrepCorpus, PruneChunks, ReadDocument, SearchCorpus
from hopscout.cli.terminal import counted, err, line, out
from hopscout.errors import Unavailable
from hopscout.events import ActionEvent, DegradedEvent, Event, ObservationEvent, ResultEvent
from hopscout.results import SearchResult, Source, Step
from hopscout.text import shorten

_NAMES_SHOWN = 3


def follow(events: Iterable[Event], console: Console = err) -> SearchResult:
    for event in events:
        match event:
            case ActionEvent():
                console.print(line((f"Turn {event.turn}  ", "bold cyan"), _one_line(event.reasoning, 160)))
            case ObservationEvent():
                for step in event.steps:
                    verb, target = _describe(step.call)
                    console.print(line((f"  {verb:<7}", "cyan"), _one_line(target, 110)))
                    if not isinstance(step.call, PruneChunks) or step.error:
                        console.print(line((f"         → {_found(step)}", "red" if step.error else "dim")))
            case DegradedEvent():
                console.print(line((f"  degraded: {event.reason}", "yellow")))
            case ResultEvent():
                return event.result
    raise Unavailable("The search ended without a result")


def print_result(result: SearchResult) -> None:
    for rank, source in enumerate(result.sources, 1):
        out.print()
        print_source(source, f"{rank}. ", f"score {source.score:.2f}{'' if source.evidence else ', not evidence'}")
        _print_indented(source.justification, "green" if source.evidence else "dim")
    if not result.sources:
        out.print("The search was cut short before it found evidence." if result.degraded else "No evidence found.")
    out.print()
    summary = [counted(result.turns, "turn"), f"{result.timings.total_ms / 1000:.1f} s"]
    if result.policy != "none":
        summary = [result.policy, *summary]
    if result.degraded:
        summary.append(f"degraded: {', '.join(result.degraded)}")
    err.print(line((" · ".join(summary), "dim")))


def print_source(source: Source, prefix: str = "", remark: str = "") -> None:
    place = ", ".join(filter(None, [f"{source.doc_id} [{source.start}:{source.end}]", remark]))
    out.print(line((prefix + _one_line(source.title or source.doc_id, 100), "bold"), (f"  {place}", "dim")))
    _print_indented(source.text)


def _print_indented(text: str, style: str = "") -> None:
    out.print(Padding(line((text, style)), (0, 0, 0, 3), expand=False), soft_wrap=False)


def _describe(call: Call) -> tuple[str, str]:
    match call:
        case SearchCorpus(leads=()):
            return "search", call.query
        case SearchCorpus():
            return "follow", _some(list(call.leads), 5)
        case GrepCorpus():
            return "grep", call.pattern
        case ReadDocument():
            return "read", call.doc_id
        case PruneChunks():
            return "prune", counted(len(call.chunk_ids), "chunk")
        case _:
            return "error", call.name


def _found(step: Step) -> str:
    names = list(dict.fromkeys(_one_line(shown.title or shown.doc_id, 40) for shown in step.shown))
    return step.error or _some(names, _NAMES_SHOWN) or step.note or "nothing"


def _some(names: list[str], most: int) -> str:
    return "; ".join(names[:most]) + (f" (+{len(names) - most})" if len(names) > most else "")


def _one_line(text: str, width: int) -> str:
    return shorten(" ".join(text.split()), width)
