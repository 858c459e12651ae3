"""Reduce a problem, split what is left into batches of components, and solve those."""

import math
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from efire.solver.answer import Answer
from efire.solver.arrays import Indices, Weights
from efire.solver.local_search import rounded
from efire.solver.model import formulate
from efire.solver.problem import Problem
from efire.solver.reduce import reduce

# In facts. HiGHS is fastest on batches of about this size, and keeps its time limit on those below LARGE.
BATCH = 4000
LARGE = 25_000


def solve(
    problem: Problem,
    weight: Weights,
    time_limit: float,
    threads: int | None = None,
    spread: Callable[..., Iterable[Any]] | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Answer:
    """Weights are positive, and no fact conflicts with itself. `spread` maps a function over batches, like `map`."""
    ends = time.time() + time_limit
    chosen, remaining, rest = reduce(problem, weight, time.monotonic() + time_limit)
    bound, optimal = math.fsum(weight[chosen]), True
    batches = _batches(rest)
    size = Counter(facts=len(remaining), batches=len(batches), variables=0, rows=0)
    jobs = [(rest.subset(batch), weight[remaining[batch]], ends) for batch in batches]
    del rest
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        for done, (batch, answer) in enumerate(zip(batches, (spread or pool.map)(solve_batch, jobs), strict=True), 1):
            chosen[remaining[batch]] = answer.chosen
            bound, optimal = bound + answer.bound, optimal and answer.optimal
            size.update(answer.size)
            progress(done / len(batches))
    return Answer(chosen, bound, optimal, dict(size))


def _batches(problem: Problem) -> list[Indices]:
    """Small components in batches, then all the giant ones as one, so that none of them is starved of time."""
    if len(problem) <= BATCH:
        return [np.arange(len(problem))] if len(problem) else []
    label = problem.components()
    giant = np.bincount(label)[label] > LARGE
    order = np.flatnonzero(~giant)[np.argsort(label[~giant], kind="stable")]
    starts = np.flatnonzero(np.diff(label[order], prepend=-1))
    small = np.split(order, starts[np.flatnonzero(np.diff(starts // BATCH)) + 1])
    return [batch for batch in (*sorted(small, key=len, reverse=True), np.flatnonzero(giant)) if len(batch)]


def solve_batch(job: tuple[Problem, Weights, float]) -> Answer:
    """`job` ends with a time of day, which means the same on every machine of a cluster."""
    # PuLP and HiGHS are loaded only if the reductions leave something for them.
    from efire.solver.core import lp_first
    from efire.solver.large import solve_large

    problem, weight, ends = job
    deadline = time.monotonic() + ends - time.time()
    if time.time() > ends:
        return Answer(rounded(problem, weight, weight), weight.sum())
    if len(problem) > LARGE:
        return solve_large(problem, weight, deadline)
    model = formulate(problem, weight)
    attempt = lp_first(model, deadline)
    if attempt.proved:
        return Answer(attempt.columns[: len(problem)], attempt.bound, True, model.size)
    return Answer(rounded(problem, weight, attempt.columns), min(attempt.bound, weight.sum()), False, model.size)
