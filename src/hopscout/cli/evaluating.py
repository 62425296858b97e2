"""The eval command."""

from pathlib import Path
from typing import Annotated

import typer

from hopscout.cli.options import AsJson, Config, Url, connect
from hopscout.cli.terminal import ingest_progress, out, print_json, progress_bar
from hopscout.results import Effort


def evaluate(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="A folder with corpus.jsonl, queries.jsonl and qrels.tsv.")],
    effort: Annotated[Effort, typer.Option(help="How much work to spend.")] = Effort.STANDARD,
    limit: Annotated[int | None, typer.Option(min=1, help="Ask only the first so many questions.")] = None,
    as_json: AsJson = False,
    config: Config = None,
    url: Url = None,
) -> None:
    """Score searches against a BEIR folder's labels. The index is kept for the next run."""
    from hopscout.evaluation import beir, run  # numpy is slow to import

    with connect(context, config, url) as hopscout:
        dataset = beir.read_dataset(folder, hopscout.settings.limits)
        with ingest_progress() as on_progress:
            collection = run.index_corpus(hopscout, dataset, on_progress)
        with progress_bar() as bar:
            questions = bar.track(dataset.questions[:limit], description="Searching")
            scores = run.evaluate(hopscout, collection, questions, effort.value)
    if as_json:
        print_json(scores)
    else:
        for name, value in scores.items():
            out.print(f"{name:<16}{value}")
