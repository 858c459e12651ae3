"""What each triple's own mentions say of it: the screen, pooled spellings and the count of its support."""

import numpy as np

from efire.constraints.slots import Slots
from efire.database import Database
from efire.errors import InputError
from efire.plus.spellings import pools
from efire.steps import Info, Output, Work

DETAILS = {"source", "document", "sentence"}
RELATIONS_SHOWN = 10


def gather_evidence(
    work: Work,
    naming: Output,
    files: list[Output],
    names: Output,
    constraints: Output,
    kb: list[Output],
    sums: list[Output],
    decided: Output,
    lists: list[Output],
    *,
    unscored: float,
    screen: bool,
    closed_schema: bool,
    votes: bool,
    min_sources: int,
    pooling: bool,
) -> Info:
    """Write `own_terms`, the sources' `votes` with their `source_weights`, the KB by id and the `unique_slots`."""
    db = work.db
    slots = Slots.load(constraints.folder)
    db.load("unique_slots", slot=np.flatnonzero(slots.firmness.diagonal()[slots.index]))
    db.run("no_details")
    db.run("plus_kb")
    db.run("plus_heard", detailed=not DETAILS.isdisjoint(db.columns("scores")), unscored=unscored)
    db.run("plus_screen", screen=screen, closed_schema=closed_schema)
    _pool_spellings(db, pooling)
    db.run("plus_evidence", votes=votes, min_sources=min_sources)
    work.save("own_terms", "votes", "source_weights", "kb_names", "kb_facts", "unique_slots")
    return _list_unknown_relations(db) if closed_schema else {}


def _pool_spellings(db: Database, pooling: bool) -> None:
    """Make `pooled`: each respelling, with the triple that takes its evidence."""
    db.run("plus_spellings", pooling=pooling)
    pairs = [
        (ids[position], ids[pool[0]])
        for ids, values, established in db.rows("FROM contested_values")
        for pool in pools(values, established)
        for position in pool[1:]
    ]
    respelt, kept = np.array(pairs, np.int32).reshape(-1, 2).T
    db.load("pooled", id=respelt, pooled_into=kept)


def _list_unknown_relations(db: Database) -> Info:
    if not db.rows("FROM known_relations LIMIT 1"):
        raise InputError("--closed-schema needs the relations that are allowed. Give --constraints or --kb.")
    unknown = dict(db.rows("FROM unknown_relations"))
    shown = ", ".join(f"{name} ({unknown[name]:,})" for name in list(unknown)[:RELATIONS_SHOWN])
    note = (
        f"Relations outside the schema were rejected: {shown}. summary.json lists all {len(unknown):,} of them. "
        "Map those that you want with --relation-aliases."
    )
    return {"summary": {"unknown_relations": unknown}, "notes": [note] if unknown else []}
