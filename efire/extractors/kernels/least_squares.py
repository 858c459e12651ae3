"""The least-squares SVM (Suykens and Vandewalle, 1999): one linear system serves every relation.

Each solver gives the weights of the examples kept, and the margins that examples would get if they were left out.
"""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import blas, cho_solve, cholesky, lapack, solve_triangular

from efire.extractors.base import Matrix

PENALTY = 0.15
# Equal examples make the landmarks' matrix singular.
JITTER = 1e-3
MOST_LEFT_OUT = 1000


def solve_exactly(gram: Matrix, targets: Matrix) -> tuple[Matrix, Matrix]:
    """It works in the memory of `gram`, which is lost."""
    gram.flat[:: len(gram) + 1] += PENALTY
    inverse, _ = lapack.strtri(cholesky(gram.T, lower=True, overwrite_a=True), lower=True, overwrite_c=True)
    weights = inverse.T @ (inverse @ targets)
    return weights, targets - weights / np.einsum("ij,ij->j", inverse, inverse)[:, None]


def solve_by_landmarks(gram: Matrix, targets: Matrix, others: Iterable[tuple[Matrix, Matrix]]) -> tuple[Matrix, Matrix]:
    """Nyström's approximation. Only the landmarks get weights, but every example is fitted.

    `others` gives the remaining examples a block at a time: their similarity to the landmarks, and their targets.
    Only the first landmarks are left out.
    """
    system, sums = gram.T.astype(float), np.zeros(targets.shape)
    system.flat[:: len(gram) + 1] += JITTER
    system *= PENALTY
    own = (slice(start, start + MOST_LEFT_OUT) for start in range(0, len(gram), MOST_LEFT_OUT))
    for blocks in (((gram[rows], targets[rows]) for rows in own), others):
        for similarity, wanted in blocks:
            columns = similarity.T.astype(float)
            system = blas.dsyrk(1, columns, beta=1, c=system, lower=True, overwrite_c=True)
            sums += columns @ wanted
    factor = cholesky(system, lower=True, overwrite_a=True)
    weights, first = cho_solve((factor, True), sums), gram[:MOST_LEFT_OUT]
    leverage = (solve_triangular(factor, first.T, lower=True) ** 2).sum(0)[:, None]
    return weights.astype(np.float32), (first @ weights - leverage * targets[:MOST_LEFT_OUT]) / (1 - leverage)
