"""Choose the facts whose judgement would teach the model most, and write them as a sheet to fill in."""

from pathlib import Path

import numpy as np
from scipy import sparse

from efire.database import Database
from efire.errors import InputError
from efire.plus.model import chance
from efire.plus.traits import trait_matrix
from efire.read.sources import sources
from efire.read.tables import open_table
from efire.run_folder import open_run, read_summary
from efire.solver.problem import Flags, Indices, Weights
from efire.writing import replacing

POOL = 30_000


def write_sheet(folder: Path, out: Path, count: int) -> int:
    """Write up to `count` facts of the run in `folder` that have no label yet. Return how many."""
    read_summary(folder)
    if out.suffix.lower() not in (".csv", ".tsv"):
        raise InputError(
            f"{out}: the sheet is written as .csv or .tsv, which any spreadsheet opens. Name one of those."
        )
    _spare_answers(out)
    with open_run(folder) as db:
        db.run("plus_review", pool=max(POOL, count))
        ids, judged, log_odds, lot = db.arrays("FROM reviewable ORDER BY id").values()
        asked = ids[most_telling(trait_matrix(db, "reviewable")[0], log_odds, judged, lot, count)]
        db.load("asked", id=asked, place=np.arange(len(asked)))
        db.run("plus_sheet")
        with replacing(out) as path:
            db.write_for_spreadsheets("sheet", path)
    return len(asked)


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


def most_telling(rows: sparse.csr_array, log_odds: Weights, judged: Flags, lot: Weights, count: int) -> Indices:
    """Pick rows one by one, each to take the most variance out of the predictions for all of them.

    A doubtful fact tells more than a sure one, and most about traits that many facts share and few labels have
    tested. Traits are taken as independent. Each gain is scaled by a draw from `lot`, which spreads the picks over the
    whole range of odds: a sample of close calls alone would leave the ends of the scale uncalibrated.
    """
    doubt = chance(log_odds) * chance(-log_odds)
    information = sparse.csr_array(sparse.diags_array(doubt) @ rows.power(2))
    reach, known = information.sum(axis=0), 1 + judged @ information
    luck, taken, picks = 1 / (1e-9 - np.log1p(-lot)), judged.copy(), []
    for _ in range(min(count, int((~judged).sum()))):
        pick = int(np.argmax(np.where(taken, -1, luck * (information @ (reach / known**2)))))
        known += information[[pick]].toarray()[0]
        taken[pick] = True
        picks.append(pick)
    return np.array(picks, int)
