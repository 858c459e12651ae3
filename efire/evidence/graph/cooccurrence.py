"""Predict each trait of an entity from its other traits, by a linear autoencoder (EASE: Steck, 2019)."""

import numpy as np
from scipy import sparse

from efire.solver.problem import Indices, Weights

# The fit inverts a square matrix of this many of the commonest traits. Rarer ones are predicted as 0.
MOST_TRAITS = 1200
LEAST_HOLDERS = 3
ROWS_AT_ONCE = 4000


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
        projected, stored = held @ self.inverse, held.tocoo()
        leverage = np.bincount(stored.row, stored.data * projected[stored.row, stored.col], held.shape[0])
        residual = projected[row, column] / self.inverse[column, column]
        return np.asarray(held[row, column] - residual / (1 - leverage[row] + residual * projected[row, column]))
