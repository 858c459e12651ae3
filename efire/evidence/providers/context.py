"""What the other facts of its entities, extracted or in the KB, say of a triple."""

import numpy as np

from efire.constraints.conflicts import Triples
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import Work, step
from efire.evidence.provider import Provider, Term, save_terms


@step(
    reads="standings beliefs support coincidences kb_facts unique_slots slots.npz", may_read="periods", writes="terms"
)
def put_in_context(work: Work) -> None:
    """Weigh each triple by its rivals, and by how well its entities fit its relation."""
    _load_clashes(work.db, Slots.load(work.file("slots.npz")))
    work.db.run("evidence/slot_fit")
    work.db.run("evidence/context_terms")
    save_terms(work, "context_terms")


def _load_clashes(db: Database, slots: Slots) -> None:
    """Make `clashes`: at each end of a triple, the share of the entity's other evidence that clashes with it."""
    ids, subject, relation, object_, belief = db.arrays("SELECT * EXCLUDE (in_kb) FROM beliefs").values()
    problem = Triples(slots, subject, relation, object_, np.zeros(len(ids), bool)).problem
    fact, seat = problem.seats.nonzero()
    against = (problem.clashes @ (belief @ problem.seats))[seat]
    others = np.bincount(np.r_[subject, object_], np.r_[belief, belief])[problem.entity[seat]] - belief[fact]
    db.load("clashes", id=ids, share=np.bincount(fact, against / (others + 0.5), len(ids)).astype(float))


PROVIDER = Provider(
    put_in_context,
    {
        "rivals": Term(
            1.0,
            "its share of the evidence in slots that hold few values",
            "other values have more evidence, where there is usually one",
        ),
        "rival_labels": Term(
            1.0,
            "the evidence for other relations between its two entities",
            "another relation between the two is likelier",
        ),
        "clash": Term(
            1.0,
            "the share of its entities' other evidence that a constraint sets against it",
            "its entities' other facts clash with it",
        ),
        "kb_type": Term(
            0.6,
            "how well its entities' facts in the KB suit this relation",
            "by the KB, its entities do not suit this relation",
        ),
        "kb_clash": Term(
            2.0,
            "the share of its entities' facts in the KB that never go with this relation",
            "by the KB, its entities do not suit this relation",
        ),
        "kb_rival": Term(1.0, "whether the KB has another value in its unique slot", "the KB has another value"),
        "kb_relation": Term(
            0.5,
            "how much rarer its relation is in the KB than in the mentions",
            "its relation is far rarer in the KB than in the mentions",
        ),
        "known": Term(0.7, "whether the KB already has it"),
    },
    switch="context",
)
