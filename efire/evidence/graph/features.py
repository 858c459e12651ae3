"""Describe a triple by what the rest of a graph holds. A fact is never evidence for itself."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from efire.evidence.graph.cooccurrence import Cooccurrence
from efire.evidence.graph.graph import Facts, Graph
from efire.evidence.graph.lookup import cells
from efire.evidence.graph.paths import Rules
from efire.solver.arrays import Indices, Weights

Matrix = NDArray[np.float64]
VALUE_PENALTY, SLOT_PENALTY = 50, 10
# What each feature says when it counts against a triple. {} is the subject, or the object.
END_FEATURES = {
    "seat": "{} has few other facts of this kind",
    "degree": "how many facts {} has does not fit",
    "known": "little else is known of {}",
    "type": "the other facts of {} do not go with this relation",
    "value": "entities like {} do not have this value",
    "name": "the name of {} is unlike others in its place",
}
PAIR_FEATURES = {
    "value": "nothing else known of either suggests it",
    "rule": "no other fact on the pair suggests it",
    "paths": "no path between the two suggests it",
    "odd": "the two are related in a way that does not go with it",
}
WORDINGS = [
    *(words.format(end) for words in END_FEATURES.values() for end in ("the subject", "the object")),
    *PAIR_FEATURES.values(),
]


class Describer:
    """`words` has a row for each entity: the words and the shape of its name."""

    def __init__(self, graph: Graph, words: sparse.csr_array, rules: Rules) -> None:
        self.graph, self.rules, self.present = graph, rules, np.minimum(graph.holds.sum(axis=1), 1)
        self.lengths = np.sqrt(np.diff(words.indptr).clip(1))
        # A word of one name alone says nothing of it, and nor does one that the graph lacks.
        self.words = words[:, np.flatnonzero((words.sum(axis=0) > 1) & (self.present @ words > 0))]
        self.word_slots = (self.words.T @ graph.holds).tocsr()
        # A value is an entity in a slot, as seen from the other end.
        entity, value = graph.facts.ends()[0], np.roll(graph.seat, len(graph.facts.weight))
        held = sparse.csr_array((np.tile(graph.facts.weight, 2), (entity, value)), (graph.entities, graph.seats.nnz))
        self.by_value, self.by_slot = Cooccurrence(held, VALUE_PENALTY), Cooccurrence(graph.holds, SLOT_PENALTY)

    def describe(self, triples: Facts) -> Matrix:
        """A column for each of WORDINGS. A triple's weight is how much to take off its two slots, as being its own."""
        graph, count = self.graph, len(triples.weight)
        entity, slot, other = triples.ends()
        own = np.tile(triples.weight, 2)
        degree = np.maximum(graph.seats.sum(axis=1)[entity] - own, 0)
        known = np.minimum(degree, 1)
        predicted = np.sqrt(np.clip(self.by_value.predict(entity, graph.seat_of(other, slot ^ 1)), 0, 1))
        # Many triples share a seat, and what depends on that alone is worked out once.
        seats, seat = np.unique(entity * 2 * graph.relations + slot, return_inverse=True)
        sitter, place = np.divmod(seats, 2 * graph.relations)
        held = cells(graph.seats, sitter, place)
        ends = [
            np.log1p(np.maximum(held[seat] - own, 0)),
            np.log1p(degree),
            known,
            np.log(np.clip(self.by_slot.predict(sitter, place), 0, 1) + 0.03)[seat] * known,
            predicted,
            self._name_fit(sitter, place, np.minimum(held, 1))[seat],
        ]
        halves = [half for both in ends for half in both.reshape(2, count)]
        return np.array([*halves, predicted.reshape(2, count).max(axis=0), *self._by_paths(triples)]).T

    def _name_fit(self, entity: Indices, slot: Indices, held: Weights) -> Weights:
        """How much more often than chance the other entities that share a word with its name are in the slot."""
        present, named = self.present, self.words[entity]
        each, word = np.diff(named.indptr), named.indices
        rate = (self.graph.holds.sum(axis=0) + 0.5) / (present.sum() + 1)
        seen = cells(self.word_slots, word, slot.repeat(each)) - held.repeat(each)
        expected = ((present @ self.words)[word] - present[entity].repeat(each)) * rate[slot].repeat(each)
        named.data = np.log((1 + seen.clip(0)) / (1 + expected.clip(0)))
        return np.asarray(named.sum(axis=1) / self.lengths[entity])

    def _by_paths(self, triples: Facts) -> list[Weights]:
        count = len(triples.weight)
        paths, confidence = self.rules.confidences(triples)
        direct, best = self.rules.is_direct(paths.kind), np.zeros(count)
        np.maximum.at(best, paths.row, confidence * direct)
        unrelated = direct * np.maximum(paths.weight - 10 * confidence, 0)
        two_steps = np.bincount(paths.row, confidence * ~direct, count)
        return [best, np.log(two_steps + 0.01), np.minimum(np.bincount(paths.row, unrelated, count), 2)]
