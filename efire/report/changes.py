"""What changed since the run before, for a page."""

import filecmp
from pathlib import Path

import duckdb

from efire.engine.steps import Info
from efire.errors import InputError
from efire.runs import diff
from efire.runs.folder import read_summary

CHANGES_SHOWN, LONGEST_TEXT = 500, 200
COMPARED = ("facts.parquet", "doubtful.parquet")
MOVES = {"freed": " From rejected to doubtful: {:,}.", "rejected": " From doubtful to rejected: {:,}."}


def what_changed(before: Path | None, after: Path) -> Info | None:
    """None if there is no run before, or it can no longer be read."""
    if before is None:
        return None
    try:
        found = {"causes": diff.causes(*(_without_folders(read_summary(run)) for run in (before, after)))}
        if len(filecmp.cmpfiles(before, after, COMPARED, shallow=False)[0]) == len(COMPARED):
            return found | {"headline": "The facts are the same.", "counts": {}, "rows": []}
        with diff.comparing(before, after) as db:
            headline = diff.headline(db)
            db.run("report/moves")
            db.execute("INSERT INTO changes BY NAME FROM moves")
            counts = diff.tally(db)
            headline += "".join(words.format(counts[kind]) for kind, words in MOVES.items() if kind in counts)
            rows = [
                {"change": kind} | dict(zip(diff.COLUMNS, map(_shortened, row), strict=True))
                for kind in (*reversed(diff.KINDS), *MOVES)
                for row in diff.best_changes(db, kind, CHANGES_SHOWN)
            ]
            return found | {"headline": headline, "counts": counts, "rows": rows}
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
