"""hopscout reindex."""

import typer

from hopscout.cli.options import AsJson, CollectionName, Config, Url, connect
from hopscout.cli.terminal import counted, err, line, out, print_json
from hopscout.requests import DEFAULT_COLLECTION


def reindex(
    context: typer.Context,
    collection: CollectionName = DEFAULT_COLLECTION,
    as_json: AsJson = False,
    config: Config = None,
    url: Url = None,
) -> None:
    """Rebuild a collection under the configured embedder and chunking. It serves meanwhile, then switches at once."""
    with connect(context, config, url) as hopscout, err.status(line(f"Rebuilding {collection}")):
        done = hopscout.reindex(collection)
    if as_json:
        print_json(done.model_dump())
    else:
        documents = counted(done.documents, "document")
        out.print(line(f"{collection}: {documents}, by {done.embedder}, in chunks of {done.chunk_tokens} tokens"))
