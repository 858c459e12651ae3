"""Learn, without labels, how plausible a triple is in a graph.

The graph's own facts are the right examples, each hidden while it is described. The wrong ones are as hard as real
mistakes: a fact with the object of another of its relation, and the run's own candidates as far as they are unsure.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from efire.evidence.graph.features import Describer, Matrix
from efire.evidence.graph.graph import Facts, Graph
from efire.evidence.graph.paths import Rules
from efire.solver.problem import Indices, Weights

MOST_EXAMPLES, MOST_RULE_FACTS = 10_000, 50_000
# The weight of each kind of made-up mistake, against that of the facts.
SWAPPED_OBJECT, SWAPPED_RELATION = 0.3, 0.1
PENALTY, NEWTON_STEPS, LEAST_WEIGHT = 20, 8, 1000


class Examples(NamedTuple):
    """`right` and `wrong` are each row's weight as either."""

    features: Matrix
    right: Weights
    wrong: Weights


class Judge:
    def __init__(self, graph: Graph, words: sparse.csr_array, relations: Indices) -> None:
        """It will be asked about these `relations`. The graph's facts come in an order that depends on no input's."""
        self.graph, random = graph, np.random.default_rng(0)
        facts = graph.facts.take(random.permutation(np.flatnonzero(np.isin(graph.facts.relation, relations))))
        self.describer = Describer(graph, words, Rules(graph, facts, MOST_RULE_FACTS))
        self.hidden = facts.take(np.arange(min(len(facts.weight), MOST_EXAMPLES)))
        self.mistakes = _mistakes(self.hidden, graph, random)

    def describe(self, triples: Facts) -> Matrix:
        return self.describer.describe(triples._replace(weight=self.graph.weight_of(triples)))

    def learn(self, candidates: Matrix, belief: Weights) -> "Scorer":
        """From the graph, and from some described candidates with their chance on their own mentions."""
        parts = [self.hidden, *self.mistakes]
        described = self.describer.describe(Facts.joined(*parts))
        kind = np.repeat(np.arange(3), [len(part.weight) for part in parts])
        rows = np.arange(0, len(belief), 1 + len(belief) // (3 * MOST_EXAMPLES))
        # The graph weighs as much as the candidates do, or as its own facts if those are few.
        facts = len(self.hidden.weight)
        share = max(belief[rows].sum(), min(facts, LEAST_WEIGHT)) / facts if len(rows) else 1
        right = np.r_[belief[rows], share * (kind == 0)]
        wrong = np.r_[1 - belief[rows], share * np.array([0, SWAPPED_OBJECT, SWAPPED_RELATION])[kind]]
        return Scorer(Examples(np.r_[candidates[rows], described], right, wrong), described[kind == 0])


class Scorer:
    """A logistic regression. Its log-odds are against those of the graph's typical fact."""

    def __init__(self, examples: Examples, facts: Matrix) -> None:
        features, right, wrong = examples
        spread = features.std(axis=0) + 1e-9
        rows = np.c_[(features - features.mean(axis=0)) / spread, np.ones(len(features))]
        weights, penalty = np.zeros(rows.shape[1]), np.diag([*[PENALTY] * len(spread), 1e-3])
        for _ in range(NEWTON_STEPS):
            chance = np.exp(-np.logaddexp(0, -rows @ weights))
            curvature = (rows.T * ((right + wrong) * chance * (1 - chance))) @ rows + penalty
            weights -= np.linalg.solve(curvature, rows.T @ ((right + wrong) * chance - right) + penalty @ weights)
        # Rounding keeps the last digits of the fit, which vary with the threads, out of the result.
        self.weights, self.typical = np.round(weights[:-1] / spread, 4), facts.mean(axis=0)
        self.of_facts = self.parts(facts).sum(axis=1)

    def parts(self, features: Matrix) -> Matrix:
        """What each feature adds."""
        return np.asarray((features - self.typical) * self.weights)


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
