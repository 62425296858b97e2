"""Write four BEIR folders: python -m benchmarks.offices FOLDER."""

import argparse
from pathlib import Path

from . import claims, mailbox, property, shipping

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
folder = parser.parse_args().folder
for module in (claims, mailbox, property, shipping):
    office = module.build()
    office.write(folder / office.name)
    print(f"{office.name}: {len(office.texts)} documents, {len(office.queries)} questions")
