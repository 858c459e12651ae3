"""Write the facts of a run that are most worth judging, as a sheet to fill in."""

import codecs
from pathlib import Path

import numpy as np

from efire.engine.database import Database
from efire.engine.writing import replacing
from efire.errors import InputError
from efire.evidence.review import most_telling
from efire.evidence.traits import trait_matrix
from efire.read.sources import sources
from efire.read.tables import open_table
from efire.runs.folder import open_run, read_summary

POOL = 30_000


def write_sheet(folder: Path, out: Path, count: int) -> int:
    """Write up to `count` facts of the run in `folder` that have no label yet. Return how many."""
    floor = read_summary(folder)["settings"]["candidate_floor"]
    if out.suffix.lower() not in (".csv", ".tsv"):
        raise InputError(
            f"{out}: the sheet is written as .csv or .tsv, which any spreadsheet opens. Name one of those."
        )
    _spare_answers(out)
    with open_run(folder) as db:
        picked = pick_facts(db, count)
        db.run("read/cell_macros")
        db.run("read/sheet_macros")
        db.run("runs/picked")
        db.run("runs/citations", floor=floor)
        db.run("evidence/sheet")
        with replacing(out) as path:
            db.write_for_spreadsheets("sheet", path)
            # Without this mark, Excel takes the text for Windows-1252.
            path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())
    return picked


def pick_facts(db: Database, count: int) -> int:
    """Make the table `picks`: the `id` of each candidate to judge, and its `place`. Return how many."""
    db.run("evidence/reviewable", pool=max(POOL, count))
    ids, judged, log_odds, lot = db.arrays("FROM reviewable ORDER BY id").values()
    picks = ids[most_telling(trait_matrix(db, "reviewable")[0], log_odds, judged, lot, count)]
    db.load("picks", id=picks, place=np.arange(len(picks)))
    return len(picks)


def _spare_answers(out: Path) -> None:
    if not out.is_file() or not out.stat().st_size:
        return
    with Database() as db:
        try:
            open_table(db, sources(out)[0], ["correct"])
        except InputError:
            raise InputError(f"{out} exists and is no review sheet. Name another file with --out.") from None
        if db.rows("FROM raw WHERE correct IS NOT NULL LIMIT 1"):
            raise InputError(f"{out} has answers in it. Name another file with --out; --labels takes several.")
