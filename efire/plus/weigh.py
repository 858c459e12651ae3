"""Add up each candidate's terms, and say which candidates are strong enough to outweigh a learnt constraint."""

import numpy as np

from efire.conflicts import Triples
from efire.constraints.slots import DECLARED, Slots
from efire.database import Arrays
from efire.plus.model import UNCALIBRATED, load_model
from efire.solver.problem import Flags, Indices
from efire.steps import Output, Work

# Even odds outweigh a uniqueness of this strength or less. A firmer one takes odds that are higher in proportion.
WEAK_STRENGTH, FIRMEST_STRENGTH = 0.82, 0.99


def weigh_evidence(
    work: Work,
    names: Output,
    constraints: Output,
    decided: Output,
    gathered: Output,
    described: Output,
    models: list[Output],
    *,
    soft_constraints: bool,
) -> None:
    """Write `candidates`, which have a `probability` if there is a model."""
    db, slots = work.db, Slots.load(constraints.folder)
    terms = (load_model(models[0].folder / "model.json") if models else UNCALIBRATED).terms(db)
    relation, pinned = db.arrays("SELECT relation, status = 'pinned' AS pinned FROM features ORDER BY id").values()
    strong = _strong(terms, slots, relation) & soft_constraints
    db.load("weighted", id=np.arange(len(strong)), strong=strong, log_odds=np.round(sum(terms.values()), 9), **terms)
    db.run("plus_candidates")

    # A candidate that a pin blocked through a learnt constraint is open again if it is strong.
    triples = Triples.from_table(db, "judged", slots)
    barred = triples.self_conflicting | (triples.problem.opposed(pinned) if pinned.any() else False)
    db.load("barred", id=np.flatnonzero(barred))
    db.execute(f"CREATE VIEW candidates AS SELECT * {'' if models else 'EXCLUDE (probability)'} FROM unblocked")
    work.save("candidates")


def _strong(terms: Arrays, slots: Slots, relation: Indices) -> Flags:
    """Whether a candidate stays likely with its conflicts counted against it. Being of the right type is no help."""
    firmness = np.maximum(*(slots.firmness.diagonal()[slot] for slot in slots.of(relation)))
    strength = np.clip(firmness % DECLARED / (DECLARED - 1), WEAK_STRENGTH, FIRMEST_STRENGTH)
    needed = np.log(strength / (1 - strength) * (1 - WEAK_STRENGTH) / WEAK_STRENGTH)
    return np.asarray(sum(terms.values()) - np.maximum(terms["kb_type"], 0) > needed)
