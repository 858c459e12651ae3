"""How suspect each fact of a graph is, given all the others."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from efire.evidence.graph.features import END_FEATURES, WORDINGS, Matrix
from efire.evidence.graph.graph import Facts, Graph
from efire.evidence.graph.judge import Judge
from efire.evidence.graph.lookup import cells
from efire.evidence.model import chance
from efire.solver.arrays import Flags, Indices, Weights, pairs_within

MOST_FACTS, LEAST_MISTAKES, MOST_MISTAKES = 50_000, 40, 20_000
# The share of a graph's facts that is taken to be wrong before any is looked at.
PRIOR = 0.03
USUAL = float(np.log((1 - PRIOR) / PRIOR))
LEAST_BELIEVED = 0.5
# The log-odds that a second value costs, in a slot where every other subject has one.
SURPLUS = 3.0
# How far the regression adds to the doubt of the trees.
ODDNESS = 0.75
# How many made-up mistakes a person's verdict is worth.
LABEL_WEIGHT = 60
# An entity's other facts all but rule out a slot below this value of the features TYPES.
UNSUITED, TYPES = -2.5, [WORDINGS.index(END_FEATURES["type"].format(end)) for end in ("the subject", "the object")]
# An oddity that this share of a slot's facts have is none. TURNED weighs that of standing at the wrong end.
COMMON, TURNED = 0.3, 1.5
VALUES_TRIED, LIKELIER = 25, 2.0
# With finer bins, the trees single out what is merely rare.
TREES = {
    "max_iter": 40,
    "learning_rate": 0.2,
    "max_depth": 5,
    "max_bins": 63,
    "min_samples_leaf": 40,
    "early_stopping": False,
    "random_state": 0,
}


class UniformGraphError(Exception):
    """Nearly every triple that could be made of the graph's parts is in it, so there is no mistake to learn from."""


class Verdicts(NamedTuple):
    """`cause` numbers one of CAUSES."""

    log_odds: Weights
    cause: Indices


CAUSES = [*WORDINGS, "the subject has another value, and most have only one", "it fits far better the other way round"]


