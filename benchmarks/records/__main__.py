"""Write the three corpora as BEIR folders: python -m benchmarks.records FOLDER."""

import argparse
from pathlib import Path

from . import billing, planning, workshop
from .shared import Corpus

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
folder = parser.parse_args().folder
for name, module in {"workshop": workshop, "planning": planning, "billing": billing}.items():
    corpus = Corpus(name, module.CHAINS, module.ASIDES, long=module is planning)
    corpus.write(folder / name)
    print(f"{name}: {len(corpus.docs)} documents, {len(corpus.queries)} questions")
