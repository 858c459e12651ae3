"""Constraints as a matrix over slots, since there can be millions of them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from efire.engine.database import Database
from efire.errors import InputError

DECLARED = 255
MAX_CONSTRAINED_RELATIONS = 10_000


@dataclass(frozen=True)
class Slots:
    """A slot is a relation's subject or object position.

    `index[2 * relation + side]` is the slot's row in `firmness`, where side 0 is the subject. All slots without a
    constraint share row 0. `firmness[a, b]` is 0 if one entity may hold both slots, `DECLARED` if the user forbade
    it, and in between, by strength, if that was learnt. The diagonal says the same of holding one slot twice.

    Entity types follow the relations. They share the last row as their object slot, which gives an entity one type.

    `agreeing` lists the pairs of rows in which an entity has one and the same value, and `exempt` the entities that a
    row's uniqueness does not bind, as `entity * len(firmness) + row`.
    """

    index: NDArray[np.int32]
    firmness: NDArray[np.uint8]
    agreeing: NDArray[np.int32] = field(default_factory=lambda: np.zeros((0, 2), np.int32))
    exempt: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def from_tables(cls, db: Database) -> Self:
        """From the tables `constraints`, `exempt`, `entities` and `relations`."""
        db.run("constraints/types")
        db.run("constraints/slot_rules")
        slot, other, strength = db.arrays("FROM slot_rules").values()
        first_type, last_type = db.rows("SELECT min(id), max(id) FROM types")[0]
        used = np.zeros(2 * last_type + 2, bool)
        used[slot] = used[other] = used[-1] = True
        if (relations := used.reshape(-1, 2)[:first_type].any(axis=1).sum()) > MAX_CONSTRAINED_RELATIONS:
            raise InputError(
                f"{relations:,} relations of the mentions have constraints, and the limit is "
                f"{MAX_CONSTRAINED_RELATIONS:,}. Merge wordings of one relation with --relation-aliases."
            )
        index = (np.cumsum(used) * used).astype(np.int32)
        index[2 * first_type + 1 :: 2] = index[-1]
        firmness = np.zeros((used.sum() + 1,) * 2, np.uint8)
        firmness[-1, -1] = DECLARED
        np.maximum.at(firmness.ravel(), index[slot] * len(firmness) + index[other], strength)
        agreeing = index[np.c_[tuple(db.arrays("FROM agreeing_slots").values())]]
        # Where a slot may have several values, they cannot all agree.
        agreeing = agreeing[(firmness.diagonal()[agreeing] == DECLARED).all(axis=1)]
        entity, seat = db.arrays("FROM exempt_seats").values()
        exempt = entity.astype(np.int64) * len(firmness) + index[seat]
        return cls(index, np.maximum(firmness, firmness.T), agreeing, exempt)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, folder: Path) -> None:
        np.savez(folder / "slots.npz", **vars(self))

    def count(self) -> int:
        return (
            int(np.count_nonzero(self.firmness) + np.count_nonzero(self.firmness.diagonal())) // 2
            - 1
            + len(self.agreeing)
        )

    def of(self, relation: NDArray[Any]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The rows of the subject slots and of the object slots of these relations."""
        return self.index[2 * relation], self.index[2 * relation + 1]

    def numbers(self) -> NDArray[np.int64]:
        """Each row's `2 * relation + side`."""
        numbers = np.zeros(len(self.firmness), np.int64)
        numbers[self.index] = np.arange(len(self.index))
        return numbers
