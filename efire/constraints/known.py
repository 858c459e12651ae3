"""The names that the KB, the schema and the constraints use, for the mentions' names to be merged into."""

import json

from efire.constraints.schema import Schema
from efire.engine.steps import Work, step
from efire.names.matching import respell
from efire.read.keys import NAMING, keyed


@step(
    reads="entities relations",
    may_read=f"statements synonyms rule_rows schema.json {NAMING}",
    writes="known_entities known_relations known_facts known_types",
)
def list_known(work: Work) -> None:
    """List the relations that the user named, and the part of the KB that is near the mentions' names."""
    db, schema = work.db, Schema.load(work.files["schema.json"])
    labels, unique = schema.of("label"), schema.of("unique")
    for query in ("names/name_macros", "names/opaque_macros", "names/kb_entities", "constraints/rules_read"):
        db.run(query)
    db.run("constraints/declared_rules")
    db.run(
        "names/declared_names",
        relations=json.dumps([[name, *labels.get(name, [])] for name in schema.of("relation")]),
        unique_slots=json.dumps([[name, side] for name, sides in unique.items() for side in sides]),
        types=json.dumps([[name, *labels.get(name, [])] for name in schema.of("type")]),
    )
    for table, theirs in (("relations", "named_relations"), ("entities", "kb_entities")):
        respell(db, table, f"FROM {theirs}")
        db.run("names/readable_names", of_relations=table == "relations")
        columns = ((), ["new_key"]) if table == "relations" else (["new_key"], ())
        db.execute(
            f"""CREATE TABLE their_{table} AS
            SELECT name AS spelt, if(met OR readable IS NULL, key, new_key) AS key, coalesce(readable, key) AS name, met
            FROM {keyed(db, "readable_names", *columns)} JOIN spelt_{table} USING (name)"""
        )
    db.run("names/known")
    work.save("known_entities", "known_relations", "known_facts", "known_types")
