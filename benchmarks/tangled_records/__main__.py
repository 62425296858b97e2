"""Write each corpus to FOLDER/NAME/."""

import argparse
from pathlib import Path

from . import arbitration, ferries, studio

BUILDERS = {"ferries": ferries.build, "arbitration": arbitration.build, "studio": studio.build}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tangled_records", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name, build in BUILDERS.items():
        corpus = build(f"{name}-{arguments.seed}")
        corpus.write(arguments.folder / name)
        print(f"{name}: {len(corpus.records)} documents, {len(corpus.questions)} questions")


if __name__ == "__main__":
    main()
