"""Which triples conflict under a run's constraints, and the constraint and rival to name for each."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from efire.constraints.agreement import with_disagreements
from efire.constraints.slots import DECLARED, Slots
from efire.engine.database import Arrays, Database
from efire.errors import EfireError
from efire.solver.arrays import Flags, Indices, flags, pairs_within
from efire.solver.problem import Problem


@dataclass(frozen=True)
class Triples:
    """Triples by id, numbered from 0.

    A learnt constraint does not hold between two triples that both have `overrules`. `periods` has the columns `id`,
    `start` and `stop` (excluded), for the triples that hold only for some time.
    """

    slots: Slots
    subject: Indices
    relation: Indices
    object: Indices
    overrules: Flags
    periods: Arrays = field(default_factory=dict)

    @classmethod
    def from_table(cls, db: Database, table: str, slots: Slots) -> "Triples":
        """From `table`, in the order of its `id`, and the table `periods`."""
        columns = db.arrays(f"SELECT subject, relation, object, overrules FROM {table} ORDER BY id")
        return cls(slots, **columns, periods=db.arrays("SELECT id, start, stop FROM periods"))

    @cached_property
    def self_conflicting(self) -> Flags:
        firmness = self.slots.firmness[self.slots.of(self.relation)]
        return np.asarray((self.subject == self.object) & (firmness >= np.where(self.overrules, DECLARED, 1)))

    @cached_property
    def problem(self) -> Problem:
        firmness, count = self.slots.firmness, len(self.subject)
        fact = np.tile(np.arange(count), 2)
        entity = np.r_[self.subject, self.object].astype(np.int64)
        slot = np.concatenate(self.slots.of(self.relation))
        unique = firmness.diagonal()[slot]
        if len(self.slots.exempt):
            unique = unique * ~np.isin(entity * len(firmness) + slot, self.slots.exempt)
        exempt = self.overrules[fact]
        grouped = unique >= np.where(exempt, DECLARED, 1)
        seats: tuple[Indices, Indices, Indices] = fact[grouped], entity[grouped], slot[grouped]
        if len(self.slots.agreeing):
            value = np.r_[self.object, self.subject][grouped]
            seats = with_disagreements(*seats, value, self.slots.agreeing)
        holder, first, place_slot, stop = self._spans(*seats)

        clash = firmness > 0
        np.fill_diagonal(clash, False)
        if exempt.any() and (((unique > 0) & ~grouped).any() or (clash & (firmness < DECLARED)).any()):
            # Exempt triples sit in a second copy of the slots. Between the copies all constraints hold, learnt
            # uniqueness too; within the second, only the declared ones.
            across = firmness > 0
            np.fill_diagonal(across, (firmness.diagonal() > 0) & (firmness.diagonal() < DECLARED))
            clash = np.block([[clash, across], [across, clash & (firmness == DECLARED)]])
            slot = slot + exempt * len(firmness)
        seated = clash.max(axis=1)[slot]
        return Problem.of(count, (fact[seated], entity[seated], slot[seated]), clash, (holder, first), place_slot, stop)

    def _spans(self, fact: Indices, entity: Indices, slot: Indices) -> tuple[Indices, Indices, Indices, Indices | None]:
        """A place for each entity in a unique slot, and with periods, for each moment at which one starts."""
        size = len(self.slots.firmness)
        seats, seat = np.unique(entity * size + slot, return_inverse=True)
        if not len(self.periods.get("id", ())):
            return fact, seat, seats % size, None
        always = np.setdiff1d(fact, self.periods["id"])
        holder = np.r_[self.periods["id"], always]
        start = np.r_[self.periods["start"], np.full(len(always), -(2**31))].astype(np.int64) + 2**31
        stop = np.r_[self.periods["stop"], np.full(len(always), 2**31 - 1)].astype(np.int64) + 2**31
        order = np.argsort(holder)
        end, period = pairs_within(holder[order], fact, fact + 1)
        base, period = seat[end] << 32, order[period]
        moments = np.unique(base + start[period])
        first, after = (np.searchsorted(moments, base + bound[period]) for bound in (start, stop))
        return fact[end], first, seats[moments >> 32] % size, after

    def overruling(self, accepted: Flags) -> Flags:
        """The accepted triples that really break a learnt constraint, of those that may."""
        free = np.flatnonzero(accepted & self.overrules)
        if not (len(free) and (self.slots.firmness % DECLARED).any()):
            return np.zeros(len(accepted), bool)
        bound = replace(self, overrules=np.zeros(len(accepted), bool))
        opposed = bound.problem.subset(free).opposed(np.ones(len(free), bool))
        return flags(free[opposed | bound.self_conflicting[free]], len(accepted))

    def blame(self, db: Database, accepted: Flags, precedence: Indices) -> None:
        """Make the table `blame`: for each triple with an accepted rival, the first by `precedence`, and the slots."""
        fact, rival, slot, other = self.problem.rivals(accepted, precedence)
        kept = ~self.self_conflicting[fact]
        own = np.flatnonzero(self.self_conflicting)
        own_slot, own_other = self.slots.of(self.relation[own])
        numbers = self.slots.numbers()
        db.load(
            "blamed_slots",
            id=np.r_[fact[kept], own],
            rival=np.r_[rival[kept], own],
            slot=numbers[np.r_[slot[kept], own_slot] % len(numbers)],
            other_slot=numbers[np.r_[other[kept], own_other] % len(numbers)],
        )
        db.run("constraints/blame")


class ConflictError(EfireError):
    """The answer broke a constraint, which is a fault in efire."""