class Auditor:
    """Boosted trees that tell the graph's facts from made-up mistakes, and from those that were labelled."""

    def __init__(self, graph: Graph, words: sparse.csr_array, labelled: Facts) -> None:
        """The weight of a `labelled` triple is 1 if it is right and 0 if it is wrong."""
        from sklearn.ensemble import HistGradientBoostingClassifier

        self.graph, self.random, facts = graph, np.random.default_rng(0), graph.facts
        every = np.ones(len(facts.weight), bool)
        self.judge = Judge(graph, words, every, every)
        self.sizes = np.bincount(facts.relation, minlength=graph.relations)
        self.values_each = (graph.seats.sum(axis=0) + 1) / (graph.holds.sum(axis=0) + 1)
        self.features = self.judge.describe(facts)
        self.stranger_cost = self._rarity(self.features[:, TYPES] < UNSUITED)
        self.linear = self.judge.learn(self.features[:0], np.zeros(0), np.zeros(0, bool))

        shown = self.random.permutation(len(facts.weight))[:MOST_FACTS]
        added, swapped = self._additions(min(len(shown), MOST_MISTAKES)), self.judge.mistakes[0]
        mistakes = Facts.joined(added, swapped)
        if len(mistakes.weight) < LEAST_MISTAKES:
            raise UniformGraphError
        described = [self.features[shown], self.judge.describer.describe(mistakes), self.judge.describe(labelled)]
        right = np.r_[np.ones(len(shown)), np.zeros(len(mistakes.weight)), labelled.weight]
        weight = np.r_[np.ones(len(right) - len(labelled.weight)), np.full(len(labelled.weight), LABEL_WEIGHT)]
        rows = self._with_relation(np.concatenate(described), Facts.joined(facts.take(shown), mistakes, labelled))
        self.trees: Any = HistGradientBoostingClassifier(**TREES).fit(rows, right, weight)
        self.level = USUAL + np.log((weight @ (1 - right) + 1) / (weight @ right))

    def verdicts(self) -> Verdicts:
        facts = self.graph.facts
        crowded = cells(self.graph.seats, facts.subject, 2 * facts.relation) > 1
        surplus = SURPLUS * crowded / self.values_each[2 * facts.relation] ** 2
        turned = self._turned()
        parts = np.c_[self.linear.parts(self.features), -surplus / 2, -turned]
        parts[:, TYPES] -= self._strangeness(self.features, facts)
        log_odds = self._log_odds(self.features, facts) - surplus - turned
        # In a varied graph much is odd and true. The more it suspects beyond the prior, the less it is believed.
        believed = np.clip(PRIOR / chance(-log_odds).mean(), LEAST_BELIEVED, 1)
        return Verdicts(np.round(USUAL + believed * (log_odds - USUAL), 6), parts.argmin(axis=1))

    def suggestions(self, rows: Indices) -> tuple[Indices, Indices]:
        """Those of these facts that have a far likelier object among their relation's commonest, and that object."""
        suspects, by_slot = self.graph.facts.take(rows), self.graph.seats.tocoo()
        order = np.lexsort((by_slot.row, -by_slot.data, by_slot.col))
        slot, entity = by_slot.col[order], by_slot.row[order].astype(np.int64)
        common = np.arange(len(slot)) - np.searchsorted(slot, slot) < VALUES_TRIED
        row, value = pairs_within(slot[common], 2 * suspects.relation + 1, 2 * suspects.relation + 2)
        tried = suspects.take(row)._replace(object=entity[common][value])
        # In a slot of many values, one that the subject already has is no replacement.
        usable = (self.graph.weight_of(tried) == 0) | (self.values_each[2 * tried.relation] < 1.5)
        row, tried = row[usable], tried.take(usable)
        if not len(row):
            return row, row
        odds = self._log_odds(self.judge.describer.describe(tried), tried)
        gain = odds - self._log_odds(self.features[rows], suspects)[row]
        good = np.flatnonzero((gain > LIKELIER) & (odds > self.level + LIKELIER))
        good = good[np.argsort(-odds[good], kind="stable")]
        best = good[np.unique(row[good], return_index=True)[1]]
        return rows[row[best]], tried.object[best]

    def _log_odds(self, features: Matrix, triples: Facts) -> Weights:
        # Trees cannot tell how far beyond their last split a fact lies, and the regression can.
        odd = ODDNESS * np.minimum(self.linear.parts(features).sum(axis=1), 0)
        odd -= self._strangeness(features, triples).sum(axis=1)
        by_trees = self.trees.decision_function(self._with_relation(features, triples))
        return np.asarray(by_trees + self.level + odd).round(6)

    def _strangeness(self, features: Matrix, triples: Facts) -> Matrix:
        """The log-odds that each end costs if it is of the wrong kind. The trees never see such a mistake."""
        return np.asarray((features[:, TYPES] < UNSUITED) * self.stranger_cost[triples.relation])

    def _turned(self) -> Weights:
        """The log-odds that a fact loses if an entity of it mostly stands at the other end of its relation.

        The second entity must be new to its own end: a country holds many towns, but lies in a continent as others do.
        """
        facts = self.graph.facts
        entity, slot, _ = facts.ends()
        here, there = (cells(self.graph.seats, entity, each).reshape(2, -1).T for each in (slot, slot ^ 1))
        crossed = there > 2 * here
        costs = self._rarity(crossed)[facts.relation] * crossed * ((here == 1) | crossed)[:, ::-1]
        return np.asarray(TURNED * costs.sum(axis=1))

    def _rarity(self, odd: Flags) -> Matrix:
        """For each end of each relation, how surprising it is that a fact is `odd` there."""
        seen = np.column_stack([np.bincount(self.graph.facts.relation, end, len(self.sizes)) for end in odd.T])
        return np.asarray(np.maximum(np.log(COMMON * (self.sizes[:, None] + 1) / (seen + 1)), 0))

    def _with_relation(self, features: Matrix, triples: Facts) -> Matrix:
        """What is usual differs from one relation to the next."""
        relation = triples.relation
        traits = self.sizes[relation], self.values_each[2 * relation], self.values_each[2 * relation + 1]
        return np.column_stack([features, *traits])

    def _additions(self, count: int) -> Facts:
        """One more value for a subject that has one, as common as the value is."""
        facts, random, seats = self.graph.facts, self.random, self.graph.seats.tocoo()
        seat = random.choice(np.flatnonzero(seats.col % 2 == 0), count)
        subject, relation = seats.row[seat], seats.col[seat].astype(np.int64) // 2
        first = self.sizes.cumsum() - self.sizes
        other = np.argsort(facts.relation, kind="stable")[first[relation] + random.integers(self.sizes[relation])]
        made = Facts(subject.astype(np.int64), relation, facts.object[other], np.zeros(count))
        return made.take(self.graph.weight_of(made) == 0)
