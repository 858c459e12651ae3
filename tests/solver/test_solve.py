"""The solver against brute force and against pairwise rows. These tests run on PuLP 3 and on PuLP 4."""

import time
from functools import cache
from itertools import combinations, islice

import numpy as np
import pytest

from efire.solver import large
from efire.solver.arrays import flags
from efire.solver.core import grow_core, lp_first
from efire.solver.first_order import approach
from efire.solver.forced import solve_forced
from efire.solver.highs import branch
from efire.solver.local_search import improvements
from efire.solver.model import formulate
from efire.solver.problem import Problem
from efire.solver.solve import solve
from tests.oracle import with_pulp


def random_problem(seed, count, entities=6, hub=0.15):
    """A problem with a hub and tied weights, and its conflicting pairs, worked out apart from it."""
    rng = np.random.default_rng(seed)
    clash = np.triu(rng.random((8, 8)) < rng.choice([0.15, 0.4, 0.8]), 1)
    clash |= clash.T
    entity = rng.integers(entities, size=(count, 2)) * (rng.random((count, 2)) > hub)
    slot = 2 * rng.integers(4, size=(count, 1)) + [0, 1]
    entity[:, 1] += (entity[:, 0] == entity[:, 1]) & clash[slot[:, 0], slot[:, 1]]
    unique = rng.random(8) < 0.3
    groups = [{e * 8 + s for e, s in zip(entity[f], slot[f], strict=True) if unique[s]} for f in range(count)]
    size = 8 * (entities + 1)
    for fact in rng.integers(count, size=count // 3):
        groups[fact].add(size + rng.integers(entities))
    members = np.array([(fact, group) for fact in range(count) for group in groups[fact]]).T
    seated = (np.repeat(np.arange(count), 2), entity.ravel(), slot.ravel())
    problem = Problem.of(count, seated, clash, tuple(members), np.zeros(size + entities, int))

    seats = [list(zip(es, ss, strict=True)) for es, ss in zip(entity.tolist(), slot.tolist(), strict=True)]
    pairs = [
        (a, b)
        for a, b in combinations(range(count), 2)
        if groups[a] & groups[b] or any(e == e2 and clash[s, s2] for e, s in seats[a] for e2, s2 in seats[b])
    ]
    weight = rng.integers(2, 6, count) + (seed % 2) * 1e-5 * rng.random(count)
    return problem, weight, pairs


def brute_force(weight, pairs, forced=None):
    rivals = [sum(1 << (a + b - fact) for a, b in pairs if fact in (a, b)) for fact in range(len(weight))]

    @cache
    def best(free):
        if not free:
            return 0
        fact = free.bit_length() - 1
        return max(best(free & ~(1 << fact)), weight[fact] + best(free & ~(1 << fact) & ~rivals[fact]))

    everything = (1 << len(weight)) - 1
    return best(everything) if forced is None else weight[forced] + best(everything & ~(1 << forced) & ~rivals[forced])


def weight_of(chosen, weight, pairs):
    assert not any(chosen[a] and chosen[b] for a, b in pairs)
    return weight[chosen].sum()


def exactly(value):
    return pytest.approx(value, abs=1e-8, rel=0)


@pytest.mark.parametrize("seed", range(120))
def test_the_optimum_is_that_of_brute_force(seed):
    problem, weight, pairs = random_problem(seed, 22)
    answer = solve(problem, weight, 60)
    assert answer.optimal
    assert weight_of(answer.chosen, weight, pairs) == exactly(brute_force(weight, pairs)) == answer.bound

    forced = int(np.flatnonzero(~answer.chosen)[0])
    repaired = solve_forced(problem, weight, answer.chosen, forced, 60)
    assert repaired.chosen[forced]
    assert weight_of(repaired.chosen, weight, pairs) == exactly(brute_force(weight, pairs, forced))


@pytest.mark.parametrize("seed", range(20))
def test_the_model_alone_has_the_same_optimum(seed):
    problem, weight, pairs = random_problem(seed, 22)
    model = formulate(problem, weight)
    start = model.completed(problem.greedy(np.arange(22)))
    assert (model.rows @ start <= model.limit).all()
    columns, bound, proved = branch(model, time.monotonic() + 60, start)
    assert proved
    assert weight_of(columns[:22], weight, pairs) == exactly(brute_force(weight, pairs)) == bound


@pytest.mark.parametrize("seed", range(10))
def test_a_core_grown_from_any_prices_reaches_the_optimum_with_valid_bounds(seed):
    problem, weight, pairs = random_problem(seed, 250, entities=110)
    best = weight[with_pulp((1000 * weight).tolist(), pairs)].sum()
    model = formulate(problem, weight)
    for x, prices in islice(approach(model), 0, 7, 3):
        attempts = list(grow_core(model, x, prices, 0.01, lp_first, time.monotonic() + 60, None))
        assert min(model.bound(prices), *(attempt.bound for attempt in attempts)) >= best - 1e-8
        assert attempts[-1].proved
        assert weight_of(attempts[-1].columns[:250], weight, pairs) == exactly(best)


@pytest.mark.parametrize("seed", range(20))
def test_rivals_are_the_first_chosen_facts_in_conflict(seed):
    problem, _, pairs = random_problem(seed, 30)
    assert_rivals(problem, pairs, np.random.default_rng(seed))


def assert_rivals(problem, pairs, rng):
    chosen, precedence = rng.random(len(problem)) < 0.3, rng.permutation(len(problem))
    expected = {}
    for fact, rival in sorted([*pairs, *(pair[::-1] for pair in pairs)], key=lambda pair: precedence[pair[1]]):
        if chosen[rival]:
            expected.setdefault(fact, rival)
    assert dict(zip(*problem.rivals(chosen, precedence)[:2], strict=True)) == expected
    assert list(np.flatnonzero(problem.opposed(chosen))) == sorted(expected)


def test_local_search_improves_on_greedy():
    problem, weight, pairs = random_problem(1, 300, entities=60)
    greedy = problem.greedy(np.argsort(-weight))
    weights = [weight_of(chosen, weight, pairs) for chosen in (greedy, *improvements(problem, weight, greedy))]
    assert len(weights) > 1
    assert weights == sorted(set(weights))


def test_batches_and_the_child_process_give_the_same_facts(monkeypatch):
    problem, weight, _ = random_problem(1, 400, entities=300, hub=0)
    whole = solve(problem, weight, 60)
    monkeypatch.setattr("efire.solver.solve.BATCH", 5)
    monkeypatch.setattr("efire.solver.solve.LARGE", 10)
    split = solve(problem, weight, 60)
    assert split.optimal
    assert split.size["batches"] > 1
    assert (split.chosen == whole.chosen).all()


@pytest.mark.parametrize("limit", [1e-9, 0.05])
def test_a_child_killed_at_the_deadline_leaves_a_maximal_answer_and_a_valid_bound(limit):
    problem, weight, pairs = random_problem(3, 60)
    answer = large.solve_large(problem, weight, time.monotonic() + limit)
    assert not answer.optimal
    assert weight_of(answer.chosen, weight, pairs) <= brute_force(weight, pairs) + 1e-9 <= answer.bound
    assert (answer.chosen | problem.opposed(answer.chosen)).all()


def test_a_stopped_branch_and_bound_is_not_called_proved():
    problem, weight, _ = random_problem(5, 600, entities=40)
    model = formulate(problem, weight)
    start = model.completed(flags(np.array([0]), 600))
    _, bound, proved = branch(model, time.monotonic(), start)
    assert not proved
    assert bound >= weight[problem.greedy(np.argsort(-weight))].sum()


@pytest.mark.parametrize("seed", range(40))
def test_long_spans_conflict_where_they_overlap(seed):
    """Some facts have two spans, and in every other problem a few have seats that clash."""
    rng, count = np.random.default_rng(seed), 22
    fact = np.r_[np.arange(count), rng.integers(count, size=seed % 3)]
    first = rng.integers(60, size=len(fact))
    stop = first + rng.integers(1, 9, len(fact))
    seated = (np.arange(2 * (seed % 2)), np.zeros(2 * (seed % 2), int), np.arange(2 * (seed % 2)))
    problem = Problem.of(count, seated, ~np.eye(2, dtype=bool), (fact, first), np.zeros(70, int), stop)
    held = [{at for span in np.flatnonzero(fact == f) for at in range(first[span], stop[span])} for f in range(count)]
    pairs = [(a, b) for a, b in combinations(range(count), 2) if held[a] & held[b] or (b == 1 and seed % 2)]
    weight = 1 + rng.random(count)

    answer = solve(problem, weight, 60)
    assert weight_of(answer.chosen, weight, pairs) == exactly(brute_force(weight, pairs)) == answer.bound
    forced = int(np.flatnonzero(~answer.chosen)[0])
    repaired = solve_forced(problem, weight, answer.chosen, forced, 60)
    assert weight_of(repaired.chosen, weight, pairs) == exactly(brute_force(weight, pairs, forced))
    greedy = problem.greedy(rng.permutation(count))
    assert weight_of(greedy, weight, pairs) and (greedy | problem.opposed(greedy)).all()
    assert_rivals(problem, pairs, rng)
