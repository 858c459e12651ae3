"""Merge declared, derived and learnt constraints into the ones in force."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from efire.constraints.schema import Schema, derive_rules, spell_schema
from efire.constraints.shapes import Targeting, disjoint_types, entity_types
from efire.constraints.slots import Slots
from efire.engine.database import Database, literal
from efire.engine.steps import Work, step
from efire.engine.tables import open_tables, table_named, types_of
from efire.names.matching import require_shared_relation
from efire.names.notes import note_few_in_kb
from efire.names.synonyms import find_synonyms
from efire.read.keys import NAMING

# Clashes grow with the square of this.
MOST_KB_RELATIONS = 500
COLUMNS = "kind, relation, other, action, origin, support, strength"
NO_CONSTRAINT = "No constraint was in force: facts are ranked by their evidence alone."
NO_DISJOINTNESS = (
    "The schema declares no two classes disjoint, so its domains and ranges yield no constraint. "
    "`efire learn ONTOLOGY --out schema.yaml` drafts a schema from it for you to edit."
)
ONLY_USUAL = (
    "domainIncludes and rangeIncludes say what is usual, and are not enforced. "
    "`efire learn ONTOLOGY --out schema.yaml` drafts a schema from them for you to edit."
)


class ConstraintsReport(TypedDict):
    constraints: int


@step(
    reads="entities relations",
    may_read=f"rule_rows schema.json kb learnt statements synonyms scores given_triples {NAMING}",
    writes="constraints constraints.tsv slots.npz",
    may_write="schema_names exempt shape_faults typed_entities disjoint_types",
    summarised=True,
)
def enforce_constraints(work: Work, typed: bool) -> ConstraintsReport:
    """Bring the declared and the learnt constraints into force, less those that the user allows."""
    db = work.db
    open_tables(db, {"exempt": []})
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
        work.note(*_synonyms_note(db))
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
    db.run("constraints/kb_neighbours", most=MOST_KB_RELATIONS if schema.axioms else 0)
    keys, types = spell_schema(db, schema, "FROM declared_relations", also=db.values("FROM kb_neighbours"))
    if not db.rows("FROM kb SEMI JOIN relations ON key = relation LIMIT 1") and db.rows("FROM spelt_relations LIMIT 1"):
        require_shared_relation(db, "The schema" if schema.axioms else "The constraints file")
    if db.rows("FROM spelt_relations WHERE name <> key LIMIT 1"):
        db.run("constraints/respelt_rules")
    notes = _unused_note(db)
    if schema.axioms:
        schema = _apply_shapes(work, schema, keys, types)
        notes += derive_rules(db, schema, keys, types if typed else {})
        work.save("schema_names")
        if schema.of("usual S") or schema.of("usual O"):
            notes.append(ONLY_USUAL)
        elif schema.of("type") and not schema.of("disjoint") and not schema.of("exclusive"):
            notes.append(NO_DISJOINTNESS)
    return notes


def _apply_shapes(work: Work, schema: Schema, keys: dict[str, str], types: dict[str, str]) -> Schema:
    """Add what the shapes come to on these triples. For `check`, also save what their types alone break."""
    db, checking = work.db, work.db.has("given_triples")
    db.execute(f"CREATE VIEW seated AS FROM {'given_triples' if checking else 'scores'}")
    if checking:
        given = entity_types(db, types)
        _save_rows(
            work, "typed_entities", [(name, types[kind]) for name in given for kind in given[name] if kind in types]
        )
        _save_rows(work, "disjoint_types", disjoint_types(given, schema, types))
    if not schema.of("shape"):
        return schema
    targeting = Targeting(db, schema, keys, types)
    targeting.apply()
    declared = db.rows("SELECT relation, kind[1] FROM respelt WHERE ends_with(kind, 'unique')")
    _save_rows(work, "exempt", [seat for seat in targeting.exempt if seat[1:] not in declared])
    if checking:
        _save_rows(work, "shape_faults", targeting.faults)
    if targeting.partly and not (checking and targeting.types):
        work.note(
            f"The shapes treat the entities of {_some(sorted(set(targeting.partly)))} differently by class. "
            + (
                "Of their sh:class, only what all have in common is enforced."
                if targeting.types
                else "With no type columns to tell them apart, only what all have in common is enforced."
            )
        )
    return Schema.load(work.files["schema.json"], targeting.axioms)


def _save_rows(work: Work, table: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        cells = ", ".join(
            f"cells[{place}] AS {name}" for place, name in enumerate(types_of(table_named(table).columns), 1)
        )
        work.db.execute(
            f"CREATE OR REPLACE VIEW {table} AS SELECT {cells} FROM json_rows({literal(json.dumps(sorted(rows)))})"
        )
        work.save(table)


def _synonyms_note(db: Database) -> list[str]:
    """They are still apart only if the method merges nothing, or a person said so."""
    if not (db.has("synonyms") and find_synonyms(db)):
        return []
    pairs = [f"{key} and {kept}" for key, kept in db.rows("FROM same_entities ORDER BY ALL")]
    return [
        f"By owl:sameAs or its labels the KB makes one of {_some(pairs)}, which stay apart here. "
        "--entity-aliases joins them."
    ]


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
