"""What the run's other candidates say of a triple: those in its slots, on its pair, and of its relation."""

import numpy as np
from scipy import sparse

from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import Work, step
from efire.evidence.graph.graph import Facts, Graph
from efire.evidence.graph.lookup import product_cells, totals
from efire.evidence.graph.tables import Numbering
from efire.evidence.provider import Provider, Term, save_arrays
from efire.solver.arrays import Flags, Indices, Weights

# Without a KB, it takes this many entities to show that a slot holds one value.
LEAST_HOLDERS = 30
# A relation that comes with another this often in the KB is no rival of it.
ALLIED = 0.2


@step(
    reads="beliefs support entities relations coincidences kb_names kb_facts slots.npz",
    may_read="periods",
    writes="terms",
)
def put_in_context(work: Work) -> None:
    """Weigh each triple by its rivals, and by the length of its object's name."""
    db, slots, numbering = work.db, Slots.load(work.file("slots.npz")), Numbering.load(work.db)
    run, kb = numbering.candidates(db), numbering.kb(db)
    db.run("evidence/surroundings")
    timeless, words = db.arrays("FROM surroundings").values()
    # Each slot's row among the constraints. Relations that only the KB has share the row of the unconstrained.
    rows = np.r_[np.zeros(-2 * numbering.first_relation, int), slots.index][: 2 * numbering.relations]
    rivals, clash = _in_slots(run, kb, slots, rows)
    save_arrays(
        work,
        # A fact that holds for a period has no rival in another period's.
        rivals=rivals * timeless,
        rival_labels=_on_pairs(db, numbering, run, timeless) * timeless,
        clash=clash,
        length=_by_length(words, run.facts),
    )


def _in_slots(run: Graph, kb: Graph, slots: Slots, rows: Indices) -> tuple[Weights, Weights]:
    """The evidence for other values in its slots, and the share of its entities' other evidence that clashes."""
    seats, (entity, slot, _), belief = run.seats, run.facts.ends(), np.tile(run.facts.weight, 2)
    exclusive = np.where(
        kb.sizes.repeat(2) > 0, kb.single, run.single * (run.holds.count_nonzero(axis=0) >= LEAST_HOLDERS)
    )
    exclusive[slots.firmness.diagonal()[rows] > 0] = 1
    rivals = exclusive[slot] * np.log(belief / np.maximum(seats.data[run.seat], belief))

    clashing, held = slots.firmness > 0, seats.tocoo()
    np.fill_diagonal(clashing, False)
    by_row = sparse.csr_array((held.data, rows[held.col], seats.indptr), (run.entities, len(clashing)))
    against = product_cells(by_row, clashing, held.row, rows[held.col])[run.seat]
    clash = -against / (totals(entity, belief) - belief + 0.5)
    return rivals.reshape(2, -1).sum(axis=0), clash.reshape(2, -1).sum(axis=0)


def _on_pairs(db: Database, numbering: Numbering, run: Graph, timeless: Flags) -> Weights:
    """The evidence for other relations between its two entities."""
    subject, relation, object_, belief = run.facts
    belief = belief * timeless
    pairs, pair = np.unique(np.minimum(subject, object_) * run.entities + np.maximum(subject, object_), False, True)
    label = 2 * relation + (subject > object_)
    labels = sparse.csr_array((belief, (pair, label)), (len(pairs), 2 * run.relations))

    premise, conclusion, turned, confidence = db.arrays(
        "SELECT premise, conclusion, reversed, confidence FROM coincidences"
    ).values()
    premise, conclusion = 2 * (premise - numbering.first_relation), 2 * (conclusion - numbering.first_relation) + turned
    ends = np.r_[premise, premise ^ 1], np.r_[conclusion, conclusion ^ 1]
    brings = sparse.csr_array((np.tile(confidence, 2), ends), (2 * run.relations,) * 2)
    allied = product_cells(labels, (brings.maximum(brings.T) / ALLIED).minimum(1), pair, label)
    # Labels on one pair compete as far as the KB gives a pair one label or, failing that, each source does.
    [lone] = db.values("FROM lone_in_kb") or db.values("FROM lone_in_sources") or [0]
    return np.asarray(-(lone**2) * np.clip(totals(pair, belief) - belief - allied, 0, 1))


def _by_length(words: Indices, facts: Facts) -> Weights:
    length = np.log(words + 0.5)
    usual = totals(facts.relation, facts.weight * length) / totals(facts.relation, facts.weight)
    return np.asarray(np.minimum(usual - length, 0))


PROVIDER = Provider(
    put_in_context,
    {
        "rivals": Term(
            1.0,
            "the evidence for other values in slots that hold few, against its own",
            "other values have more evidence, where there is usually one",
        ),
        "rival_labels": Term(
            0.6,
            "the evidence for other relations between its two entities",
            "another relation between the two is likelier",
        ),
        "clash": Term(
            1.0,
            "the share of its entities' other evidence that a constraint sets against it",
            "its entities' other facts clash with it",
        ),
        "length": Term(
            0.4, "whether its object has more words than this relation's have", "its object is unusually long"
        ),
    },
    switch="context",
)
