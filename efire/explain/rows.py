"""Every triple as a short row, as the report and the workbench list them."""

from efire.engine.database import Database, identifier

# Of the view `listed`. A run has only some of them.
COLUMNS = (
    *("n", "subject", "relation", "object", "subject_name", "object_name", "rank", "score", "probability"),
    *("suspicion", "mentions", "phrase", "note", "overrules", "in_gold"),
    *("rule", "constraint", "constraint_relation", "constraint_other"),
    *("rival_subject", "rival_relation", "rival_object"),
)


def list_triples(db: Database, most: int) -> None:
    """Make the view `listed`."""
    db.run("explain/forbidden")
    db.run("explain/phrase_macro")
    db.run("explain/listed", most=most)


def short_columns(db: Database, table: str) -> dict[str, str]:
    """How to select each column of a short row."""
    present = db.columns(table)
    special = {"note": "if(phrase IN ('doubtful', 'audited'), note, NULL)", "rule": "rule::VARCHAR"}
    return {
        name: special.get(name) or (f"round({name}, 3)" if present[name] == "DOUBLE" else identifier(name))
        for name in COLUMNS
        if name in present
    }
