"""Predict each trait of an entity from its other traits, by a linear autoencoder (EASE: Steck, 2019)."""

import numpy as np
from scipy import linalg, sparse

from efire.evidence.graph.lookup import cells, product_cells
from efire.solver.arrays import Indices, Weights

# The fit inverts a square matrix of this many of the commonest traits. Rarer ones are predicted as 0.
MOST_TRAITS = 1200
LEAST_HOLDERS = 3


class Cooccurrence:
    """`traits` has a row for each entity. No prediction rests on the trait itself, or on its part in the fit."""

    def __init__(self, traits: sparse.csr_array, penalty: float) -> None:
        holders = traits.sum(axis=0)
        common = np.argsort(-holders, kind="stable")[:MOST_TRAITS]
        common = common[holders[common] >= LEAST_HOLDERS]
        self.column = np.full(traits.shape[1] + 1, -1)
        self.column[common] = np.arange(len(common))
        self.traits = traits[:, common]
        gram = (self.traits.T @ self.traits).toarray() + penalty * np.eye(len(common))
        self.inverse = np.ascontiguousarray(linalg.inv(gram, assume_a="pos"))
        held = self.traits.tocoo()
        projected = product_cells(self.traits, self.inverse, held.row, held.col)
        self.leverage = np.bincount(held.row, held.data * projected, traits.shape[0])

    def predict(self, entity: Indices, trait: Indices) -> Weights:
        """Roughly a probability. The trait -1 is one that no entity has."""
        found = np.zeros(len(entity))
        asked = np.flatnonzero((self.column[trait] >= 0) & (self.leverage[entity] > 0))
        row, column = entity[asked], self.column[trait[asked]]
        # Ridge regression's leave-one-out formula, for the regression of each column on the others.
        projected = product_cells(self.traits, self.inverse, row, column)
        residual = projected / self.inverse[column, column]
        found[asked] = cells(self.traits, row, column) - residual / (1 - self.leverage[row] + residual * projected)
        return found
