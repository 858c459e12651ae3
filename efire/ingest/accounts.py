"""Account for every row of the input: it is used, repeated or skipped."""

from pathlib import Path

from efire.engine.database import Database
from efire.engine.steps import Info, Work
from efire.ingest.mentions import FileReport


def grouped_remarks(file_names: list[str], files: list[FileReport]) -> list[str]:
    about: dict[str, list[str]] = {}
    for name, file in zip(file_names, files, strict=True):
        if file["remarks"]:
            about.setdefault("; ".join(file["remarks"]), []).append(Path(name).name)
    return [f"{names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: {said}." for said, names in about.items()]


def copy_notes(db: Database) -> list[str]:
    """After sql/ingest/repeats.sql."""
    pairs = db.rows("FROM named_copies")
    more = f" So it is with {len(pairs) - 1:,} more files." if pairs[1:] else ""
    return [f"{copy} holds the same table as {first}, which counts once.{more}" for copy, first in pairs[:1]]


def account_of(name: str, info: FileReport, in_repeats: int) -> Info:
    """Every row of a file is used, repeated or skipped."""
    repeated = info["repeated"] + in_repeats
    counts = {"used": info["rows"] - repeated - info["skipped"], "repeated": repeated, "skipped": info["skipped"]}
    return {"name": name, "format": info["format"], "scores": info["scores"], "rows": info["rows"], **counts}


def save_skipped(work: Work, rows: dict[str, int]) -> str:
    work.db.execute(
        """CREATE VIEW skipped AS SELECT name AS file, row, reason, subject, relation, object, score
        FROM skipped_rows JOIN files USING (file) ORDER BY ALL"""
    )
    work.save("skipped")
    work.db.write_for_spreadsheets("skipped", work.folder / "skipped.csv")
    return f"Skipped {rows['skipped']:,} of {rows['rows']:,} rows: skipped.csv says why."
