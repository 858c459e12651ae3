"""Learn constraints from a KB: what it almost never does, where chance alone would have had it happen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from efire.solver.arrays import Indices, Weights, least

CELLS_AT_ONCE = 2_000_000
# A slot's overlap with another is foreseen through this many of its closest, itself among them.
CLOSEST = 8
RARE = 0.01
UNLIKELY, VERY_UNLIKELY = np.log(20), np.log(1000)


def divergence(seen: NDArray[Any], expected: Weights) -> Weights:
    """Chernoff's bound: a Poisson count this far from its mean has a probability under exp(-divergence)."""
    return np.asarray(expected - seen + seen * np.log(np.maximum(seen, 1) / np.maximum(expected, 1e-300)))


def surprise(seen: NDArray[Any], expected: Weights) -> Weights:
    """At seeing so few."""
    return np.where(seen < expected, divergence(seen, expected), 0)


def at_least(hits: NDArray[Any], count: NDArray[Any]) -> Weights:
    """Wilson's bound: with 95% confidence (z² = 2.706), the true share is at least this."""
    return np.asarray((hits + 1.353 - np.sqrt(2.706 * hits * (1 - hits / count) + 1.353**2)) / (count + 2.706))


@dataclass(frozen=True)
class Overlaps:
    """`seats` counts each slot's facts of each entity. Only the slots that are `tested` get constraints.

    A tested slot's `pool` is how many entities could hold it, and `closest` the slots that share most of its own.
    """

    seats: sparse.csr_array
    tested: Indices
    pool: Weights
    closest: Indices
    shared: Weights

    @classmethod
    def of(cls, seats: sparse.csr_array, tested: Indices) -> "Overlaps":
        size, parts = np.diff(seats.indptr), []
        # How many of a slot's entities would be in a seat drawn from the other slots.
        popularity = seats.minimum(1) @ (np.bincount(seats.indices) - 1) / np.maximum(seats.nnz - size, 1)
        for slots, shared in _shared(seats, tested, np.arange(len(size))):
            own = np.arange(len(size)) == slots[:, None]
            one, other = np.nonzero((shared > 1) & ~own)
            seen = shared[one, other]
            # Among thousands of slots, some share a few popular entities by luck.
            real = divergence(seen, np.minimum(popularity[slots[one]] * size[other], 1)) > np.log(len(size))
            # The least capture-recapture estimate from another slot (Chapman's).
            ratio = least(one[real], ((size[other] + 1) / (seen + 1))[real], len(slots), np.inf)
            order = (2 * shared + own) * len(size) - np.arange(len(size))
            closest = np.argpartition(-order, min(CLOSEST, len(size)) - 1, axis=1)[:, :CLOSEST].copy()
            parts.append(
                (np.minimum((size[slots] + 1) * ratio, seats.shape[1]), closest, np.take_along_axis(shared, closest, 1))
            )
        return cls(seats, tested, *map(np.concatenate, zip(*parts, strict=True)))

    def unique(self) -> tuple[Indices, Indices, Weights]:
        """(slot, support, strength). By the birthday problem, facts dealt at random would repeat some entities."""
        seats = self.seats[self.tested]
        size, facts, single = np.diff(seats.indptr), seats.sum(axis=1), (seats == 1).sum(axis=1)
        strength, by_chance = at_least(single, facts), facts - self.pool * (1 - (1 - 1 / self.pool) ** facts)
        found = (strength > 0.8) & (surprise(facts - size, by_chance) > UNLIKELY)
        return self.tested[found], facts[found], strength[found]

    def clashes(self) -> Iterator[tuple[Indices, Indices, Indices, Weights]]:
        """(slot, a later slot, support, strength), for slots that share far fewer entities than they could have."""
        sizes = np.diff(self.seats.indptr).astype(np.int64)
        size, rows = sizes[self.tested], np.union1d(self.tested, self.closest)
        table = np.empty((len(rows), len(size)), np.min_scalar_type(size.max()))
        for slots, shared in _shared(self.seats, rows, self.tested):
            table[np.searchsorted(rows, slots)] = shared
        own, through = np.searchsorted(rows, self.tested), np.searchsorted(rows, self.closest)

        def bridged(one: Indices, other: Indices) -> Weights:
            """How many of one's entities would be in the other, going by a third slot that it overlaps."""
            each = self.shared[one] * table[through[one], other[:, None]] / sizes[self.closest[one]]
            return np.asarray(np.where(each >= RARE * size[one, None], each, 0).max(axis=1))

        for block in _blocks(np.arange(len(size)), len(size)):
            if_alike = np.outer(size[block], size) / np.maximum.outer(self.pool[block], self.pool)
            one, other = np.nonzero((if_alike > UNLIKELY) & (block[:, None] < np.arange(len(size))))
            seen, support = table[own[block[one]], other].astype(np.int64), np.minimum(size[block[one]], size[other])
            rare = (seen < RARE * support) & (surprise(seen, if_alike[one, other]) > UNLIKELY)
            one, other, seen, support = block[one[rare]], other[rare], seen[rare], support[rare]
            if_neighbours = np.maximum(bridged(one, other), bridged(other, one))
            found = (if_neighbours == 0) | (surprise(seen, if_neighbours) > VERY_UNLIKELY)
            yield (
                self.tested[one[found]],
                self.tested[other[found]],
                support[found],
                at_least(support - seen, support)[found],
            )


def _shared(seats: sparse.csr_array, rows: Indices, columns: Indices) -> Iterator[tuple[Indices, NDArray[np.int64]]]:
    """Some of the slots in `rows` at a time, with how many entities each shares with each of `columns`."""
    holds = seats.minimum(1)
    others = holds[columns].T.tocsr()
    for block in _blocks(rows, len(columns)):
        yield block, (holds[block] @ others).toarray()


def _blocks(rows: Indices, width: int) -> list[Indices]:
    return np.array_split(rows, min(len(rows), 1 + len(rows) * width // CELLS_AT_ONCE))
