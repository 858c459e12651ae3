import argparse
from pathlib import Path

from efire.engine.terminal import say, show_table
from efire.errors import InputError

SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", type=Path, metavar="DIR", help="the earlier run")
    parser.add_argument(
        "after", type=Path, metavar="DIR", nargs="?", help="the later one (without it: the first DIR's last two runs)"
    )
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write every change to this new file")


def run(options: argparse.Namespace) -> int:
    from efire.result import Result
    from efire.runs.diff import COLUMNS, KINDS, best_changes, causes, changed_values, comparing, headline
    from efire.runs.publish import kept_runs

    folders = [options.before, options.after] if options.after else kept_runs(options.before)[-2:]
    if len(folders) < 2:
        raise InputError(f"{options.before} does not hold two runs. Name a second folder.")
    if options.out and options.out.exists():
        raise InputError(f"{options.out} exists, and will not be replaced. Choose another --out.")
    before, after = map(Result, folders)
    with comparing(before.folder, after.folder) as db:
        say(f"From {folders[0]} to {folders[1]}")
        say(headline(db))
        for line in (*causes(before.summary, after.summary), *changed_values(before.summary, after.summary, "metrics")):
            say(f"  {line}")
        for kind in KINDS:
            if rows := best_changes(db, kind, SHOWN):
                show_table(f"\n{kind.capitalize()}, best first", COLUMNS, rows)
        if options.out:
            db.write_for_spreadsheets("changes", options.out)
        elif db.rows("SELECT change FROM changes GROUP BY change HAVING count(*) > ?", SHOWN):
            say("--out FILE.csv writes them all.")
    return 0
