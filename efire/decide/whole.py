"""An n-ary fact is a node with a triple for each role. It is kept, doubted or dropped whole."""

import numpy as np

from efire.constraints.conflicts import Triples
from efire.constraints.entity_types import with_best_types, with_tags
from efire.constraints.slots import Slots
from efire.decide.finish import stored_columns
from efire.engine.steps import SETTING, Work, step
from efire.solver.problem import Flags, Indices, Problem, Weights, flags


@step(reads="candidates chosen entities relations slots.npz", may_read="periods tags", may_write="chosen candidates")
def keep_whole(work: Work, *, keep_doubtful: bool = SETTING, min_precision: float | None = SETTING) -> None:
    """Drop the n-ary facts that have lost a triple, and take what only they stood in the way of."""
    db = work.db
    db.run("decide/nodes")
    if not db.rows("FROM nodes LIMIT 1"):
        return
    unit, pinned, contending, chosen, doubtful, weight = db.arrays(
        "SELECT * EXCLUDE (id) FROM units ORDER BY id"
    ).values()
    triples = Triples.from_table(db, "candidates", Slots.load(work.file("slots.npz")))
    typed, count = with_tags(db, triples), len(unit)

    def opposed(accepted: Flags) -> Flags:
        return typed.problem.opposed(with_best_types(typed, accepted))[:count] | triples.self_conflicting

    def throughout(holds: Flags) -> Flags:
        return np.asarray(np.bincount(unit, ~holds)[unit] == 0)

    accepted = pinned | throughout(pinned | chosen)
    # A set that was cut to a precision takes no more.
    if not min_precision:
        free = np.flatnonzero(throughout(pinned | (contending & ~opposed(accepted))) & ~accepted)
        accepted |= flags(free[_greedy(triples.problem.subset(free), unit[free], weight[free])], count)
    kept, doubted = (
        np.flatnonzero(accepted & ~pinned),
        ~throughout(~doubtful) & (not keep_doubtful and not min_precision),
    )
    db.load("kept", id=kept, doubtful=doubted[kept])
    db.write("kept", work.folder / "chosen.parquet")
    db.load("incomplete", id=np.flatnonzero(contending & ~accepted & ~opposed(accepted)))
    db.run("decide/whole_candidates")
    db.write(f"(SELECT {stored_columns(db)} FROM whole_candidates)", work.folder / "candidates.parquet")


def _greedy(problem: Problem, unit: Indices, weight: Weights) -> Flags:
    """Take each unit that conflicts with nothing taken nor with itself, by the weight of its weakest triple."""
    accepted, order = np.zeros(len(unit), bool), np.argsort(unit, kind="stable")
    units = np.split(order, np.flatnonzero(np.diff(unit[order])) + 1) if len(unit) else []
    for members in sorted(units, key=lambda members: -weight[members].min()):
        accepted[members] = True
        accepted[members] = not problem.opposed(accepted)[members].any()
    return accepted
