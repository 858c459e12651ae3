"""Add up each candidate's terms, and say which candidates are strong enough to outweigh a learnt constraint."""

import numpy as np

from efire.conflicts import Triples
from efire.constraints.slots import Slots
from efire.plus.model import UNCALIBRATED, load_model
from efire.steps import Output, Work

STRONG_LOG_ODDS = -1.0


def weigh_evidence(
    work: Work,
    names: Output,
    constraints: Output,
    decided: Output,
    gathered: Output,
    described: Output,
    models: list[Output],
    *,
    soft_constraints: bool,
) -> None:
    """Write `candidates`, which have a `probability` if there is a model."""
    db = work.db
    terms = (load_model(models[0].folder / "model.json") if models else UNCALIBRATED).terms(db)
    log_odds = np.sum(list(terms.values()), axis=0).round(9)
    db.load("weighted", id=np.arange(len(log_odds)), log_odds=log_odds, **terms)
    db.run("plus_candidates", strong=STRONG_LOG_ODDS if soft_constraints else None)

    triples = Triples.from_table(db, "judged", Slots.load(constraints.folder))
    pinned = db.arrays("SELECT status = 'pinned' AS pinned FROM judged ORDER BY id")["pinned"]
    barred = triples.self_conflicting | (triples.problem.opposed(pinned) if pinned.any() else False)
    db.load("barred", id=np.flatnonzero(barred))
    db.execute(
        f"""CREATE VIEW candidates AS SELECT * {"" if models else "EXCLUDE (probability)"} REPLACE (
            CASE WHEN status = 'blocked' AND id NOT IN (FROM barred) THEN 'open' ELSE status END AS status
        ) FROM judged ORDER BY id"""
    )
    work.save("candidates")
