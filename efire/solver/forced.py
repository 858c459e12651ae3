"""The optimum when one fact must be chosen, found by repairing the known optimum."""

import time

import numpy as np

from efire.solver.answer import Answer
from efire.solver.arrays import Flags, Weights, flags
from efire.solver.problem import Problem
from efire.solver.reduce import reduce
from efire.solver.solve import solve


def solve_forced(problem: Problem, weight: Weights, optimum: Flags, forced: int, time_limit: float) -> Answer:
    wanted = flags(np.array([forced]), len(problem))
    free = np.flatnonzero(~problem.opposed(wanted) & ~wanted)
    taken, remaining, rest = reduce(problem.subset(free), weight[free], time.monotonic() + time_limit)
    chosen, undecided = wanted | flags(free[taken], len(problem)), free[remaining]

    # The old choice is still the best in a component, unless a fact that stood in its way has gone.
    gone = optimum & ~chosen & ~flags(undecided, len(problem))
    label = rest.components()
    disturbed = np.isin(label, label[problem.opposed(gone)[undecided]])
    answer = solve(rest.subset(np.flatnonzero(disturbed)), weight[undecided[disturbed]], time_limit)
    chosen[undecided[~disturbed]] = optimum[undecided[~disturbed]]
    bound = weight[chosen].sum() + answer.bound
    chosen[undecided[disturbed]] = answer.chosen
    return Answer(chosen, bound, answer.optimal)
