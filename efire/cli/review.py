import argparse
from pathlib import Path

from efire.engine.terminal import say
from efire.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder of a run")
    parser.add_argument("--out", type=Path, default=Path("sheet.csv"), help="a .csv or .tsv file (default: sheet.csv)")
    parser.add_argument("-n", "--count", type=int, default=200, metavar="N", help="how many facts (default: 200)")


def run(options: argparse.Namespace) -> int:
    if options.count < 1:
        raise InputError(f"--count is {options.count}. Ask for at least one fact.")

    from efire.runs.review import write_sheet

    count = write_sheet(options.folder, options.out, options.count)
    say(f"Wrote {count:,} facts to {options.out}. Put yes or no under `correct`, or leave it blank if unsure.")
    say(f"Then run again with --method efire-plus --labels {options.out}")
    return 0
