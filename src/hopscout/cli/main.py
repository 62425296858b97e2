"""The hopscout command. Results go to standard output, progress to standard error."""

import io
import sys
from typing import Annotated

import typer

from hopscout import __version__
from hopscout.cli import (
    attaching,
    batching,
    diffing,
    doctoring,
    documents,
    evaluating,
    keys,
    reindexing,
    searching,
    serving,
    synthesizing,
)
from hopscout.cli.mcp import mcp
from hopscout.cli.options import Config, Url
from hopscout.cli.terminal import out, print_error, show_log
from hopscout.errors import ConfigError, HopscoutError, InvalidInput, UnsupportedFilter

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(asked: bool) -> None:
    if asked:
        out.print(f"hopscout {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    config: Config = None,
    url: Url = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Multi-hop search: a question goes in; ranked, justified passages come out."""


app.command()(serving.demo)
app.command()(documents.ingest)
app.command()(searching.search)
app.command()(searching.grep)
app.command()(documents.read)
app.command()(documents.delete)
app.command()(documents.collections)
app.command()(attaching.attach)
app.command()(documents.repair)
app.command()(reindexing.reindex)
app.command()(batching.batch)
app.command()(diffing.diff)
app.command("eval")(evaluating.evaluate)
app.command()(synthesizing.synth)
app.command()(serving.serve)
app.command()(mcp)
app.command()(doctoring.doctor)
app.add_typer(keys.keys, name="keys")
app.add_typer(keys.tenants, name="tenants")
app.command()(keys.usage)


def main() -> None:
    show_log()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks a character
    try:
        app(prog_name="hopscout")
    except HopscoutError as error:
        print_error(str(error))
        sys.exit(2 if isinstance(error, InvalidInput | ConfigError | UnsupportedFilter) else 1)
