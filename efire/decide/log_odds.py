"""Add up each candidate's terms, and say which candidates are strong enough to outweigh a learnt constraint."""

import numpy as np

from efire.constraints.conflicts import Triples
from efire.constraints.slots import DECLARED, Slots
from efire.engine.database import Arrays
from efire.engine.steps import SETTING, Work, step
from efire.evidence.model import UNCALIBRATED, load_model
from efire.solver.problem import Flags, Indices

# Even odds outweigh a uniqueness of this strength or less. A firmer one takes odds that are higher in proportion.
WEAK_STRENGTH, FIRMEST_STRENGTH = 0.82, 0.99


@step(
    reads="standings terms triples entities relations slots.npz",
    may_read="model.json periods votes",
    writes="candidates",
)
def weigh_evidence(work: Work, *, soft_constraints: bool = SETTING) -> None:
    """Add up each candidate's terms. It has a probability if there is a model."""
    db, slots, models = work.db, Slots.load(work.file("slots.npz")), work.files["model.json"]
    terms = (load_model(models[0]) if models else UNCALIBRATED).terms(db)
    relation, pinned = db.arrays("SELECT relation, status = 'pinned' AS pinned FROM standings ORDER BY id").values()
    strong = _strong(terms, slots, relation) & soft_constraints
    db.load("weighted", id=np.arange(len(strong)), strong=strong, log_odds=np.round(sum(terms.values()), 9), **terms)
    db.run("decide/weighed_triples", terms=list(terms))

    # A candidate that a pin blocked through a learnt constraint is open again if it is strong.
    triples = Triples.from_table(db, "weighed_triples", slots)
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
