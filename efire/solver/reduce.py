"""Settle, with array operations, the facts that are provably in every optimum or in none."""

import time

import numpy as np

from efire.solver.arrays import Flags, Indices, Weights, flags, least
from efire.solver.problem import Problem

# Above the rounding error of the sums, and far below the tie-breaking term.
MARGIN = 1e-9
WORTH_ANOTHER_ROUND = 0.01


def reduce(problem: Problem, weight: Weights, deadline: float) -> tuple[Flags, Indices, Problem]:
    """The facts taken, the facts still open, and the problem among those."""
    problem = problem.compact()
    scheduled, taken = problem.spans.schedule(weight, np.diff(problem.seats.indptr) == 0)
    remaining: Indices = np.flatnonzero(~scheduled)
    if scheduled.any():
        problem = problem.subset(remaining)
    while len(remaining):
        take, drop = _settle(problem, weight[remaining])
        taken[remaining[take]] = True
        keep = np.flatnonzero(~take & ~drop)
        slow = len(keep) > (1 - WORTH_ANOTHER_ROUND) * len(remaining)
        remaining, problem = remaining[keep], problem.subset(keep).compact()
        if slow or time.monotonic() > deadline:
            break
    return taken, remaining, problem


def _settle(problem: Problem, weight: Weights) -> tuple[Flags, Flags]:
    """One round. Each rule shows a swap that would improve any answer that broke it, so all hold together."""
    seats, groups, clashes = problem.seats, problem.groups, problem.clashes
    fact, seat = seats.nonzero()
    member, group = groups.nonzero()

    # The most that making room can cost: all of the clashing seats, and the heaviest other member of a group.
    seat_cost = clashes @ (weight @ seats)
    group_cost = _heaviest_other(group, weight[member], groups.shape[1])
    surplus = weight - seats @ seat_cost - np.bincount(member, group_cost, len(weight)) - MARGIN
    take = surplus > 0

    # A seat wins if its facts, after making room everywhere else, outweigh all the seats it clashes with.
    sure = np.bincount(seat, np.maximum(surplus[fact] + seat_cost[seat], 0), len(seat_cost))
    beaten_seats = clashes @ (sure > seat_cost * (1 + MARGIN)) > 0

    # A member loses to another that outweighs it after making room everywhere else.
    bar = -least(group, -(surplus[member] + group_cost), groups.shape[1], 0)
    return take, (seats @ beaten_seats > 0) | flags(member[weight[member] < bar[group]], len(weight))


def _heaviest_other(group: Indices, weight: Weights, count: int) -> Weights:
    heaviest = -least(group, -weight, count, 0)[group]
    leads = weight == heaviest
    alone = leads & (np.bincount(group, leads, count)[group] == 1)
    return np.where(alone, -least(group[~leads], -weight[~leads], count, 0)[group], heaviest)
