"""Conflicts among facts that each hold a run of places on a line, as periods do on a calendar."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from efire.solver.arrays import Flags, Indices, Weights, flags, incidence, least, ranges, renumbered


@dataclass(frozen=True)
class Spans:
    """Two facts conflict if they hold one place. Most spans are one place long: an entity in a unique slot.

    `lengths` has a row for each fact, and the length of each of its spans in the column of the first place. A fact's
    own spans never overlap. A place's `slot` only serves to name a conflict.
    """

    lengths: sparse.csr_array
    slot: Indices

    @classmethod
    def of(cls, count: int, fact: Indices, first: Indices, slot: Indices, stop: Indices | None = None) -> Self:
        """Each of `count` facts holds the places from a `first` up to its `stop`, or else that one alone."""
        if stop is None:
            return cls(incidence(fact, first, (count, len(slot))), slot)
        order = np.lexsort((first, fact))
        base = fact[order].astype(np.int64) * (len(slot) + 1)
        run = _runs(base + first[order], base + stop[order])
        begins = order[np.flatnonzero(np.diff(run, prepend=-1))]
        lengths = -least(run, -stop[order], len(begins), 0) - first[begins]
        return cls(sparse.csr_array((lengths, (fact[begins], first[begins])), (count, len(slot))), slot)

    @cached_property
    def listed(self) -> tuple[Indices, Indices, Indices]:
        """(fact, first, stop) of each span."""
        lengths = self.lengths
        fact = np.repeat(np.arange(lengths.shape[0]), np.diff(lengths.indptr))
        return fact, lengths.indices, lengths.indices + lengths.data.astype(np.int32)

    @cached_property
    def places(self) -> sparse.csr_array:
        """Which facts hold which places. Long spans make this large."""
        if (self.lengths.data == 1).all():
            return self.lengths.astype(float, copy=False)
        fact, first, stop = self.listed
        span, place = ranges(first, stop - first)
        return incidence(fact[span], place, self.lengths.shape)

    def subset(self, facts: Indices) -> "Spans":
        """Among these facts, with only the places where spans meet and one of them ends."""
        kept = self.lengths[facts]
        _, first, stop = Spans(kept, self.slot).listed
        places, number = renumbered(np.r_[first, stop - 1], len(self.slot))
        first, last = np.split(number, 2)
        beginning, ending = (np.bincount(each, minlength=len(places)) for each in (first, last))
        needed = (ending > 0) & (np.cumsum(beginning - ending) + ending > 1)
        before = np.r_[0, np.cumsum(needed)].astype(np.int32)
        lengths = sparse.csr_array(
            (before[last + 1] - before[first], before[first], kept.indptr), (len(facts), before[-1] + 1)
        )
        lengths.eliminate_zeros()
        lengths.resize(len(facts), before[-1])
        return Spans(lengths, self.slot[places[needed]])

    def contested(self, chosen: Flags) -> Flags:
        """Whether each span overlaps one of another fact that is chosen."""
        fact, first, stop = self.listed
        own = chosen[fact]
        begun, ended = (np.bincount(each[own], minlength=len(self.slot) + 1).cumsum() for each in (first, stop))
        return np.asarray(begun[stop - 1] - ended[first] > own)

    def first_rivals(self, rank: Indices, none: int) -> Indices:
        """For each span, the least rank of another fact that overlaps it. Few do that have a rank under `none`."""
        fact, first, stop = self.listed
        ranked = np.flatnonzero(rank[fact] < none)
        span, place = ranges(first[ranked], (stop - first)[ranked])
        own = rank[fact[ranked[span]]]
        leader = least(place, own, len(self.slot) + 1, none)
        leads = leader[place] == own
        runner_up = least(place[~leads], own[~leads], len(self.slot), none)

        order = np.argsort(first)
        found = np.empty(len(fact), rank.dtype)
        found[order] = np.minimum.reduceat(leader, np.c_[first[order], stop[order]].ravel())[::2]
        found[ranked] = least(span, np.where(leads, runner_up[place], leader[place]), len(ranked), none)
        return found

    def schedule(self, weight: Weights, free: Flags) -> tuple[Flags, Flags]:
        """The facts that weighted interval scheduling decides, and those of them that it takes.

        It decides each run of overlapping spans whose facts have that one span, and are `free` of other conflicts.
        """
        if (self.lengths.data == 1).all():
            return np.zeros(len(weight), bool), np.zeros(len(weight), bool)
        order = np.argsort(self.lengths.indices)
        fact, first, stop = (each[order] for each in self.listed)
        run, simple = _runs(first, stop), free & (np.diff(self.lengths.indptr) == 1)
        decided = np.flatnonzero(np.bincount(run, ~simple[fact])[run] == 0)
        later = np.searchsorted(first[decided], stop[decided]).tolist()
        gains, runs = weight[fact[decided]].tolist(), [*run[decided].tolist(), -1]
        best, wins = [0.0] * (len(decided) + 1), [False] * len(decided)
        for span in reversed(range(len(decided))):
            # Each run sums on its own, so that unrelated facts cannot round a tie away.
            with_it = gains[span] + best[later[span]] * (runs[later[span]] == runs[span])
            without = best[span + 1] * (runs[span + 1] == runs[span])
            best[span], wins[span] = max(with_it, without), with_it > without
        taken, span = [], 0
        while span < len(decided):
            taken += [span] * wins[span]
            span = later[span] if wins[span] else span + 1
        return flags(fact[decided], len(weight)), flags(fact[decided[taken]], len(weight))


def _runs(first: Indices, stop: Indices) -> Indices:
    """For spans in order of `first`, a number that those share which a chain of overlaps links."""
    return np.asarray(np.cumsum(first >= np.r_[0, np.maximum.accumulate(stop)[:-1]]) - 1)
