"""Reduce a problem, split what is left into batches of components, and solve those."""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from efire.solver.model import formulate
from efire.solver.problem import Flags, Indices, Problem, Weights
from efire.solver.reduce import reduce

BATCH = 1500


@dataclass(frozen=True)
class Answer:
    """A conflict-free choice. No choice weighs more than `slack` above it."""

    chosen: Flags
    optimal: bool
    slack: float = 0.0
    size: dict[str, int] = field(default_factory=dict)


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
    batches = _batches(rest)
    jobs = [(rest.subset(batch), weight[remaining[batch]], ends) for batch in batches]
    answers = []
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        for batch, answer in zip(batches, (spread or pool.map)(solve_batch, jobs), strict=True):
            chosen[remaining[batch]] = answer.chosen
            answers.append(answer)
            progress(len(answers) / len(batches))
    size = {name: sum(answer.size[name] for answer in answers) for name in ("variables", "rows")}
    size |= {"facts": len(remaining), "batches": len(batches)}
    return Answer(chosen, all(answer.optimal for answer in answers), sum(answer.slack for answer in answers), size)


def _batches(problem: Problem) -> list[Indices]:
    if not len(problem):
        return []
    label = problem.components()
    order = np.argsort(label, kind="stable")
    starts = np.flatnonzero(np.diff(label[order], prepend=-1))
    return np.split(order, starts[np.flatnonzero(np.diff(starts // BATCH)) + 1])


def solve_batch(job: tuple[Problem, Weights, float]) -> Answer:
    """`job` ends with a time of day, which means the same on every machine of a cluster."""
    from efire.solver.highs import branch

    problem, weight, ends = job
    model = formulate(problem, weight)
    columns, bound, proved = branch(model, time.monotonic() + ends - time.time())
    chosen = problem.greedy(np.lexsort((-weight, ~columns[: len(problem)])))
    slack = 0 if proved else min(bound, weight.sum()) - weight[chosen].sum()
    return Answer(chosen, proved, slack, {"variables": len(model.gain), "rows": len(model.limit)})
