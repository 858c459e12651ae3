"""Prove an optimum by solving exactly only the core: the columns where a relaxation is in doubt.

Rows that leave the core are priced instead of enforced. That is a Lagrangian relaxation, so its optimum is a bound
for any prices. If its solution also fits those rows, and fills each that has a price, it is optimal. If not, the
rows at fault join the core.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from efire.solver.arrays import Flags, Weights
from efire.solver.highs import branch, relax
from efire.solver.model import Model

NEGLIGIBLE = 1e-10
# A core with more than this share of the columns saves less than growing it costs.
WHOLE = 0.5


@dataclass(frozen=True)
class Attempt:
    """Columns, which are sure to fit the rows only when `proved`, and a bound on the optimum."""

    columns: Flags
    bound: float
    proved: bool


Solver = Callable[[Model, float, Flags | None], Attempt]


def grow_core(
    model: Model, x: Weights, prices: Weights, doubt: float, solver: Solver, deadline: float, start: Flags | None
) -> Iterator[Attempt]:
    """From a relaxation's solution `x`, in which columns further than `doubt` from 0 and 1 are undecided."""
    pattern, indicators = abs(model.rows), model.rows.minimum(0)
    prices = np.where(prices > NEGLIGIBLE, prices, 0)
    columns = x > 0.5
    core = (abs(x - columns) > doubt) | (model.profit(prices) * np.where(columns, 1, -1) < -NEGLIGIBLE)
    core |= _at_fault(model, columns, prices) @ pattern > 0
    reached = core.copy()
    while True:
        # With one way out of the core closed, the solver would try the next one beside it.
        reached |= core & ((pattern @ reached > 0) @ pattern > 0)
        # A priced row must stay full, so when one of its columns moves, another has to.
        core |= reached | (((pattern @ reached > 0) & (prices > 0)) @ pattern > 0)
        # A fact brings its seats' indicators, or it could be taken without paying for them.
        core |= (pattern @ core > 0) @ indicators < 0
        if core.mean() > WHOLE:
            core[:] = True
        crossing = np.where(pattern @ ~core > 0, prices, 0)
        profit = model.profit(crossing)
        inner = Attempt(columns[core], 0, True)
        if core.any():
            inner = solver(model.within(core, profit), deadline, None if start is None else start[core])
        columns = columns.copy()
        columns[core] = inner.columns
        at_fault = _at_fault(model, columns, crossing)
        reached = at_fault @ pattern > 0
        bound = crossing @ model.limit + np.maximum(profit[~core], 0).sum() + inner.bound
        yield Attempt(columns, float(bound), inner.proved and not at_fault.any())
        if not inner.proved or not at_fault.any():
            return


def _at_fault(model: Model, columns: Flags, prices: Weights) -> Flags:
    room = model.limit - model.rows @ columns
    return np.asarray((room < 0) | ((room > 0) & (prices > 0)))


def lp_first(model: Model, deadline: float, start: Flags | None = None) -> Attempt:
    """Solve the LP, and branch only where it is fractional."""
    if (relaxed := relax(model, deadline)) is None:
        return Attempt(np.zeros(len(model.gain), bool), np.inf, False)
    attempts = list(grow_core(model, *relaxed, 1e-6, _branch, deadline, start))
    if attempts[-1].proved:
        return attempts[-1]
    return Attempt(attempts[-1].columns, min(model.bound(relaxed[1]), *(each.bound for each in attempts)), False)


def _branch(model: Model, deadline: float, start: Flags | None) -> Attempt:
    return Attempt(*branch(model, deadline, start))
