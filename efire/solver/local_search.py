"""Quick answers that carry no proof."""

from collections.abc import Iterator

import numpy as np

from efire.solver.arrays import Flags, Weights, least
from efire.solver.problem import Problem


def rounded(problem: Problem, weight: Weights, preference: Weights | Flags) -> Flags:
    """Accept facts greedily, the preferred first, and among equals the heaviest."""
    liking = preference[: len(problem)].astype(float).round(3)
    sure = (liking > 0.5) & ~problem.opposed(liking > 0.5)
    rest = np.flatnonzero(~sure & ~problem.opposed(sure))
    return np.asarray(sure | problem.greedy(rest[np.lexsort((-weight[rest], -liking[rest]))]))


def improvements(problem: Problem, weight: Weights, chosen: Flags) -> Iterator[Flags]:
    """Ever heavier answers. Each round moves in the facts, or whole seats, that outweigh what they push out."""
    fact, seat = problem.seats.nonzero()
    alone = np.diff(problem.groups.indptr)[fact] == 0
    while True:
        held = weight * chosen
        seat_cost = problem.clashes @ (held @ problem.seats)
        gain = np.where(chosen, 0, weight - problem.seats @ seat_cost - problem.groups @ (held @ problem.groups))

        # Facts of one seat share the cost of clearing it. Those in groups may exclude each other, so only one counts.
        share = np.where(chosen[fact], 0, np.maximum(gain[fact] + seat_cost[seat], 0))
        seats = len(seat_cost)
        seat_gain = np.bincount(seat, share * alone, seats) - least(seat, -share * ~alone, seats, 0) - seat_cost
        np.maximum.at(gain, fact[share > 0], seat_gain[seat[share > 0]])

        moved = rounded(problem, weight, np.where(gain > 0, 2 + gain, chosen))
        if weight[moved].sum() <= weight[chosen].sum():
            return
        chosen = moved
        yield chosen
