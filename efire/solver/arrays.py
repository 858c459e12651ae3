"""Small operations on arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Flags = NDArray[np.bool_]
Indices = NDArray[np.integer[Any]]
Weights = NDArray[np.float64]


def incidence(rows: Indices, columns: Indices, shape: tuple[int, int]) -> sparse.csr_array:
    matrix = sparse.csr_array((np.ones(len(rows)), (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)
    matrix.data[:] = 1
    return matrix


def flags(indices: Indices, count: int) -> Flags:
    flagged = np.zeros(count, bool)
    flagged[indices] = True
    return flagged


def least(labels: Indices, values: NDArray[Any], count: int, default: float) -> NDArray[Any]:
    """The least value under each label, and at most `default`."""
    result = np.full(count, default, values.dtype)
    np.minimum.at(result, labels, values)
    return result


def ranges(first: Indices, lengths: Indices) -> tuple[Indices, Indices]:
    """Every (i, j) with first[i] <= j < first[i] + lengths[i]."""
    i = np.repeat(np.arange(len(first)), lengths)
    return i, (first - lengths.cumsum() + lengths)[i] + np.arange(len(i))


def pairs_within(keys: Indices, low: Indices, high: Indices) -> tuple[Indices, Indices]:
    """Every (i, j) with low[i] <= keys[j] < high[i], for sorted `keys`."""
    first = np.searchsorted(keys, low)
    return ranges(first, np.searchsorted(keys, high) - first)


def bit_sets(matrix: Flags) -> list[int]:
    """Each row as an integer whose bit j is column j."""
    return [int.from_bytes(row, "little") for row in np.packbits(matrix, axis=1, bitorder="little")]


def renumbered(values: Indices, size: int) -> tuple[Indices, Indices]:
    """The distinct values, all under `size`, and the place of each value among them."""
    if size > 8 * len(values):
        return np.unique(values, return_inverse=True)
    used = flags(values, size)
    return np.flatnonzero(used), (used.cumsum(dtype=np.int32) - 1)[values]
