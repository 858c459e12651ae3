"""Stage 2: choose the conflict-free set of open candidates of greatest weight."""

import math

from efire.conflicts import Triples
from efire.constraints.slots import Slots
from efire.database import Database
from efire.solver.problem import Indices, Weights
from efire.solver.solve import solve
from efire.steps import Info, Output, Work

TIE_BREAK = 1e-5
LEAST_SECONDS, SECONDS_A_CANDIDATE = 60, 1e-4


def open_candidates(db: Database) -> tuple[Indices, Weights, Weights]:
    """Their ids, their weights, and the weights with ties broken."""
    db.run("open_candidates")
    ids, weight, tie_break = db.arrays("FROM open_candidates").values()
    return ids, weight, weight + TIE_BREAK * tie_break


def solve_ilp(
    work: Work, names: Output, constraints: Output, decided: Output, weighed: Output, *, time_limit: float | None
) -> Info:
    """Write `chosen`."""
    triples = Triples.from_table(work.db, "candidates", Slots.load(constraints.folder))
    ids, weight, untied = open_candidates(work.db)
    seconds = time_limit or max(LEAST_SECONDS, SECONDS_A_CANDIDATE * len(ids))
    answer = solve(triples.problem.subset(ids), untied, seconds, work.threads, work.spread, work.progress)
    work.db.load("chosen", id=ids[answer.chosen])
    work.save("chosen")

    objective = math.fsum(weight[answer.chosen])
    bound = objective if answer.optimal else max(float(answer.bound), objective)
    gap = (bound - objective) / (objective or 1)
    note = (
        f"The ILP stopped at its limit of {seconds:g} s, within {gap:.3%} of the optimum. Raise --time-limit to go on."
    )
    return {
        "ilp_objective": round(objective, 6),
        "optimal": answer.optimal,
        "gap": gap,
        "bound": round(bound, 6),
        "ilp": {"candidates": len(ids), **answer.size},
        "notes": [] if answer.optimal else [note],
    }
