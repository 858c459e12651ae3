"""What changed since the run before, for a page."""

import filecmp
from pathlib import Path

import duckdb

from efire.engine.steps import Info
from efire.errors import InputError
from efire.runs import diff
from efire.runs.folder import read_summary

CHANGES_SHOWN, LONGEST_TEXT = 1000, 300


def what_changed(before: Path | None, after: Path) -> Info | None:
    """None if there is no run before, or it can no longer be read."""
    if before is None:
        return None
    try:
        found = {"causes": diff.causes(*(_without_folders(read_summary(run)) for run in (before, after)))}
        if filecmp.cmp(before / "facts.parquet", after / "facts.parquet", shallow=False):
            return found | {"headline": "The facts are the same.", "counts": dict.fromkeys(diff.KINDS, 0), "rows": []}
        with diff.comparing(before, after) as db:
            rows = [
                {"change": kind} | dict(zip(diff.COLUMNS, map(_shortened, row), strict=True))
                for kind in reversed(diff.KINDS)
                for row in diff.best_changes(db, kind, CHANGES_SHOWN)
            ]
            return found | {"headline": diff.headline(db), "counts": diff.tally(db), "rows": rows}
    except (InputError, OSError, duckdb.Error):
        return None


def _shortened(value: object) -> object:
    return value[:LONGEST_TEXT] + "…" if isinstance(value, str) and len(value) > LONGEST_TEXT else value


def _without_folders(summary: Info) -> Info:
    """A report is sent to others, who need not see where its inputs lie."""
    inputs = {
        role: [each | {"path": each["path"] and Path(each["path"]).name} for each in files]
        for role, files in summary["inputs"].items()
    }
    return summary | {"inputs": inputs}
