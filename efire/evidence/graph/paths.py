"""Rules of one or two steps: how often a path between two entities comes with a given relation between them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from efire.evidence.graph.graph import Facts, Graph
from efire.evidence.graph.lookup import cells, looked_up, pieces, summed
from efire.solver.arrays import Flags, Indices, Weights, incidence, pairs_within

# Paths are sought from the end with fewer facts, and not at all between two ends that both have more than this.
MOST_STEPS = 300
# No path leads through an entity that is in more slots than this.
MOST_SLOTS = 200
# Imagined paths without the relation, so that a rule seen twice is not sure.
DOUBT = 5


class Paths(NamedTuple):
    """`kind` numbers the slots that a path leaves from, and `row` is the triple whose ends it joins."""

    row: Indices
    kind: Indices
    weight: Weights


class Rules:
    """They conclude the relations of `facts`, which come in random order. The first `most` stand for them all."""

    def __init__(self, graph: Graph, facts: Facts, most: int, two_steps: bool = True) -> None:
        sample = facts.take(np.arange(min(len(facts.weight), most)))
        self.graph, self.slots, self.most_steps = graph, 2 * graph.relations, MOST_STEPS * two_steps
        entity, slot, other = graph.facts.ends()
        order = np.argsort(entity * graph.entities + other, kind="stable")
        self.slot, self.other = slot[order], other[order]
        self.pair, self.weight = entity[order] * graph.entities + self.other, np.tile(graph.facts.weight, 2)[order]
        self.links = incidence(entity, other, (graph.entities, graph.entities))
        self.degree = np.bincount(entity, minlength=graph.entities)
        self.passable = np.diff(graph.seats.indptr) <= MOST_SLOTS
        self.sample = Graph(sample, graph.entities, graph.relations)
        self.share = min(1, most / max(len(facts.weight), 1))
        found = self.paths(sample)
        self.hits = summed(self._rules(found, sample), found.weight * sample.weight[found.row])

    def confidences(self, triples: Facts) -> tuple[Paths, Weights]:
        """Each path between a triple's ends, with its rule's confidence as it would be without that triple."""
        found = self.paths(triples)
        own = self.sample.weight_of(triples.take(found.row)) * found.weight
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
        rows = np.flatnonzero((steps > 0) & (steps <= self.most_steps) & (subject != object_))
        for part in (rows[piece] for piece in pieces(steps[rows])):
            parts.append(self._two_steps(part, subject[part], object_[part]))
        return Paths(*map(np.concatenate, zip(*parts, strict=True)))

    def _two_steps(self, rows: Indices, subject: Indices, object_: Indices) -> Paths:
        forward = self.degree[subject] <= self.degree[object_]
        near, far = np.where(forward, subject, object_), np.where(forward, object_, subject)
        row = np.repeat(np.arange(len(near)), self.degree[near])
        first = np.arange(len(row)) + (self.degree.cumsum()[near] - self.degree[near].cumsum())[row]
        middle = self.other[first]
        onward = (middle != near[row]) & (middle != far[row]) & self.passable[middle]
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
        # Few pairs are linked, and looking within one entity's links is much faster than searching them all.
        rows = np.flatnonzero(cells(self.links, start, end))
        pair = start[rows] * self.graph.entities + end[rows]
        row, edge = pairs_within(self.pair, pair, pair + 1)
        return rows[row], edge

    def _rules(self, found: Paths, triples: Facts) -> Indices:
        return found.kind * self.graph.relations + triples.relation[found.row]

    def _counts(self, kind: Indices) -> Weights:
        """How many paths of each of these kinds the graph has."""
        direct, counts = self.is_direct(kind), np.zeros(len(kind))
        counts[direct] = self.graph.sizes[(kind[direct] - self.slots**2) // 2]
        if not direct.all():
            counts[~direct] = cells(self._meetings, (kind[~direct] // self.slots) ^ 1, kind[~direct] % self.slots)
        return counts

    @cached_property
    def _meetings(self) -> sparse.csr_array:
        seats = self.graph.seats[self.passable]
        return sparse.csr_array(seats.T @ seats)
