"""A set of numbers for each name, and what many pairs of names have in common."""

from functools import cached_property

import numpy as np

from efire.names.graph import Flags, Ids, Numbers


def spans(starts: Ids, lengths: Ids) -> Ids:
    """Each range of a start and a length, one after another."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


class Sets:
    def __init__(self, owners: Ids, items: Ids, size: int) -> None:
        self.width = int(items.max(initial=0)) + 1
        keys = np.sort(owners.astype(np.int64) * self.width + items)
        first = np.flatnonzero(np.diff(keys, prepend=-1))
        self.keys, self.repeats = keys[first], np.diff(first, append=len(keys)).astype(np.int32)
        self.sizes = np.bincount(self.keys // self.width, minlength=size)
        self.starts = np.cumsum(self.sizes) - self.sizes

    @cached_property
    def holders(self) -> Ids:
        """How many names have each item."""
        return np.bincount(self.keys % self.width, minlength=self.width)

    def of(self, owner: int) -> list[int]:
        start = self.starts[owner]
        return list((self.keys[start : start + self.sizes[owner]] % self.width).tolist())

    def has(self, owners: Ids, items: Ids) -> Flags:
        if not len(self.keys):
            return np.zeros(len(owners), bool)
        sought = owners * self.width + items
        found = self.keys[np.searchsorted(self.keys, sought).clip(max=len(self.keys) - 1)]
        return np.asarray((found == sought) & (items < self.width))

    def shared(self, one: Ids, other: Ids) -> tuple[Ids, Ids]:
        """The position of a pair, and an item that both have. A pair costs only as much as its smaller set."""
        swap = self.sizes[one] > self.sizes[other]
        small, large = np.where(swap, other, one), np.where(swap, one, other)
        pair = np.repeat(np.arange(len(one)), self.sizes[small])
        items = self.keys[spans(self.starts[small], self.sizes[small])] % self.width
        both = self.has(large[pair], items)
        return pair[both], items[both]

    def rarity(self, items: Ids) -> Numbers:
        """1 for an item that only two names have, and less the more do."""
        return np.asarray(1 / np.sqrt(np.maximum(self.holders[items] - 1, 1)))

    def fellows(self, most: int) -> tuple[Ids, Ids, Ids]:
        """The pairs of names that share an item with at most `most` holders, and how many such items they share."""
        owners, items = np.divmod(self.keys, self.width)
        rare = np.flatnonzero((self.holders[items] > 1) & (self.holders[items] <= most))
        rare = rare[np.argsort(items[rare], kind="stable")]
        owners, items = owners[rare], items[rare]
        pairs = [
            (owners[:-gap] * len(self.sizes) + owners[gap:])[items[:-gap] == items[gap:]] for gap in range(1, most)
        ]
        keys, counts = np.unique(np.concatenate(pairs), return_counts=True)
        return keys // len(self.sizes), keys % len(self.sizes), counts
