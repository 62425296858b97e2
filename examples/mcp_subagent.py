"""Call the search as an agent's host does: start `hopscout mcp`, and use its tools."""

import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp import Client, StdioServerParameters

from hopscout import SearchAgent


async def show(progress: float, total: float | None, message: str | None) -> None:
    print(f"... {message}")


async def ask(question: str, data_dir: str) -> None:
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "hopscout", "mcp"], env={**os.environ, "HOPSCOUT_DATA_DIR": data_dir}
    )
    async with Client(command) as tools:
        found = await tools.call_tool("search", {"query": question, "collection": "notes"}, progress_callback=show)
    if found.is_error:
        raise SystemExit(found.content[0].text)
    for source in found.structured_content["sources"]:
        print(f"{source['doc_id']}: {source['justification']}")


with TemporaryDirectory() as scratch:
    with SearchAgent(data_dir=scratch) as agent:
        agent.ingest(Path(__file__).with_name("notes"), "notes")
    asyncio.run(ask("Who approved the part that failed in March?", scratch))
