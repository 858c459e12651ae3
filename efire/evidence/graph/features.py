"""Describe a triple by what the rest of a graph holds. A fact is never evidence for itself."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from efire.evidence.graph.cooccurrence import Cooccurrence
from efire.evidence.graph.graph import Facts, Graph, cells
from efire.evidence.graph.paths import Rules
from efire.solver.problem import Indices, Weights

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
        self.graph, self.words, self.rules = graph, words, rules
        entity, slot, other = graph.facts.ends()
        # A value is an entity in a slot, as seen from the other end. This numbers each, from 1.
        numbers = graph.seats.copy()
        numbers.data = np.arange(1.0, numbers.nnz + 1)
        self.values, value = numbers, cells(numbers, other, slot ^ 1).astype(np.int64) - 1
        held = sparse.csr_array((np.tile(graph.facts.weight, 2), (entity, value)), (graph.entities, numbers.nnz))
        self.by_value, self.by_slot = Cooccurrence(held, VALUE_PENALTY), Cooccurrence(graph.holds, SLOT_PENALTY)

    def describe(self, triples: Facts) -> Matrix:
        """A column for each of WORDINGS. A triple's weight is how much to take off its two slots, as being its own."""
        graph, count = self.graph, len(triples.weight)
        entity, slot, other = triples.ends()
        own = np.tile(triples.weight, 2)
        degree = np.maximum(graph.seats.sum(axis=1)[entity] - own, 0)
        known = np.minimum(degree, 1)
        value = cells(self.values, other, slot ^ 1).astype(np.int64) - 1
        # Many triples share a seat, and what depends on that alone is worked out once.
        seats, seat = np.unique(entity * 2 * graph.relations + slot, return_inverse=True)
        sitter, place = np.divmod(seats, 2 * graph.relations)
        held = cells(graph.seats, sitter, place)
        ends = [
            np.log1p(np.maximum(held[seat] - own, 0)),
            np.log1p(degree),
            known,
            np.log(np.clip(self.by_slot.predict(sitter, place), 0, 1) + 0.03)[seat] * known,
            np.sqrt(np.clip(self.by_value.predict(entity, value), 0, 1)),
            self._name_fit(sitter, place, np.minimum(held, 1))[seat],
        ]
        return np.column_stack([*(half for both in ends for half in both.reshape(2, count)), *self._by_paths(triples)])

    @cached_property
    def _presence(self) -> Weights:
        return np.asarray(np.minimum(self.graph.holds.sum(axis=1), 1))

    def _name_fit(self, entity: Indices, slot: Indices, held: Weights) -> Weights:
        """How much more often than chance the other entities that share a word with its name are in the slot."""
        holds, present = self.graph.holds, self._presence
        row, word = self.words[entity].nonzero()
        rate = (holds.sum(axis=0) + 0.5) / (present.sum() + 1)
        seen = cells(self.words.T @ holds, word, slot[row]) - held[row]
        expected = ((self.words.T @ present)[word] - present[entity][row]) * rate[slot][row]
        surprise = np.log1p(np.maximum(seen, 0)) - np.log1p(np.maximum(expected, 0))
        return np.asarray(
            np.bincount(row, surprise, len(entity)) / np.sqrt(np.bincount(row, minlength=len(entity)).clip(1))
        )

    def _by_paths(self, triples: Facts) -> list[Weights]:
        count = len(triples.weight)
        paths, confidence = self.rules.confidences(triples)
        direct, best = self.rules.is_direct(paths.kind), np.zeros(count)
        np.maximum.at(best, paths.row, confidence * direct)
        unrelated = direct * np.maximum(paths.weight - 10 * confidence, 0)
        two_steps = np.bincount(paths.row, confidence * ~direct, count)
        return [best, np.log(two_steps + 0.01), np.minimum(np.bincount(paths.row, unrelated, count), 2)]
