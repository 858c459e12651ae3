"""Stage 1: accept the pinned facts, then the triples with the most redundancy, and bar what conflicts with them."""

from typing import TypedDict

import numpy as np

from efire.constraints.conflicts import Triples
from efire.constraints.entity_types import against_the_tagger
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import SETTING, Work, step
from efire.errors import InputError
from efire.solver.arrays import Flags, bit_sets


class StageOneReport(TypedDict):
    easy_facts: int
    pinned_facts: int


PINS_SHOWN = 3
READS, MAY_READ, WRITES = (
    "tallies entities relations slots.npz",
    "periods tags types",
    "triples barred_slots relation_slots",
)


@step(reads=READS, may_read=MAY_READ, writes=WRITES, summarised=True)
def easy_first(work: Work, *, epsilon: float = SETTING) -> StageOneReport:
    """Accept the pinned facts, then the triples with the most redundancy."""
    return _decide(work, epsilon)


@step(reads=READS, may_read=MAY_READ, writes=WRITES, summarised=True)
def pins_only(work: Work) -> StageOneReport:
    """Accept the pinned facts, for a method that has no easy stage."""
    return _decide(work, None)


def _decide(work: Work, epsilon: float | None) -> StageOneReport:
    """Write `triples` with their `status`, and the tables that say which scores stage 2 reads as 0."""
    db = work.db
    triples = Triples.from_table(db, "tallies", Slots.load(work.file("slots.npz")))
    redundancy, vetoed = db.arrays("SELECT redundancy_score, vetoed FROM tallies ORDER BY id").values()
    pinned = _pins(work, triples) if triples.overrules.any() else triples.overrules

    # A triple at odds with the tagger is no easy decision: the ILP weighs the two against each other.
    sure = (redundancy > (np.inf if epsilon is None else epsilon)) & ~against_the_tagger(db, triples)
    visited = np.flatnonzero(pinned | (sure & ~vetoed & ~triples.self_conflicting))
    accepted, blocked = np.zeros(len(sure), bool), triples.self_conflicting
    if len(visited):
        accepted = triples.problem.greedy(visited[np.lexsort((-redundancy[visited], ~pinned[visited]))])
        blocked = blocked | triples.problem.opposed(accepted)
    db.load("decided", pinned=pinned, accepted=accepted, blocked=blocked, sure=sure)

    zeroes = epsilon is not None
    masks = _load_barred_slots(db, triples, accepted & zeroes)
    db.run("decide/triples", masks=masks, zeroes=zeroes)
    work.save("triples", "barred_slots", "relation_slots")
    return {"easy_facts": int((accepted & ~pinned).sum()), "pinned_facts": int(pinned.sum())}


def _pins(work: Work, triples: Triples) -> Flags:
    """The facts marked right. Of those that a declared constraint sets against each other, the better supported."""
    db = work.db
    best_first = db.arrays("SELECT id FROM tallies WHERE overrules ORDER BY score_sum DESC, id")["id"]
    pinned = triples.problem.greedy(best_first[~triples.self_conflicting[best_first]])
    triples.blame(db, pinned, np.arange(len(pinned)))
    db.run("decide/lost_pins")
    if faults := db.values("FROM pin_faults"):
        raise InputError("\n".join(faults))
    if lost := db.values("FROM lost_pins"):
        work.note(
            f"{len(lost):,} of the facts marked right break a declared constraint with another, and the better "
            f"supported one is kept. rejected.csv lists the others, such as {'; '.join(lost[:PINS_SHOWN])}."
        )
    return pinned


def _load_barred_slots(db: Database, triples: Triples, accepted: Flags) -> list[str]:
    """Give each entity of an accepted fact the number of a mask, whose character i says if slot i is closed to it."""
    slots = triples.slots
    bars = bit_sets(slots.firmness > 0)
    entities = np.r_[triples.subject[accepted], triples.object[accepted]]
    barred: dict[int, int] = {}
    for entity, slot in zip(entities.tolist(), np.r_[slots.of(triples.relation[accepted])].tolist(), strict=True):
        barred[entity] = barred.get(entity, 0) | bars[slot]
    masks = {mask: number for number, mask in enumerate(dict.fromkeys(barred.values()), 1)}
    db.load("mask_numbers", id=np.array(list(barred), int), mask=np.array([masks[m] for m in barred.values()], int))

    relations = np.arange(len(slots.index) // 2)
    subject_slot, object_slot = slots.of(relations)
    loop_barred = slots.firmness[subject_slot, object_slot] > 0
    db.load("slot_numbers", id=relations, subject_slot=subject_slot, object_slot=object_slot, loop_barred=loop_barred)
    return [f"{mask:0{len(bars)}b}"[::-1] for mask in masks]
