"""report.html."""

from pathlib import Path

from efire.steps import Output, Runner


def report(run: Runner, kept: list[Output], folder: Path) -> None:
    """Add report.html to an assembled run folder."""
