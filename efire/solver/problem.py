"""Conflicts among facts, stated without listing the pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from efire.solver.arrays import Flags, Indices, bit_sets, flags, incidence, least, pairs_within, renumbered
from efire.solver.spans import Spans

PAIRS_AT_ONCE, FACTS_AT_ONCE = 2_000_000, 50_000


@dataclass(frozen=True)
class Problem:
    """Two facts conflict if their spans overlap, or if they sit in seats that clash.

    A seat is one entity in one slot, and two seats clash if they have one entity and their slots do. Seats are in
    order of entity. `seats` has a row for each fact.
    """

    seats: sparse.csr_array
    entity: Indices
    slot: Indices
    clash: Flags
    spans: Spans

    @classmethod
    def of(
        cls,
        count: int,
        seated: tuple[Indices, Indices, Indices],
        clash: Flags,
        grouped: tuple[Indices, Indices],
        group_slot: Indices,
        stop: Indices | None = None,
    ) -> "Problem":
        """From `count` facts, (fact, entity, slot) for each seat taken, and (fact, first place) for each span."""
        fact, entity, slot = seated
        keys, seat = np.unique(entity.astype(np.int64) * len(clash) + slot, return_inverse=True)
        seats, spans = incidence(fact, seat, (count, len(keys))), Spans.of(count, *grouped, group_slot, stop)
        return cls(seats, keys // len(clash), keys % len(clash), clash, spans)

    def __len__(self) -> int:
        return int(self.seats.shape[0])

    @property
    def groups(self) -> sparse.csr_array:
        """The facts at each place, of which at most one is chosen."""
        return self.spans.places

    def subset(self, facts: Indices) -> "Problem":
        """The problem among these facts, without the seats and places that they leave idle."""
        kept = self.seats[facts]
        used, number = renumbered(kept.indices, len(self.entity))
        seats = sparse.csr_array((kept.data, number.astype(np.int32), kept.indptr), (len(facts), len(used)))
        return Problem(seats, self.entity[used], self.slot[used], self.clash, self.spans.subset(facts))

    def compact(self) -> "Problem":
        """The same conflicts with fewer seats: none that clashes with nothing, and one for all that clash alike.

        Slots of one type clash alike, so under a schema an entity is left with a seat for each type.
        """
        ends, other = self.clashes.indptr, self.clashes.indices
        contested = np.flatnonzero(np.diff(ends))
        marks = np.random.default_rng(0).integers(2**64, size=len(self.entity), dtype=np.uint64)
        _, firsts, twin = np.unique(np.add.reduceat(marks[other], ends[contested]), True, True)
        kept, number = renumbered(contested[firsts[twin]], len(self.entity))
        fact, seat = self.seats[:, contested].nonzero()
        seats = incidence(fact, number[seat], (len(self), len(kept)))
        return Problem(seats, self.entity[kept], self.slot[kept], self.clash, self.spans)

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
        overlapped = flags(self.spans.listed[0][self.spans.contested(chosen)], len(self))
        return np.asarray((self.seats @ barred > 0) | overlapped)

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

        member, place_held, _ = self.spans.listed
        held = self.spans.slot[place_held]
        in_span = (self.spans.first_rivals(place, none) * size + held) * size + held

        found = np.r_[best[seat] * size + self.slot[seat], in_span]
        found = least(np.r_[fact, member], found, none, none * size * size)
        opposed = np.flatnonzero(found < none * size * size)
        rival, other_slot, slot = np.unravel_index(found[opposed], (max(none, 1), size, size))
        return opposed, order[rival], slot, other_slot

    def greedy(self, order: Indices) -> Flags:
        """Accept each fact of `order` that conflicts with none accepted before it."""
        bars, barred = bit_sets(self.clash), dict[int, int]()
        taken, accepted = bytearray(len(self.spans.slot)), np.zeros(len(self), bool)
        for facts in np.split(order, range(FACTS_AT_ONCE, len(order), FACTS_AT_ONCE)):
            seats, spans, kept = self.seats[facts], self.spans.lengths[facts], []
            entity, slot = self.entity[seats.indices].tolist(), self.slot[seats.indices].tolist()
            first, length = spans.indices.tolist(), spans.data.astype(int).tolist()
            for fact, mine, wanted in zip(facts.tolist(), _rows(seats), _rows(spans), strict=True):
                for at in mine:
                    if barred.get(entity[at], 0) >> slot[at] & 1:
                        break
                else:
                    if not (wanted and any(taken.find(1, first[at], first[at] + length[at]) >= 0 for at in wanted)):
                        kept.append(fact)
                        for at in mine:
                            barred[entity[at]] = barred.get(entity[at], 0) | bars[slot[at]]
                        for at in wanted:
                            taken[first[at] : first[at] + length[at]] = b"\1" * length[at]
            accepted[kept] = True
        return accepted

    def components(self) -> Indices:
        """A label for each fact, shared by all that a chain of conflicts links it to."""
        from scipy.sparse.csgraph import connected_components

        contested = np.flatnonzero(np.diff(self.clashes.indptr))
        linked = connected_components(self.clashes, connection="strong")[1]
        fact, seat = self.seats[:, contested].nonzero()
        member, group = self.groups.nonzero()
        size = len(self) + len(self.entity) + len(self.spans.slot)
        links = np.r_[linked[contested[seat]], group + len(self.entity)] + len(self)
        graph = incidence(np.r_[fact, member], links, (size, size))
        return np.asarray(connected_components(graph, directed=False)[1][: len(self)])


def _rows(matrix: sparse.csr_array) -> Iterator[range]:
    """Where each row's entries are."""
    return map(range, matrix.indptr[:-1].tolist(), matrix.indptr[1:].tolist())
