"""Stage 2: choose the conflict-free set of open candidates of greatest weight."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np

from efire.constraints.conflicts import Triples
from efire.constraints.entity_types import with_tags
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import SETTING, Info, Work, step
from efire.solver.arrays import Flags, Indices, Weights, flags
from efire.solver.problem import Problem
from efire.solver.solve import solve

TIE_BREAK = 1e-5
LEAST_SECONDS, SECONDS_A_CANDIDATE = 60, 1e-4


@dataclass(frozen=True)
class Variables:
    """The ILP of a run. A variable is an open candidate, by its id, or else a tagger's type."""

    ids: Indices
    is_fact: Flags
    weight: Weights
    problem: Problem

    @classmethod
    def load(cls, db: Database, slots: Path) -> "Variables":
        triples = Triples.from_table(db, "candidates", Slots.load(slots))
        problem = with_tags(db, triples).problem
        db.run("decide/open_candidates")
        ids, weight = db.arrays("FROM open_candidates").values()
        if len(problem) > len(triples.subject):
            settled = db.arrays("SELECT id FROM candidates WHERE status IN ('pinned', 'easy')")["id"]
            free = ~problem.opposed(flags(settled, len(problem)))[ids]
            ids, weight = ids[free], weight[free]
        return cls(ids, ids < len(triples.subject), weight, problem.subset(ids))

    def untied_weight(self, db: Database) -> Weights:
        db.run("decide/tie_breaks")
        ids, hashes = db.arrays("FROM tie_breaks").values()
        return self.weight + TIE_BREAK * np.bincount(ids, hashes)[self.ids]


class IlpReport(TypedDict):
    ilp_objective: float
    optimal: bool
    gap: float
    bound: float
    ilp: Info


# A solver that ran out of time may do better at the next try.
@step(
    reads="candidates triples entities relations slots.npz",
    may_read="periods tags",
    writes="chosen",
    summarised=True,
    is_final=lambda report: report["optimal"],
)
def solve_ilp(work: Work, *, time_limit: float | None = SETTING) -> IlpReport:
    """Choose the conflict-free set of open candidates of greatest weight."""
    ilp = Variables.load(work.db, work.file("slots.npz"))
    seconds = time_limit or max(LEAST_SECONDS, SECONDS_A_CANDIDATE * len(ilp.ids))
    answer = solve(ilp.problem, ilp.untied_weight(work.db), seconds, work.threads, work.spread, work.progress)
    work.db.load("chosen", id=ilp.ids[answer.chosen & ilp.is_fact])
    work.save("chosen")

    total = math.fsum(ilp.weight[answer.chosen])
    bound = total if answer.optimal else max(float(answer.bound), total)
    gap = (bound - total) / (total or 1)
    if not answer.optimal:
        work.note(
            f"The ILP stopped at its limit of {seconds:g} s, within {gap:.3%} of the optimum. Raise --time-limit."
        )
    return {
        "ilp_objective": round(math.fsum(ilp.weight[answer.chosen & ilp.is_fact]), 6),
        "optimal": answer.optimal,
        "gap": gap,
        "bound": round(bound, 6),
        "ilp": {"candidates": int(np.count_nonzero(ilp.is_fact)), "contested": not answer.chosen.all(), **answer.size},
    }
