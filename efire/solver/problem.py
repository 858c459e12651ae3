"""Conflicts among facts, stated without listing the pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Flags = NDArray[np.bool_]
Indices = NDArray[np.integer[Any]]
Weights = NDArray[np.float64]

PAIRS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Problem:
    """Two facts conflict if they share a group, or sit in seats that clash.

    A seat is one entity in one slot, and two seats clash if they have one entity and their slots do. Seats are in
    order of entity. `seats` and `groups` have a row for each fact. `group_slot` only serves to name a conflict.
    """

    seats: sparse.csr_array
    entity: Indices
    slot: Indices
    clash: Flags
    groups: sparse.csr_array
    group_slot: Indices

    @classmethod
    def of(
        cls,
        count: int,
        seated: tuple[Indices, Indices, Indices],
        clash: Flags,
        grouped: tuple[Indices, Indices],
        group_slot: Indices,
    ) -> "Problem":
        """From `count` facts, (fact, entity, slot) for each seat taken, and (fact, group) for each membership."""
        fact, entity, slot = seated
        keys, seat = np.unique(entity.astype(np.int64) * len(clash) + slot, return_inverse=True)
        seats, groups = incidence(fact, seat, (count, len(keys))), incidence(*grouped, (count, len(group_slot)))
        return cls(seats, keys // len(clash), keys % len(clash), clash, groups, group_slot)

    def __len__(self) -> int:
        return int(self.seats.shape[0])

    def subset(self, facts: Indices) -> "Problem":
        """The problem among these facts, without the seats and groups that they leave idle."""
        seats, used = _used_columns(self.seats[facts], 1)
        groups, shared = _used_columns(self.groups[facts], 2)
        return Problem(seats, self.entity[used], self.slot[used], self.clash, groups, self.group_slot[shared])

    @cached_property
    def clashes(self) -> sparse.csr_array:
        """Which seats clash with which."""
        count = len(self.entity)
        degree, others = np.zeros(count + 1, np.int32), [np.zeros(0, np.int32)]
        for seat, other in self._clashing(np.arange(count)):
            np.add.at(degree, seat + 1, np.int32(1))
            others.append(other.astype(np.int32))
        other = np.concatenate(others)
        return sparse.csr_array((np.ones(len(other)), other, degree.cumsum(dtype=np.int32)), shape=(count, count))

    def _clashing(self, among: Indices) -> Iterator[tuple[Indices, Indices]]:
        """Every seat with each seat of `among` that it clashes with, in pieces of bounded size."""
        entity = self.entity[among]
        pairs = np.cumsum(np.searchsorted(entity, self.entity, "right") - np.searchsorted(entity, self.entity))
        cuts = np.flatnonzero(np.diff(pairs // PAIRS_AT_ONCE)) + 1
        for first, last in pairwise([0, *cuts, len(pairs)]):
            seat, other = pairs_within(entity, self.entity[first:last], self.entity[first:last] + 1)
            seat, other = seat + first, among[other]
            clashing = self.clash[self.slot[seat], self.slot[other]]
            yield seat[clashing], other[clashing]

    def opposed(self, chosen: Flags) -> Flags:
        """The facts that conflict with a chosen fact. An answer is conflict-free if it has none of them."""
        barred = np.zeros(len(self.entity))
        for seat, _ in self._clashing(np.flatnonzero(chosen @ self.seats)):
            barred[seat] = 1
        members = self.groups @ (chosen @ self.groups) - chosen * np.diff(self.groups.indptr)
        return np.asarray((self.seats @ barred > 0) | (members > 0))

    def rivals(self, chosen: Flags, precedence: Indices) -> tuple[Indices, Indices, Indices, Indices]:
        """(fact, rival, slot, the rival's slot) for each opposed fact, with the chosen rival that precedes the rest."""
        none, order = len(self), np.argsort(precedence, kind="stable")
        place = np.empty(none, np.int64)
        place[order] = np.arange(none)
        place[~chosen] = none

        fact, seat = self.seats.nonzero()
        first = least(seat, place[fact], len(self.entity), none)
        size = len(self.clash)
        best = np.full(len(self.entity), none * size)
        for mine, other in self._clashing(np.flatnonzero(first < none)):
            np.minimum.at(best, mine, first[other] * size + self.slot[other])

        member, group = self.groups.nonzero()
        leader = least(group, place[member], len(self.group_slot), none)[group]
        leads = leader == place[member]
        runner_up = least(group[~leads], place[member[~leads]], len(self.group_slot), none)[group]
        in_group = np.where(leads, runner_up, leader) * size + self.group_slot[group]

        found = np.r_[best[seat] * size + self.slot[seat], in_group * size + self.group_slot[group]]
        found = least(np.r_[fact, member], found, none, none * size * size)
        opposed = np.flatnonzero(found < none * size * size)
        rival, other_slot, slot = np.unravel_index(found[opposed], (max(none, 1), size, size))
        return opposed, order[rival], slot, other_slot

    def greedy(self, order: Indices) -> Flags:
        """Accept each fact of `order` that conflicts with none accepted before it."""
        bars = bit_sets(self.clash)
        seats, groups = self.seats[order], self.groups[order]
        seat_ends, group_ends = seats.indptr.tolist(), groups.indptr.tolist()
        places = list(zip(self.entity[seats.indices].tolist(), self.slot[seats.indices].tolist(), strict=True))
        memberships = groups.indices.tolist()
        barred: dict[int, int] = {}
        taken: set[int] = set()
        accepted = []
        for number in range(len(order)):
            mine = places[seat_ends[number] : seat_ends[number + 1]]
            for entity, slot in mine:
                if barred.get(entity, 0) >> slot & 1:
                    break
            else:
                if taken.isdisjoint(joined := memberships[group_ends[number] : group_ends[number + 1]]):
                    taken.update(joined)
                    accepted.append(number)
                    for entity, slot in mine:
                        barred[entity] = barred.get(entity, 0) | bars[slot]
        return flags(order[accepted], len(self))

    def components(self) -> Indices:
        """A label for each fact, shared by all that a chain of conflicts links it to."""
        from scipy.sparse.csgraph import connected_components

        contested = np.flatnonzero(np.diff(self.clashes.indptr))
        linked = connected_components(self.clashes, connection="strong")[1]
        fact, seat = self.seats[:, contested].nonzero()
        member, group = self.groups.nonzero()
        size = len(self) + len(self.entity) + len(self.group_slot)
        links = np.r_[linked[contested[seat]], group + len(self.entity)] + len(self)
        graph = incidence(np.r_[fact, member], links, (size, size))
        return np.asarray(connected_components(graph, directed=False)[1][: len(self)])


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


def pairs_within(keys: Indices, low: Indices, high: Indices) -> tuple[Indices, Indices]:
    """Every (i, j) with low[i] <= keys[j] < high[i], for sorted `keys`."""
    first = np.searchsorted(keys, low)
    counts = np.searchsorted(keys, high) - first
    return np.repeat(np.arange(len(low)), counts), np.repeat(first - counts.cumsum() + counts, counts) + np.arange(
        counts.sum()
    )


def bit_sets(matrix: Flags) -> list[int]:
    """Each row as an integer whose bit j is column j."""
    return [int.from_bytes(row, "little") for row in np.packbits(matrix, axis=1, bitorder="little")]


def _used_columns(matrix: sparse.csr_array, at_least: int) -> tuple[sparse.csr_array, Indices]:
    columns, number, uses = np.unique(matrix.indices, return_inverse=True, return_counts=True)
    compact = sparse.csr_array((matrix.data, number.astype(np.int32), matrix.indptr), (matrix.shape[0], len(columns)))
    used = np.flatnonzero(uses >= at_least)
    return (compact if len(used) == len(columns) else compact[:, used]), columns[used]
