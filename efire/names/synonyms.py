"""Names that the KB gives to one entity, through owl:sameAs or its labels, are aliases."""

from efire.engine.database import Database
from efire.engine.steps import Output, Work, step
from efire.engine.tables import open_tables
from efire.names.matching import respell
from efire.read.keys import NAMING


def find_synonyms(db: Database) -> int:
    """Make `same_entities` from the tables `entities`, `statements` and `synonyms`, and count them."""
    db.run("names/kb_entities")
    named = "SELECT name, label FROM (SELECT name FROM synonyms UNION SELECT other FROM synonyms WHERE is_entity)"
    respell(db, "entities", f"FROM kb_entities UNION ALL {named} LEFT JOIN kb_labels USING (name)")
    db.run("names/same_entities")
    return int(db.value("SELECT count(*) FROM same_entities"))


@step(reads="entities synonyms", may_read=f"statements {NAMING}", may_write="merge_verdicts")
def judge_synonyms(work: Work, verdicts: list[Output[None]]) -> None:
    """Add them to a person's verdicts on names, which win."""
    if count := find_synonyms(work.db):
        open_tables(work.db, {"merge_verdicts": [each.path("merge_verdicts") for each in verdicts]})
        work.db.run("names/synonym_verdicts")
        work.db.write("synonym_verdicts", work.folder / "merge_verdicts.parquet")
        work.note(f"By owl:sameAs or its labels, the KB joins {count:,} of the names to others.")


@step(reads="entities synonyms", may_read=f"statements {NAMING}", may_write="same_entities")
def list_synonyms(work: Work) -> None:
    """List them, for a command that has no stage of merging."""
    if find_synonyms(work.db):
        work.save("same_entities")
