"""A graph of weighted facts, and the triples that are put to it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from efire.solver.problem import Indices, Weights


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
    def _weights(self) -> tuple[Indices, Weights]:
        return summed(self._keys(self.facts), self.facts.weight)

    def weight_of(self, triples: Facts) -> Weights:
        """0 for a triple that the graph lacks."""
        return looked_up(*self._weights, self._keys(triples))

    def _keys(self, triples: Facts) -> Indices:
        return (triples.subject * self.entities + triples.object) * self.relations + triples.relation


def summed(keys: Indices, values: Weights) -> tuple[Indices, Weights]:
    """The distinct keys, in order, and the sum of the values of each."""
    distinct, place = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(place, values, len(distinct)).astype(float)


def looked_up(keys: Indices, values: NDArray[Any], wanted: Indices, default: float = 0) -> NDArray[Any]:
    """The value of each wanted key, for sorted `keys`."""
    if not len(keys):
        return np.full(len(wanted), default, values.dtype)
    place = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[place] == wanted, values[place], default)


def cells(matrix: sparse.csr_array, rows: Indices, columns: Indices) -> Weights:
    if not len(rows):
        return np.zeros(0)
    # SciPy searches a row by halves only if its columns are in order, and if many cells are asked for at once.
    matrix = matrix.tocsr()
    matrix.sum_duplicates()
    if len(rows) > matrix.nnz // 10:
        return np.asarray(matrix[rows, columns], float)
    width = np.int64(matrix.shape[1])
    keys = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr)) * width + matrix.indices
    return looked_up(keys, matrix.data, rows * width + columns)
