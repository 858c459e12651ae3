"""A graph of weighted facts, and the triples that are put to it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from efire.evidence.graph.lookup import cells, looked_up, summed
from efire.solver.arrays import Indices, Weights


class Facts(NamedTuple):
    """Ids count from 0. The slots of relation r are 2r, for its subject, and 2r + 1."""

    subject: Indices
    relation: Indices
    object: Indices
    weight: Weights

    def take(self, rows: NDArray[Any]) -> Self:
        return type(self)(*(column[rows] for column in self))

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def ends(self) -> tuple[Indices, Indices, Indices]:
        """(entity, slot, the entity at the other end), for all subjects and then all objects."""
        slot = np.r_[2 * self.relation, 2 * self.relation + 1]
        return np.r_[self.subject, self.object], slot, np.r_[self.object, self.subject]


@dataclass(frozen=True)
class Graph:
    facts: Facts
    entities: int
    relations: int

    @cached_property
    def seats(self) -> sparse.csr_array:
        """How many facts each entity has in each slot."""
        entity, slot, _ = self.facts.ends()
        return sparse.csr_array((np.tile(self.facts.weight, 2), (entity, slot)), (self.entities, 2 * self.relations))

    @cached_property
    def holds(self) -> sparse.csr_array:
        """Whether each entity is in each slot."""
        return self.seats.minimum(1)

    @cached_property
    def sizes(self) -> Weights:
        """How many facts each relation has."""
        return np.bincount(self.facts.relation, self.facts.weight, self.relations).astype(float)

    @cached_property
    def single(self) -> Weights:
        """For each slot, a figure that nears 1 if many entities hold it and each has one value there."""
        seats, best = self.seats, np.zeros(self.seats.nnz)
        np.maximum.at(best, self.seat, np.tile(self.facts.weight, 2))
        return np.asarray((np.bincount(seats.indices, best, seats.shape[1]) / (self.sizes.repeat(2) + 5)) ** 2)

    @cached_property
    def seat(self) -> Indices:
        """The seat that each end of a fact takes."""
        return self.seat_of(*self.facts.ends()[:2])

    def seat_of(self, entity: Indices, slot: Indices) -> Indices:
        """Each one's place among the entries of `seats`, or -1."""
        seats = self.seats
        numbers = sparse.csr_array((np.arange(1.0, seats.nnz + 1), seats.indices, seats.indptr), seats.shape)
        return cells(numbers, entity, slot).astype(np.int64) - 1

    @cached_property
    def _weights(self) -> tuple[Indices, Weights]:
        return summed(self._keys(self.facts), self.facts.weight)

    def weight_of(self, triples: Facts) -> Weights:
        """0 for a triple that the graph lacks."""
        return looked_up(*self._weights, self._keys(triples))

    def _keys(self, triples: Facts) -> Indices:
        return (triples.subject * self.entities + triples.object) * self.relations + triples.relation
