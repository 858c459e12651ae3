import argparse
from pathlib import Path

from efire.engine.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="RUN", help="one of the folders in OUT/runs")


def run(options: argparse.Namespace) -> int:
    from efire.runs.publish import accept

    outcome = accept(options.folder)
    say(f"{outcome.out} now shows {outcome.run}." + (f" It showed {outcome.previous}." if outcome.previous else ""))
    return 0
