"""The calls to HiGHS: integer programs through PuLP 3 or 4, and their relaxations straight from the matrix."""

import time
from itertools import pairwise
from typing import Any

import highspy
import numpy as np
import pulp

from efire.solver.arrays import Flags, Weights
from efire.solver.model import Model

# Lifts the tie-breaking term well above the solver's tolerances.
SCALE = 1000.0


def relax(model: Model, deadline: float) -> tuple[Weights, Weights] | None:
    """The LP's optimum and its rows' prices, or None if time ran out."""
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("presolve", "off")
    highs.setOptionValue("time_limit", _seconds_to(deadline))
    rows, (height, width) = model.rows, model.rows.shape
    highs.addCols(width, -SCALE * model.gain, np.zeros(width), np.ones(width), 0, [], [], [])
    highs.addRows(height, np.full(height, -np.inf), model.limit, rows.nnz, rows.indptr, rows.indices, rows.data)
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    solution = highs.getSolution()
    return np.array(solution.col_value), np.maximum(-np.array(solution.row_dual) / SCALE, 0)


class _WarmHighs(pulp.HiGHS):  # type: ignore[misc]
    """PuLP 3 has no warm start for HiGHS."""

    start: Flags | None = None

    def callSolver(self, program: Any, **options: Any) -> Any:
        if self.start is not None:
            program.solverModel.setSolution(len(self.start), np.arange(len(self.start)), self.start.astype(float))
        return super().callSolver(program, **options)


def branch(model: Model, deadline: float, start: Flags | None = None) -> tuple[Flags, float, bool]:
    """The best columns found, a bound on the optimum, and whether they are proved to reach it."""
    program = pulp.LpProblem("facts", pulp.LpMinimize)
    columns = [program.add_variable(f"x{number:08}", 0, 1, "Integer") for number in range(len(model.gain))]
    program += _expression(list(zip(columns, (-SCALE * model.gain).tolist(), strict=True)))
    terms = [(columns[j], a) for j, a in zip(model.rows.indices.tolist(), model.rows.data.tolist(), strict=True)]
    for (first, last), limit in zip(pairwise(model.rows.indptr.tolist()), model.limit.tolist(), strict=True):
        program += _expression(terms[first:last]) <= limit
    solver = _WarmHighs(msg=False, gapRel=0, timeLimit=_seconds_to(deadline), mip_heuristic_run_feasibility_jump=False)
    solver.start = start
    program.solve(solver)
    # PuLP 3 calls a stopped solve optimal, so the verdict is taken from HiGHS itself.
    highs = program.solverModel
    proved = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    chosen = np.array([(column.varValue or 0) > 0.5 for column in columns])
    stopped = highs.getModelStatus() == highspy.HighsModelStatus.kTimeLimit
    return chosen, -highs.getInfo().mip_dual_bound / SCALE if proved or stopped else np.inf, proved


def _expression(terms: list[tuple[Any, float]]) -> Any:
    return getattr(pulp, "lpSum_vars_coefs", pulp.LpAffineExpression)(terms)


def _seconds_to(deadline: float) -> float:
    return max(deadline - time.monotonic(), 1e-3)
