"""Options that several commands share, and the Hopscout that they select."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from hopscout.errors import InvalidInput
from hopscout.sdk.agent import SearchAgent
from hopscout.sdk.client import Client
from hopscout.sdk.operations import Operations
from hopscout.settings import Settings

Config = Annotated[Path | None, typer.Option("--config", help="Settings file. Default: HOPSCOUT_CONFIG.")]
Url = Annotated[str | None, typer.Option("--url", help="Use the service at this URL. Default: HOPSCOUT_URL.")]
CollectionName = Annotated[str, typer.Option("--collection", "-c", help="The collection.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FilterJson = Annotated[str | None, typer.Option("--filter", help="Metadata filter, as JSON.")]


def load_settings(context: typer.Context, config: Path | None, **overrides: Any) -> Settings:
    """--config may stand before the command or after it."""
    return Settings.load(config or context.find_root().params.get("config"), **overrides)


def connect(context: typer.Context, config: Path | None, url: str | None, **overrides: Any) -> Operations:
    settings = load_settings(context, config, **overrides)
    url = url or context.find_root().params.get("url") or settings.url
    return Client(url, settings=settings) if url else SearchAgent(settings)


def json_object(option: str, value: str | None) -> dict[str, Any] | None:
    try:
        parsed = None if value is None else json.loads(value)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{option} is not JSON ({error}). Write it as '{{\"year\": 2024}}'") from None
    if not isinstance(parsed, dict | None):
        raise InvalidInput(f'{option} must be a JSON object, such as {{"team": "legal"}}')
    return parsed
