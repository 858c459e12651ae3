import argparse
from pathlib import Path

from efire.engine.terminal import say
from efire.runs.verdicts import ROLES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder of a run or an audit")
    for role in ROLES:
        words = f"{role} to add to the run's own"
        parser.add_argument(f"--{role}", type=Path, action="append", default=[], metavar="PATH", help=words)


def run(options: argparse.Namespace) -> int:
    from efire.cli.overview import show_overview
    from efire.report.changes import what_changed
    from efire.runs.publish import latest_run
    from efire.workbench.again import out_of, run_again, run_in

    before, out = run_in(options.folder), out_of(options.folder)
    if audited := run_again(before, out, {role: getattr(options, role) for role in ROLES}):
        say(f"{audited['suspects']:,} of {audited['facts']:,} facts are worth a look. Files are in {out}.")
        return 0
    show_overview(out)
    if changes := what_changed(before, latest_run(out) or out):
        say(changes["headline"])
    return 0
