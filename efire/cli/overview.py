"""What the terminal shows of a finished run."""

from pathlib import Path

from efire.engine.terminal import say
from efire.result import Result


def show_overview(out: Path) -> None:
    say(Result(out))
    say(f"Files are in {out}: facts.csv, doubtful.csv, rejected.csv, constraints.tsv, summary.json and report.html.")
