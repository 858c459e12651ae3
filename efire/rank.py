"""Check the answer, rank its facts, and give each rejected candidate its reason."""

import numpy as np

from efire.conflicts import ConflictError, Triples
from efire.constraints.slots import Slots
from efire.steps import Info, Output, Work


def rank(
    work: Work, names: Output, constraints: Output, decided: Output, weighed: Output, solved: Output, *, method: str
) -> Info:
    """Write `facts` and `rejected`, as Parquet and as CSV."""
    db = work.db
    db.run("rank", method=method)
    triples = Triples.from_table(db, "candidates", Slots.load(constraints.folder))
    best_first = db.arrays("SELECT id FROM ranked ORDER BY rank, id")["id"]
    count = len(triples.subject)
    precedence = np.full(count, count)
    precedence[best_first] = np.arange(len(best_first))
    triples.blame(db, precedence < count, precedence)
    if broken := db.rows("FROM blame SEMI JOIN ranked USING (id) LIMIT 1"):
        raise ConflictError(f"The answer breaks {broken[0][2:]}, so it was not written. Please report this.")

    db.run("results")
    for table in ("facts", "rejected"):
        work.save(table)
        db.write_for_spreadsheets(table, work.folder / f"{table}.csv")
    reasons = dict(db.rows("SELECT reason, count(*) FROM rejected GROUP BY ALL ORDER BY ALL"))
    rejected = sum(reasons.values())
    return {
        "candidates": len(best_first) + rejected,
        "facts": len(best_first),
        "rejected": rejected,
        "reasons": reasons,
    }
