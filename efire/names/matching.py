"""Spell the names of a KB or a schema as the mentions do."""

from collections.abc import Callable

from efire.engine.database import Database
from efire.engine.tables import open_tables
from efire.errors import InputError
from efire.read.keys import keyed


def respell(db: Database, ours: str, theirs: str) -> None:
    """Make `spelt_entities` or `spelt_relations` (name, key, met) for the query `theirs`, of names and their labels.

    `ours` is the mentions' table, `entities` or `relations`. The table `synonyms` is used if the step reads it.
    """
    of_relations = ours == "relations"
    db.run("names/name_macros")
    db.execute(f"CREATE OR REPLACE VIEW ours AS FROM {ours}")
    db.execute(
        f"CREATE OR REPLACE TABLE theirs AS SELECT name, min(l) AS label FROM ({theirs}) t(name, l) GROUP BY name"
    )
    if "synonyms" not in db.stored:
        open_tables(db, {"synonyms": []})
    db.run("names/synonym_groups")
    db.run("names/name_forms")
    spellings = keyed(db, "name_forms", *(((), ["spelling"]) if of_relations else (["spelling"], ())))
    db.execute(f"CREATE OR REPLACE VIEW keyed_forms AS FROM {spellings}")
    db.run("names/name_matches", of_relations=of_relations)
    db.execute(f"DROP TABLE IF EXISTS spelt_{ours}; ALTER TABLE spelt RENAME TO spelt_{ours}")


def relation_test(db: Database) -> Callable[[str], bool]:
    """Tells whether a relation with a Freebase name meets one of `in_use`."""
    db.run("names/name_macros")
    forms = set(db.values("SELECT unnest([key, short_name(key)]) FROM in_use"))
    key = f"SELECT relation FROM {keyed(db, '(SELECT ?::VARCHAR AS relation)', entities=())}"

    def meets(name: str) -> bool:
        return db.value(key, name) in forms

    return meets if forms else lambda name: True


def require_shared_relation(db: Database, what: str) -> None:
    ours = db.values("SELECT name FROM relations ORDER BY 1 LIMIT 5")
    if ours and not db.rows("FROM spelt_relations WHERE met LIMIT 1"):
        theirs = db.values("SELECT name FROM spelt_relations ORDER BY 1 LIMIT 5")
        raise InputError(
            f"{what} shares no relation with the mentions. It has {', '.join(theirs) or 'none'}; "
            f"the mentions have {', '.join(ours)}. Spell them alike, or map them with --relation-aliases."
        )
