"""What each triple's own mentions say of it: the screen, pooled spellings and the count of its support."""

from typing import TypedDict

import numpy as np

from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import SETTING, Work, step
from efire.errors import InputError
from efire.evidence.spellings import pools

RELATIONS_SHOWN = 10


REASONS = {
    "placeholder": "its subject or object is a null word, a type's name or the relation's own name",
    "unknown-relation": "the schema is closed and lacks its relation; --relation-aliases can map it to one",
    "few-sources": "fewer sources give it than --min-sources asks",
    "pooled": "it is another spelling of a value, and its evidence went to that fact",
    "below-precision": "keeping it would take the expected precision under --min-precision",
}


class SupportReport(TypedDict, total=False):
    unknown_relations: dict[str, int]


@step(
    reads="entities relations slots.npz",
    may_read="kb",
    writes="kb_names kb_facts unique_slots coincidences one_way_relations",
)
def number_kb(work: Work) -> None:
    """Put the KB in the run's ids, and count which of its relations go together."""
    db, slots = work.db, Slots.load(work.file("slots.npz"))
    db.load("unique_slots", slot=np.flatnonzero(slots.firmness.diagonal()[slots.index]))
    db.run("evidence/kb_facts")
    db.run("evidence/coincidences")
    work.save("kb_names", "kb_facts", "unique_slots", "coincidences", "one_way_relations")


@step(
    reads="scores readings triples shortlisted entities relations constraints kb_names unique_slots",
    may_read="kb schema_names periods",
    writes="standings support quotations source_scales",
    summarised=True,
)
def gather_support(
    work: Work,
    *,
    unscored: float = SETTING,
    screen: bool = SETTING,
    closed_schema: bool = SETTING,
    votes: bool = SETTING,
    min_sources: int = SETTING,
    pooling: bool = SETTING,
) -> SupportReport:
    """Screen the candidates, pool their spellings, and sum what each source says of them."""
    db = work.db
    db.run("evidence/word_macros")
    db.run("evidence/attestations", detailed=db.has("scores", "source", "document", "sentence"), unscored=unscored)
    db.run("evidence/screened", screen=screen, closed_schema=closed_schema)
    _pool_spellings(db, pooling)
    db.run("evidence/support", votes=votes, screen=screen)
    db.run("evidence/source_scales")
    db.run("evidence/standings", min_sources=min_sources)
    work.save("standings", "support", "quotations", "source_scales")
    return {"unknown_relations": _unknown_relations(work)} if closed_schema else {}


def _pool_spellings(db: Database, pooling: bool) -> None:
    """Make `pooled`: each respelling, with the triple that takes its evidence."""
    db.run("evidence/contested_values", pooling=pooling)
    pairs = [
        (ids[position], ids[pool[0]])
        for ids, values, established in db.rows("FROM contested_values")
        for pool in pools(values, established)
        for position in pool[1:]
    ]
    respelt, kept = np.array(pairs, np.int32).reshape(-1, 2).T
    db.load("pooled", id=respelt, pooled_into=kept)


def _unknown_relations(work: Work) -> dict[str, int]:
    db = work.db
    if not db.rows("FROM known_relations LIMIT 1"):
        raise InputError("--closed-schema needs the relations that are allowed. Give --constraints or --kb.")
    unknown = dict(db.rows("FROM unknown_relations"))
    shown = ", ".join(f"{name} ({unknown[name]:,})" for name in list(unknown)[:RELATIONS_SHOWN])
    note = (
        f"Relations outside the schema were rejected: {shown}. summary.json lists all {len(unknown):,} of them. "
        "Map those that you want with --relation-aliases."
    )
    if unknown:
        work.note(note)
    return unknown
