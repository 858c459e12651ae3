"""Look up and sum many values at once."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from efire.solver.arrays import Indices, Weights

Table: TypeAlias = sparse.csr_array | NDArray[Any]
# The most cells that are worked on at once, or that a sparse matrix is spread out into.
CELLS_AT_ONCE = 2_000_000
# How many steps of a dense product cost as much as one picked cell.
SPARSE_COST = 30


def summed(keys: Indices, values: Weights) -> tuple[Indices, Weights]:
    """The distinct keys, in order, and the sum of the values of each."""
    distinct, place = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(place, values, len(distinct)).astype(float)


def totals(group: Indices, values: Weights) -> Weights:
    """For each row, the sum over its group. Groups are small numbers."""
    return np.bincount(group, values).astype(float)[group]


def looked_up(keys: Indices, values: NDArray[Any], wanted: Indices, default: float = 0) -> NDArray[Any]:
    """The value of each wanted key, for sorted `keys`."""
    if not len(keys):
        return np.full(len(wanted), default, values.dtype)
    place = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[place] == wanted, values[place], default)


def pieces(sizes: Indices) -> list[Indices]:
    """The rows, in runs whose sizes add up to about CELLS_AT_ONCE."""
    return np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(sizes.cumsum() // CELLS_AT_ONCE)) + 1)


def cells(matrix: Table, rows: Indices, columns: Indices) -> Weights:
    if not len(rows):
        return np.zeros(0)
    if isinstance(matrix, np.ndarray):
        return matrix[rows, columns].astype(float)
    if matrix.shape[0] * matrix.shape[1] <= min(CELLS_AT_ONCE, 10 * len(rows)):
        return cells(matrix.toarray(), rows, columns)
    # SciPy searches a row by halves only if its columns are in order, and if many cells are asked for at once.
    matrix = matrix.tocsr()
    matrix.sum_duplicates()
    if len(rows) > matrix.nnz // 10:
        return np.asarray(matrix[rows, columns], float)
    width = np.int64(matrix.shape[1])
    keys = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr)) * width + matrix.indices
    return looked_up(keys, matrix.data, rows * width + columns)


def product_cells(left: sparse.csr_array, right: Table, rows: Indices, columns: Indices) -> Weights:
    """Some cells of `left @ right`. Where most rows have an entry or two, the whole product would be a waste."""
    found, steps, width = np.zeros(len(rows)), np.diff(left.indptr)[rows].astype(np.int64), right.shape[1]
    if not isinstance(right, np.ndarray) and right.shape[0] * width <= CELLS_AT_ONCE:
        right = right.toarray()
    if isinstance(right, np.ndarray) and steps.sum() * SPARSE_COST > (left.nnz + left.shape[0]) * width:
        right, block = np.ascontiguousarray(right, float), 1 + CELLS_AT_ONCE // width
        order = np.argsort(rows, kind="stable")
        firsts = np.arange(0, left.shape[0], block)
        for first, part in zip(firsts, np.split(order, np.searchsorted(rows[order], firsts[1:])), strict=True):
            found[part] = (left[first : first + block] @ right)[rows[part] - first, columns[part]]
        return found
    for piece in pieces(steps):
        terms = left[rows[piece]].tocoo()
        products = terms.data * cells(right, terms.col, columns[piece][terms.row])
        found[piece] = np.bincount(terms.row, products, len(piece))
    return found
