"""Whether two entities are of different sorts, going only by the slots that other entities fill together.

A town lies in a state and a club plays in a league, and nothing does both. That shows in any language, and in ids.
"""

import numpy as np

from efire.names.graph import Flags, Ids
from efire.names.sets import Sets, spans

# A slot marks a sort if so many other entities fill it.
PEERS = 3
# So many of an entity's slots are looked at, the commonest first.
MARKS = 8
# Two slots belong to different sorts if under this share of the rarer one's entities fill both.
STRAYS = 0.05


def of_other_sorts(slots: Sets, one: Ids, other: Ids) -> Flags:
    """For pairs of entities: each has slots that the other lacks, and other entities have one lot or the other."""
    ours, theirs = _marks(slots, one, other), _marks(slots, other, one)
    pair, mark = np.divmod(ours.keys, ours.width)
    counts = theirs.sizes[pair]
    rival = theirs.keys[spans(theirs.starts[pair], counts)] % theirs.width
    pair, mark = np.repeat(pair, counts), np.repeat(mark, counts)
    compared, place = np.unique(mark * slots.width + rival, return_inverse=True)
    left, right = np.divmod(compared, slots.width)
    fillers = Sets(slots.keys % slots.width, slots.keys // slots.width, slots.width)
    both = np.bincount(fillers.shared(left, right)[0], minlength=len(compared))
    together = both >= STRAYS * np.minimum(slots.holders[left], slots.holders[right])
    return np.asarray((ours.sizes > 0) & (theirs.sizes > 0) & (np.bincount(pair, together[place], len(one)) == 0))


def _marks(slots: Sets, one: Ids, other: Ids) -> Sets:
    """For each pair, the commonest slots that the first has and the second lacks."""
    pair = np.repeat(np.arange(len(one)), slots.sizes[one])
    slot = slots.keys[spans(slots.starts[one], slots.sizes[one])] % slots.width
    own = (slots.holders[slot] > PEERS) & ~slots.has(other[pair], slot)
    order = np.lexsort((-slots.holders[slot[own]], pair[own]))
    pair, slot = pair[own][order], slot[own][order]
    first = np.arange(len(pair)) - np.searchsorted(pair, pair) < MARKS
    return Sets(pair[first], slot[first], len(one))
