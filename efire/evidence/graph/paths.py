"""Rules of one or two steps: how often a path between two entities comes with a given relation between them."""

from typing import NamedTuple

import numpy as np

from efire.evidence.graph.graph import Facts, Graph, looked_up, summed
from efire.solver.problem import Flags, Indices, Weights, pairs_within

# Paths are sought from the end with fewer facts, and not at all between two ends that both have more than this.
MOST_STEPS = 300
STEPS_AT_ONCE = 2_000_000
# Imagined paths without the relation, so that a rule seen twice is not sure.
DOUBT = 5


class Paths(NamedTuple):
    """`kind` numbers the slots that a path leaves from, and `row` is the triple whose ends it joins."""

    row: Indices
    kind: Indices
    weight: Weights


class Rules:
    """They conclude the relations of `facts`, which come in random order. The first `most` stand for them all."""

    def __init__(self, graph: Graph, facts: Facts, most: int) -> None:
        sample = facts.take(np.arange(min(len(facts.weight), most)))
        self.graph, self.slots = graph, 2 * graph.relations
        entity, slot, other = graph.facts.ends()
        order = np.argsort(entity * graph.entities + other, kind="stable")
        self.entity, self.slot, self.other = entity[order], slot[order], other[order]
        self.pair, self.weight = self.entity * graph.entities + self.other, np.tile(graph.facts.weight, 2)[order]
        self.degree = np.bincount(entity, minlength=graph.entities)
        self.sample = Graph(sample, graph.entities, graph.relations)
        self.share = min(1, most / max(len(facts.weight), 1))
        found = self.paths(sample)
        self.hits = summed(self._rules(found, sample), found.weight * sample.weight[found.row])

    def confidences(self, triples: Facts) -> tuple[Paths, Weights]:
        """Each path between a triple's ends, with its rule's confidence as it would be without that triple."""
        found = self.paths(triples)
        own = self.sample.weight_of(triples)[found.row] * found.weight
        hits = np.maximum(looked_up(*self.hits, self._rules(found, triples)) - own, 0)
        confidence = np.minimum(hits / (self.share * self._counts(found.kind) + DOUBT), 1)
        return found, found.weight * confidence

    def is_direct(self, kind: Indices) -> Flags:
        return np.asarray(kind >= self.slots**2)

    def paths(self, triples: Facts) -> Paths:
        """The strongest of each kind, other than the triple itself."""
        subject, object_ = triples.subject, triples.object
        row, edge = self._edges(subject, object_)
        other = (self.slot[edge] != 2 * triples.relation[row]) & (subject != object_)[row]
        parts = [Paths(row[other], self.slots**2 + self.slot[edge[other]], self.weight[edge[other]])]
        steps = np.minimum(self.degree[subject], self.degree[object_])
        rows = np.flatnonzero((steps > 0) & (steps <= MOST_STEPS) & (subject != object_))
        for part in np.split(rows, np.flatnonzero(np.diff(steps[rows].cumsum() // STEPS_AT_ONCE)) + 1):
            parts.append(self._two_steps(part, subject[part], object_[part]))
        return Paths(*map(np.concatenate, zip(*parts, strict=True)))

    def _two_steps(self, rows: Indices, subject: Indices, object_: Indices) -> Paths:
        forward = self.degree[subject] <= self.degree[object_]
        near, far = np.where(forward, subject, object_), np.where(forward, object_, subject)
        row, first = pairs_within(self.entity, near, near + 1)
        onward = (self.other[first] != near[row]) & (self.other[first] != far[row])
        row, first = row[onward], first[onward]
        step, second = self._edges(self.other[first], far[row])
        row, first = row[step], first[step]
        one, two = self.slot[first], self.slot[second]
        kind = np.where(forward[row], one * self.slots + two, (two ^ 1) * self.slots + (one ^ 1))
        keys, place = np.unique(row * self.slots**2 + kind, return_inverse=True)
        weight = np.zeros(len(keys))
        np.maximum.at(weight, place, self.weight[first] * self.weight[second])
        return Paths(rows[keys // self.slots**2], keys % self.slots**2, weight)

    def _edges(self, start: Indices, end: Indices) -> tuple[Indices, Indices]:
        pair = start * self.graph.entities + end
        return pairs_within(self.pair, pair, pair + 1)

    def _rules(self, found: Paths, triples: Facts) -> Indices:
        return found.kind * self.graph.relations + triples.relation[found.row]

    def _counts(self, kind: Indices) -> Weights:
        """How many paths of each kind the graph has."""
        seats = self.graph.seats
        meetings = (seats.T @ seats).tocoo()
        kinds = np.r_[
            (meetings.row.astype(np.int64) ^ 1) * self.slots + meetings.col, self.slots**2 + np.arange(self.slots)
        ]
        return looked_up(*summed(kinds, np.r_[meetings.data, seats.sum(axis=0)]), kind)
