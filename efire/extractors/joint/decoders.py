"""Four ways to choose a labelling from a chart. The fifth, which also learns, is in table.py."""

from collections import defaultdict
from heapq import nlargest

import numpy as np
from scipy.special import logsumexp

from efire.extractors.joint.chart import NONE, Chart, Labelling
from efire.extractors.linear import softmax

ROUNDS = 20
BEAM = 16
TIME_LIMIT = 10


def pipeline(chart: Chart) -> Labelling:
    """The best entities by their own scores, and then the relations among those."""
    types, span = [NONE] * len(chart), 0
    while span < len(chart):
        if chart.prospects[span] > chart.prospects[span + 1]:
            types[span], span = chart.entities[span].argmax(), chart.successors[span]
        else:
            span += 1
    return chart.completed(types)


def ilp(chart: Chart) -> Labelling:
    """Roth and Yih (2004), exactly. Our solver knows only conflicts, so a relation bars its spans' other types."""
    from efire.solver.problem import Problem
    from efire.solver.solve import solve

    span, kind = np.nonzero(np.isfinite(chart.entities))
    gains = chart.pair_scores(np.maximum)[span[:, None], span, kind[:, None], kind]
    left, right = np.nonzero(gains > 0)
    own, gains = chart.entities[span, kind], gains[left, right]
    starts, ends = np.reshape(chart.spans, (-1, 2))[span].T
    groups = [np.flatnonzero(span == each) for each in range(len(chart))]
    groups += [np.flatnonzero((starts <= word) & (word < ends) & (kind != NONE)) for word in np.unique(starts)]
    for number, states in enumerate(zip(left, right, strict=True), len(span)):
        groups += [np.r_[number, np.flatnonzero((span == span[state]) & (kind != kind[state]))] for state in states]
    group = np.repeat(np.arange(len(groups)), [len(each) for each in groups])
    nobody, none = np.zeros(0, np.intp), np.zeros((1, 1), bool)
    members = np.concatenate([nobody, *groups]), group
    problem = Problem.of(len(span) + len(gains), (nobody,) * 3, none, members, np.zeros(len(groups), np.intp))
    # Worth more than anything else, so that each span takes a type or NONE.
    bonus = 1 + np.abs(own).sum() + gains.sum()
    chosen = solve(problem, np.r_[own + bonus, gains], TIME_LIMIT, threads=1).chosen[: len(span)]
    types = np.zeros(len(chart), np.intp)
    types[span[chosen]] = kind[chosen]
    return chart.completed(types.tolist())


def belief_propagation(chart: Chart) -> Labelling:
    """Roth and Yih (2002): loopy sum-product between spans, with each pair's relation summed out."""
    pairs = chart.pair_scores(np.logaddexp)
    factors = pairs + pairs.transpose(1, 0, 3, 2)
    messages = np.zeros((len(chart), *chart.entities.shape))
    for _ in range(ROUNDS):
        cavity = chart.entities[:, None] + messages.sum(0)[:, None] - messages.transpose(1, 0, 2)
        fresh = logsumexp(cavity[..., None] + factors, axis=2)
        messages = (messages + fresh - fresh[..., :1]) / 2
    beliefs = softmax(chart.entities + messages.sum(0))
    types = np.zeros(len(chart), np.intp)
    for span in np.argsort(beliefs[:, NONE], kind="stable"):
        if not types[chart.overlaps[span]].any():
            types[span] = beliefs[span].argmax()
    return chart.completed(types.tolist())


def card_pyramid(chart: Chart) -> Labelling:
    """Kate and Mooney (2010). A node joins two children that agree on their shared leaves, and relates its ends."""
    pairs, safe = chart.pair_scores(np.maximum), pipeline(chart).types
    level: list[dict[tuple[int, ...], float]]
    level = [{(kind,): chart.entities[span, kind] for kind in kinds} for span, kinds in enumerate(chart.options)]
    for height in range(1, len(chart)):
        parents = []
        for first, last in enumerate(range(height, len(chart))):
            endings = defaultdict(list)
            for types in level[first + 1]:
                endings[types[:-1]].append(types[-1])
            node = {}
            for types, score in level[first].items():
                for kind in endings[types[1:]]:
                    added = pairs[np.arange(first, last), last, types, kind].sum()
                    node[(*types, kind)] = score + chart.entities[last, kind] + added
            # Two beams may have nothing in common, so each keeps its part of the pipeline's answer.
            kept = [*nlargest(BEAM, node, node.__getitem__), safe[first : last + 1]]
            parents.append({types: node[types] for types in kept if node[types] > -np.inf})
        level = parents
    return chart.completed(max(level[0], key=level[0].__getitem__) if level else [])
