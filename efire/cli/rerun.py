import argparse
from pathlib import Path

from efire.engine.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a result folder, or one of the runs in it")


def run(options: argparse.Namespace) -> int:
    from efire.rerun import rerun
    from efire.result import Result

    verdict = rerun(Result(options.folder).folder)
    say("The rerun differs:" if verdict.differences else "The rerun matches: the same inputs, facts and metrics.")
    for line in verdict.differences + verdict.circumstances:
        say(f"  {line}")
    return 1 if verdict.differences else 0
