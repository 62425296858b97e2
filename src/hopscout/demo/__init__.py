"""The demo's corpus: records of a made-up ferry company, and questions that no single record answers."""

from pathlib import Path

CORPUS = Path(__file__).with_name("harbour.jsonl")
QUESTIONS = (
    "Where is the head office of the company that inspects the vessel on the Skarvøy route?",
    "Who approved the purchase of the part that failed when the Lyngholm crossing was cancelled?",
)
