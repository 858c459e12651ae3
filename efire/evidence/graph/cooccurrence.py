"""Predict each trait of an entity from its other traits, by a linear autoencoder (EASE: Steck, 2019)."""

import numpy as np
from scipy import sparse

from efire.evidence.graph.graph import cells
from efire.solver.problem import Indices, Weights

# The fit inverts a square matrix of this many of the commonest traits. Rarer ones are predicted as 0.
MOST_TRAITS = 1200
LEAST_HOLDERS = 3
ROWS_AT_ONCE = 4000
# How many steps of a dense product cost as much as one picked cell.
SPARSE_COST = 30


class Cooccurrence:
    """`traits` has a row for each entity. No prediction rests on the trait itself, or on its part in the fit."""

    def __init__(self, traits: sparse.csr_array, penalty: float) -> None:
        holders = traits.sum(axis=0)
        common = np.argsort(-holders, kind="stable")[:MOST_TRAITS]
        self.common = common[holders[common] >= LEAST_HOLDERS]
        self.column = np.full(traits.shape[1] + 1, -1)
        self.column[self.common] = np.arange(len(self.common))
        self.traits = traits[:, self.common]
        gram = (self.traits.T @ self.traits).toarray()
        self.inverse = np.linalg.inv(gram + penalty * np.eye(len(gram)))

    def predict(self, entity: Indices, trait: Indices) -> Weights:
        """Roughly a probability. The trait -1 is one that no entity has."""
        found = np.zeros(len(entity))
        asked = np.flatnonzero((self.column[trait] >= 0) & (np.diff(self.traits.indptr)[entity] > 0))
        asked = asked[np.argsort(entity[asked], kind="stable")]
        entities, row = np.unique(entity[asked], return_inverse=True)
        for first in range(0, len(entities), ROWS_AT_ONCE):
            part = slice(*np.searchsorted(row, [first, first + ROWS_AT_ONCE]))
            held = self.traits[entities[first : first + ROWS_AT_ONCE]]
            found[asked[part]] = self._left_out(held, row[part] - first, self.column[trait[asked[part]]])
        return found

    def _left_out(self, held: sparse.csr_array, row: Indices, column: Indices) -> Weights:
        """Ridge regression's leave-one-out formula, for the regression of each column on the others."""
        stored = held.tocoo()
        wanted = np.r_[stored.row, row], np.r_[stored.col, column]
        own, projected = np.split(self._projected(held, *wanted), [stored.nnz])
        leverage = np.bincount(stored.row, stored.data * own, held.shape[0])
        residual = projected / self.inverse[column, column]
        return np.asarray(cells(held, row, column) - residual / (1 - leverage[row] + residual * projected))

    def _projected(self, held: sparse.csr_array, row: Indices, column: Indices) -> Weights:
        """Some cells of `held @ inverse`. Most entities have a trait or two, and then the whole product is a waste."""
        if np.diff(held.indptr)[row].sum() * SPARSE_COST > held.nnz * len(self.inverse):
            return np.asarray((held @ self.inverse)[row, column])
        terms = held[row].tocoo()
        return np.bincount(terms.row, terms.data * self.inverse[terms.col, column[terms.row]], len(row)).astype(float)
