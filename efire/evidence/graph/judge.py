"""Learn, without labels, how plausible a triple is in a graph.

The graph's own facts are the right examples, each hidden while it is described. The wrong ones are as hard as real
mistakes: a fact with the object of another of its relation, and the run's own candidates as far as they are unsure.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from efire.evidence.graph.features import WORDINGS, Describer, Matrix
from efire.evidence.graph.graph import Facts, Graph
from efire.evidence.graph.paths import Rules
from efire.solver.arrays import Flags, Weights

MOST_EXAMPLES, MOST_RULE_FACTS = 10_000, 50_000
# The weight of each kind of made-up mistake, against that of the facts.
SWAPPED_OBJECT, SWAPPED_RELATION = 0.2, 0.1
PENALTY, LEAST_WEIGHT = 20, 1000
NEWTON_STEPS, SETTLED = 8, 4
# Describing a triple takes many times the memory of its description, and each piece costs a pass over the graph.
AT_ONCE, MOST_PIECES = 400_000, 12


class Judge:
    def __init__(self, graph: Graph, words: sparse.csr_array, relevant: Flags, trusted: Flags) -> None:
        """Rules conclude the graph's `relevant` facts, and the `trusted` ones of those are the right examples.

        With none trusted all are, and two-step rules, which would only spread their mistakes, are left out.
        The facts come in an order that depends on no input's.
        """
        self.graph, random = graph, np.random.default_rng(0)
        rows = random.permutation(np.flatnonzero(relevant))
        taught = bool(trusted.any())
        self.describer = Describer(graph, words, Rules(graph, graph.facts.take(rows), MOST_RULE_FACTS, taught))
        self.hidden = graph.facts.take((rows[trusted[rows]] if taught else rows)[:MOST_EXAMPLES])
        self.mistakes = _mistakes(self.hidden, graph, random)

    def describe(self, triples: Facts) -> Matrix:
        triples, count = triples._replace(weight=self.graph.weight_of(triples)), len(triples.weight)
        features = np.empty((count, len(WORDINGS)))
        for rows in np.array_split(np.arange(count), min(count // AT_ONCE + 1, MOST_PIECES)):
            features[rows] = self.describer.describe(triples.take(rows))
        return features

    def learn(self, candidates: Matrix, belief: Weights, new: Flags) -> "Scorer":
        """From the graph, and from the `new` described candidates with their chance on their own mentions."""
        parts = [self.hidden, *self.mistakes]
        described = self.describer.describe(Facts.joined(*parts))
        kind = np.repeat(np.arange(3), [len(part.weight) for part in parts])
        rows = np.flatnonzero(new)[:: 1 + new.sum() // (2 * MOST_EXAMPLES)]
        # The graph weighs as much as the candidates do, or as its own facts if those are few.
        facts = len(self.hidden.weight)
        share = max(belief[rows].sum(), min(facts, LEAST_WEIGHT)) / facts if len(rows) else 1
        weight = np.r_[np.ones(len(rows)), share * np.array([1, SWAPPED_OBJECT, SWAPPED_RELATION])[kind]]
        weights = _regress(np.r_[candidates[rows], described], weight, belief[rows], kind == 0)
        return Scorer(weights, described[kind == 0])


class Scorer(NamedTuple):
    """The weight of each feature, and the described facts that it was learnt from."""

    weights: Weights
    facts: Matrix

    def parts(self, features: Matrix) -> Matrix:
        """What each feature adds to the log-odds, against those of the graph's typical fact."""
        return np.asarray((features - self.facts.mean(axis=0)) * self.weights)


def _regress(features: Matrix, weight: Weights, belief: Weights, right: Flags) -> Weights:
    """A logistic regression. The first rows are right by their `belief`, and the rest are `right` or wrong.

    Taking each of the first as partly right and partly wrong blurs the lesson, so once the fit has settled, their
    chances are revised by it at every step (expectation maximisation).
    """
    spread, count = features.std(axis=0) + 1e-9, len(belief)
    rows = np.c_[(features - features.mean(axis=0)) / spread, np.ones(len(features))]
    weights, penalty = np.zeros(rows.shape[1]), np.diag([*[PENALTY] * len(spread), 1e-3])
    target, own = np.r_[belief, right], special.logit(belief.clip(1e-9, 1 - 1e-9))
    for step in range(NEWTON_STEPS):
        fit = rows @ weights
        if count and step >= SETTLED:
            target[:count] = special.expit(own + (fit[:count] - np.average(fit[:count], weights=belief)).clip(-4, 4))
        chance = special.expit(fit)
        curvature = (rows.T * (weight * chance * (1 - chance))) @ rows + penalty
        weights -= np.linalg.solve(curvature, rows.T @ (weight * (chance - target)) + penalty @ weights)
    # Rounding keeps the last digits of the fit, which vary with the threads, out of the result.
    return np.asarray(np.round(weights[:-1] / spread, 4))


def _mistakes(facts: Facts, graph: Graph, random: np.random.Generator) -> list[Facts]:
    """Each fact with another's object, and with another's relation. The first keeps the weight of its own seats."""
    by_relation = np.argsort(facts.relation, kind="stable")
    first = np.searchsorted(facts.relation[by_relation], facts.relation)
    mate = by_relation[first + random.integers(np.bincount(facts.relation)[facts.relation])]
    made = [
        facts._replace(object=facts.object[mate]),
        facts._replace(relation=random.permutation(facts.relation), weight=0 * facts.weight),
    ]
    return [triples.take(graph.weight_of(triples) == 0) for triples in made]
