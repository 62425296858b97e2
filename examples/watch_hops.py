"""Index a folder, and watch a search follow one document to the next."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hopscout import ActionEvent, ResultEvent, SearchAgent

with TemporaryDirectory() as scratch, SearchAgent(data_dir=scratch) as agent:
    agent.ingest(Path(__file__).with_name("notes"), "notes")
    for event in agent.stream("Who approved the part that failed in March?", "notes"):
        if isinstance(event, ActionEvent):
            print(f"Turn {event.turn}: {event.reasoning}")
        elif isinstance(event, ResultEvent):
            for source in event.sources:
                print(f"{source.doc_id}: {source.justification}")
