"""Check the answer, rank its facts, and give each rejected candidate its reason."""

from typing import TypedDict

import numpy as np

from efire.constraints.conflicts import ConflictError, Triples
from efire.constraints.entity_types import with_best_types, with_tags
from efire.constraints.slots import Slots
from efire.engine.database import Database, identifier
from efire.engine.steps import Work, step
from efire.settings.fields import PERIOD_COLUMNS, TYPE_COLUMNS
from efire.solver.arrays import flags

# Columns that the result has only if the query finds something to put in them.
OPTIONAL_COLUMNS = {
    ("subject_name", "object_name"): "FROM entities WHERE label IS NOT NULL",
    TYPE_COLUMNS: "FROM tags",
    PERIOD_COLUMNS: "FROM periods",
}
# Each file's rows, and what orders them.
ROWS = {
    "facts": ("(FROM accepted WHERE NOT doubtful)", "rank"),
    "doubtful": ("(FROM accepted WHERE doubtful)", "rank"),
    "rejected": ("losers", "id"),
}
# Sorting named rows takes a kilobyte for each, so a long result is sorted a slice at a time.
SLICE, MOST_SLICES = 2**20, 8


class RankReport(TypedDict):
    candidates: int
    facts: int
    doubtful: int
    rejected: int
    reasons: dict[str, int]


@step(
    reads="candidates chosen entities relations slots.npz",
    may_read="periods tags types kb_conflicts",
    writes="facts doubtful rejected facts.csv doubtful.csv rejected.csv",
    summarised=True,
)
def rank(work: Work, first_stage: str, last_stage: str) -> RankReport:
    """Check the answer, rank its facts, and give each rejected candidate its reason."""
    db = work.db
    db.run("decide/ranked", last_stage=last_stage)
    _check_and_blame(db, Slots.load(work.file("slots.npz")))
    db.run("decide/results", first_stage=first_stage)
    unused = [name for group, query in OPTIONAL_COLUMNS.items() if not db.rows(f"{query} LIMIT 1") for name in group]
    unused += [name for name in db.columns("candidates") if not db.has("candidates", name)]
    [(accepted, doubtful)] = db.rows("SELECT count(*), count(*) FILTER (doubtful) FROM ranked")
    total = db.value("SELECT count(*) FROM candidates")
    sizes = {"facts": accepted - doubtful, "doubtful": doubtful, "rejected": total - accepted}
    for table, (rows, order) in ROWS.items():
        columns = ", ".join(
            identifier(name) for name in db.columns(f"FROM {rows}") if name not in (*unused, "id", "doubtful")
        )
        slices, parts = min(sizes[table] // SLICE + 1, MOST_SLICES), []
        width = (total if order == "id" else accepted) // slices + 1
        for number in range(slices):
            parts.append(work.scratch / f"{table}-{number}.parquet")
            among = f"{order} BETWEEN {number * width} AND {(number + 1) * width - 1}"
            db.write(f"(SELECT {columns} FROM {rows} WHERE {among} ORDER BY {order}, id)", parts[-1])
        db.concatenate(parts, path := work.folder / f"{table}.parquet")
        db.view(table, path)
        db.write_for_spreadsheets(table, path.with_suffix(".csv"))

    reasons = dict(db.rows("SELECT reason, count(*) FROM rejected GROUP BY ALL ORDER BY ALL"))
    rejected = sum(reasons.values())
    return {
        "candidates": accepted + rejected,
        "facts": accepted - doubtful,
        "doubtful": doubtful,
        "rejected": rejected,
        "reasons": reasons,
    }


def _check_and_blame(db: Database, slots: Slots) -> None:
    """Make `blame`, `overruling` and `chosen_tags`. No accepted fact may be blamed, whatever the solver claimed."""
    triples = Triples.from_table(db, "candidates", slots)
    typed, count = with_tags(db, triples), len(triples.subject)
    best_first = db.arrays("SELECT id FROM ranked ORDER BY rank, id")["id"]
    accepted = with_best_types(typed, flags(best_first, count))
    precedence = np.full(len(accepted), count)
    precedence[best_first] = np.arange(len(best_first))
    typed.blame(db, accepted, precedence)
    db.load("overruling", id=np.flatnonzero(triples.overruling(accepted[:count])))
    db.load("chosen_tags", id=np.flatnonzero(accepted[count:]))
    if broken := db.rows("FROM blame SEMI JOIN ranked USING (id) LIMIT 1"):
        raise ConflictError(f"The answer breaks {broken[0][2:]}, so it was not written. Please report this.")
