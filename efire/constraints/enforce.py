"""Merge declared, derived and learnt constraints into the ones in force."""

from pathlib import Path
from typing import TypedDict

from efire.constraints.schema import Schema, derive_rules, spell_schema
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import Work, step
from efire.names.matching import require_shared_relation
from efire.names.notes import note_few_in_kb
from efire.read.keys import NAMING

COLUMNS = "kind, relation, other, action, origin, support, strength"
NO_CONSTRAINT = "No constraint was in force: facts are ranked by their evidence alone."
NO_DISJOINTNESS = (
    "The schema declares no two classes disjoint, so its domains and ranges yield no constraint. "
    "`efire learn ONTOLOGY --out schema.yaml` drafts a schema from it for you to edit."
)


class ConstraintsReport(TypedDict):
    constraints: int


@step(
    reads="entities relations",
    may_read=f"rule_rows schema.json kb learnt {NAMING}",
    writes="constraints constraints.tsv slots.npz",
    may_write="schema_names",
    summarised=True,
)
def enforce_constraints(work: Work, typed: bool) -> ConstraintsReport:
    """Bring the declared and the learnt constraints into force, less those that the user allows."""
    db = work.db
    db.run("constraints/rules_read")
    db.run("constraints/declared_rules")
    if db.has("rule_rows") or work.files["schema.json"]:
        work.note(*_take_declared(work, typed))
    db.run("constraints/constraints", typed=typed)
    work.save("constraints")
    db.view("constraints", work.folder / "constraints.parquet")
    write_constraints(db, work.folder / "constraints.tsv")
    slots = Slots.from_tables(db)
    slots.save(work.folder)
    if db.rows("FROM relations LIMIT 1"):
        if db.has("kb"):
            work.note(*_few_relations_note(db), *note_few_in_kb(db))
        if not slots.count() and not db.rows("FROM constraints WHERE kind LIKE '%type' LIMIT 1"):
            work.note(NO_CONSTRAINT)
    return {"constraints": slots.count()}


def write_constraints(db: Database, path: Path) -> None:
    db.run("constraints/constraints_shown")
    shown = "constraints_shown" if db.rows("FROM relations WHERE name <> key LIMIT 1") else "constraints"
    db.write_for_spreadsheets(f"(SELECT {COLUMNS} FROM {shown})", path)


def _take_declared(work: Work, typed: bool) -> list[str]:
    """Make the views `respelt`, of the users' rows, and `derived`, of what their schemas imply. Return notes."""
    db, schema = work.db, Schema.load(work.files["schema.json"])
    keys, types = spell_schema(db, schema, others="FROM declared_relations")
    if not db.has("kb") and db.rows("FROM spelt_relations LIMIT 1"):
        require_shared_relation(db, "The schema" if schema.axioms else "The constraints file")
    if db.rows("FROM spelt_relations WHERE name <> key LIMIT 1"):
        db.run("constraints/respelt_rules")
    notes = _unused_note(db)
    if schema.axioms:
        notes += derive_rules(db, schema, keys, types if typed else {})
        work.save("schema_names")
        if schema.of("type") and not schema.of("disjoint") and not schema.of("exclusive"):
            notes.append(NO_DISJOINTNESS)
    return notes


def _unused_note(db: Database) -> list[str]:
    """A misspelt relation would silently constrain nothing."""
    unused = db.values(
        "SELECT name FROM spelt_relations SEMI JOIN declared_relations USING (name) "
        "WHERE NOT met AND EXISTS (FROM relations) ORDER BY name"
    )
    return [f"The constraints name relations that no mention has: {_some(unused)}."] if unused else []


def _few_relations_note(db: Database) -> list[str]:
    unknown = db.values("SELECT name FROM relations ANTI JOIN kb ON relation = key ORDER BY name")
    if 2 * len(unknown) <= db.value("SELECT count(*) FROM relations"):
        return []
    return [
        f"Most of the mentions' relations are not in the KB, so nothing is learnt of them: {_some(unknown)}. "
        "If the KB spells them differently, use --relation-aliases."
    ]


def _some(names: list[str]) -> str:
    return ", ".join(f"{name:.60}" for name in names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
