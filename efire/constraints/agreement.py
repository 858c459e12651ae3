"""A functional property holds across its inverses and subproperties: in all of them an entity has one value."""

import numpy as np

from efire.solver.arrays import Indices


def with_disagreements(
    fact: Indices, entity: Indices, slot: Indices, value: Indices, agreeing: Indices
) -> tuple[Indices, Indices, Indices]:
    """Add seats of made-up entities in unique slots, such that two facts share one just if they disagree.

    Two of an entity's values differ in some bit of their numbers. So its facts in one slot that have the bit, and those
    in the other slot that lack it, all exclude each other. That takes far fewer groups than a group for each pair.
    """
    seats, unused = [(fact, entity, slot)], int(entity.max(initial=0)) + 1
    for one, other in agreeing:
        both = np.intersect1d(entity[slot == one], entity[slot == other])
        rows = np.flatnonzero(((slot == one) | (slot == other)) & np.isin(entity, both))
        holder = np.searchsorted(both, entity[rows])
        pairs, pair = np.unique(holder.astype(np.int64) << 32 | value[rows], return_inverse=True)
        number = pair - np.searchsorted(pairs >> 32, holder)
        values = np.bincount(pairs >> 32, minlength=len(both))[holder]
        for bit in range(int(number.max(initial=0)).bit_length()):
            half = (number >> bit & 1) ^ (slot[rows] == one)
            needed = values > 1 << bit
            seats.append((fact[rows][needed], (unused + 2 * holder + half)[needed], np.full(needed.sum(), one)))
            unused += 2 * len(both)
    facts, entities, slots = map(np.concatenate, zip(*seats, strict=True))
    return facts, entities, slots
