"""What the KB holds of a triple's entities and its relation."""

import numpy as np
from scipy import sparse

from efire.engine.steps import Work, step
from efire.evidence.graph.graph import Graph
from efire.evidence.graph.lookup import cells, product_cells
from efire.evidence.graph.paths import MOST_SLOTS
from efire.evidence.graph.tables import Numbering
from efire.evidence.provider import Provider, Term, save_arrays
from efire.solver.arrays import Indices, Weights

# Two slots never go together if they share less than this of their entities, and each has so many.
NEVER, LEAST_HOLDERS = 0.01, 10
USUAL_OVERLAP = 0.3
NOTES = """*, CASE WHEN kb_rival < 0 THEN 'the KB has another value' END AS kb_rival_note,
    CASE WHEN known > 0 THEN 'already in the KB' END AS known_note"""


@step(reads="beliefs entities relations kb_names kb_facts unique_slots", may_read="periods", writes="terms")
def consult_kb(work: Work) -> None:
    """Weigh each triple by how well its entities suit its relation, and by what else the KB has there."""
    db, numbering = work.db, Numbering.load(work.db)
    run, kb = numbering.candidates(db), numbering.kb(db)
    known, timeless = db.arrays("SELECT in_kb, id NOT IN (SELECT id FROM periods) FROM beliefs ORDER BY id").values()
    seat, seats = run.seat, run.seats.tocoo()
    slot, held = seats.col[seat], cells(kb.seats, seats.row, seats.col)[seat]
    unique = np.isin(slot, db.arrays("FROM unique_slots")["slot"] - 2 * numbering.first_relation)
    agreement, disagreement = (values[seat] for values in _types(kb, seats.row, seats.col))
    taken = (held > 0) & unique

    # An extractor that gives a relation far more often than the KB has it is inventing some.
    relation, scale = run.facts.relation, kb.sizes.sum() / (run.sizes.sum() + 1e-12)
    rate = (kb.sizes + 1) / (scale * run.sizes + 1)
    save_arrays(
        work,
        NOTES,
        kb_type=(agreement + 0.5 * (held > 0) * ~unique * (1 - kb.single[slot])).reshape(2, -1).sum(axis=0),
        kb_clash=-disagreement.reshape(2, -1).sum(axis=0),
        kb_rival=-1.0 * (taken.reshape(2, -1).any(axis=0) & timeless & ~known),
        kb_relation=np.log(rate).clip(-2, 0)[relation],
        known=1.0 * known,
    )


def _types(kb: Graph, entity: Indices, slot: Indices) -> tuple[Weights, Weights]:
    """How far the slots that each entity holds go with this one, and the share of them that never do."""
    # An entity in hundreds of slots is of no one kind, and would pair them all.
    telling = sparse.csr_array(sparse.diags_array(1.0 * (np.diff(kb.holds.indptr) <= MOST_SLOTS)) @ kb.holds)
    sizes, count = kb.holds.sum(axis=0), telling.sum(axis=1)[entity]
    large, shared = sizes >= LEAST_HOLDERS, (telling.T @ telling).tocoo()
    overlap = shared.data / (np.minimum(sizes[shared.row], sizes[shared.col]) + 1)
    together, meeting = (
        product_cells(telling, sparse.csr_array((values, shared.coords), shared.shape), entity, slot)
        for values in (overlap, 1.0 * (overlap >= NEVER) * large[shared.row])
    )
    never = large[slot] * ((telling @ large)[entity] - meeting)
    return (together - USUAL_OVERLAP * count) / (count + 0.5), never / (count + 0.5)


PROVIDER = Provider(
    consult_kb,
    {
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
    applies=lambda run: bool(run.paths("kb")),
)
