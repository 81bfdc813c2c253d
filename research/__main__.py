"""Print one experiment's tables as Markdown. Run the same command again to resume it."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from jobnorm.errors import JobnormError
from research import chimera, tagging, titles, wordsim
from research.budget import read_budget
from research.run import Run, over_seeds
from training.stages import Stages

EXPERIMENTS = {
    "wordsim": wordsim.tables,
    "titles": titles.tables,
    "chimera": chimera.tables,
    "tagging": tagging.tables,
}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m research", description=__doc__)
    parser.add_argument("experiment", choices=EXPERIMENTS)
    parser.add_argument("--data", type=Path, required=True, help="docs/research.md lists what it must hold.")
    parser.add_argument("--work", type=Path, default=Path("work"), help="Where stages keep their files.")
    parser.add_argument("--budget", default="small", help="small, paper, or a TOML file.")
    options = parser.parse_args(arguments)
    try:
        budget, experiment = read_budget(options.budget), EXPERIMENTS[options.experiment]
        runs = [experiment(Run(options.data, Stages(options.work), budget, seed)) for seed in budget.seeds]
    except JobnormError as error:
        sys.exit(str(error))
    print("\n".join(map(over_seeds, zip(*runs, strict=True))), end="")


if __name__ == "__main__":
    main()
