"""What it would cost to accept a candidate that the ILP rejected."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from efire.decide.ilp import TIE_BREAK, Variables
from efire.engine.database import Database
from efire.solver.forced import solve_forced


@dataclass(frozen=True)
class Margin:
    """The weight lost, and the candidates, by id, that would leave and enter. `proved` is false if time ran out."""

    loss: float
    leaving: list[int]
    entering: list[int]
    proved: bool


def margin(db: Database, folder: Path, candidate: int, time_limit: float = 10) -> Margin:
    """Force in a candidate whose status is 'open'. `db` is `open_run(folder)`."""
    ilp = Variables.load(db, folder / "tables" / "slots.npz")
    facts = np.isin(ilp.ids, db.arrays("SELECT id FROM chosen")["id"])
    before = facts
    if not ilp.is_fact.all():
        before = ilp.problem.greedy(np.r_[np.flatnonzero(facts), np.flatnonzero(~ilp.is_fact)])
    forced = int(np.searchsorted(ilp.ids, candidate))
    # Ties go to the answer as it stands, so that only what must change is listed.
    answer = solve_forced(ilp.problem, ilp.weight + TIE_BREAK * before, before, forced, time_limit)
    leaving, entering = before & ~answer.chosen, answer.chosen & ~before
    loss = round(float(ilp.weight[leaving].sum() - ilp.weight[entering].sum()), 9)
    return Margin(
        loss, ilp.ids[leaving & ilp.is_fact].tolist(), ilp.ids[entering & ilp.is_fact].tolist(), answer.optimal
    )
