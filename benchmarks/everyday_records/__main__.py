"""Write each corpus to FOLDER/NAME/."""

import argparse
from pathlib import Path

from . import boatyard, ombudsman, roastery

BUILDERS = {"boatyard": boatyard.build, "ombudsman": ombudsman.build, "roastery": roastery.build}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everyday_records", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name, build in BUILDERS.items():
        corpus = build(arguments.seed)
        corpus.write_beir(arguments.folder / name)
        print(f"{name}: {len(corpus.documents)} documents, {len(corpus.questions)} questions")


if __name__ == "__main__":
    main()
