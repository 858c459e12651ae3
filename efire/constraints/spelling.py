"""Spell the names of a KB or a schema as the mentions do."""

import json
from collections.abc import Callable

from efire.constraints.schema import Schema
from efire.database import Database
from efire.errors import InputError
from efire.read.naming import keyed


def respell(db: Database, ours: str, theirs: str) -> None:
    """Make `spelt_entities` or `spelt_relations` (name, key, met) for the query `theirs`, of names and their labels.

    `ours` is the mentions' table, `entities` or `relations`.
    """
    of_relations = ours == "relations"
    db.run("short_names")
    db.execute(f"CREATE OR REPLACE VIEW ours AS FROM {ours}")
    db.execute(
        f"CREATE OR REPLACE TABLE theirs AS SELECT name, min(l) AS label FROM ({theirs}) t(name, l) GROUP BY name"
    )
    db.run("name_forms")
    spellings = keyed(db, "name_forms", *(((), ["spelling"]) if of_relations else (["spelling"], ())))
    db.execute(f"CREATE OR REPLACE VIEW keyed_forms AS FROM {spellings}")
    db.run("spelt", of_relations=of_relations)
    db.execute(f"ALTER TABLE spelt RENAME TO spelt_{ours}")


def spell_schema(db: Database, schema: Schema, others: str) -> tuple[dict[str, str], dict[str, str]]:
    """The key of each relation in use, and the name of each type. The query `others` has more relations to respell."""
    labels = schema.of("label")
    relations, types = ([[name, *labels.get(name, [])] for name in schema.of(axiom)] for axiom in ("relation", "type"))
    db.execute("SET VARIABLE named_relations = ?", json.dumps(relations))
    theirs = f"SELECT cells[1], cells[2] FROM json_rows('named_relations') UNION ALL SELECT *, NULL FROM ({others})"
    respell(db, "relations", theirs)
    if not schema.axioms:
        return {}, {}
    db.run("schema_names", types=json.dumps(types))
    keys = dict(db.rows("SELECT name, key FROM spelt_relations WHERE met OR NOT EXISTS (FROM relations)"))
    return {name: keys[name] for name, *_ in relations if name in keys}, dict(db.rows("FROM schema_types"))


def relation_test(db: Database) -> Callable[[str], bool]:
    """Tells whether a relation with a Freebase name meets one of `in_use`."""
    db.run("short_names")
    forms = set(db.values("SELECT unnest([key, short_name(key)]) FROM in_use"))
    db.execute("CREATE VIEW asked AS SELECT getvariable('asked')::VARCHAR AS relation")
    key = f"SELECT relation FROM {keyed(db, 'asked', entities=())}"

    def meets(name: str) -> bool:
        db.execute("SET VARIABLE asked = ?", name)
        return db.value(key) in forms

    return meets if forms else lambda name: True


def require_shared_relation(db: Database, what: str) -> None:
    ours = db.values("SELECT name FROM relations ORDER BY 1 LIMIT 5")
    if ours and not db.rows("FROM spelt_relations WHERE met LIMIT 1"):
        theirs = db.values("SELECT name FROM spelt_relations ORDER BY 1 LIMIT 5")
        raise InputError(
            f"{what} shares no relation with the mentions. It has {', '.join(theirs) or 'none'}; "
            f"the mentions have {', '.join(ours)}. Spell them alike, or map them with --relation-aliases."
        )
