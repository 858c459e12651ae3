"""Bring gold in RDF to a result's names, and say where gold or labels miss them only by their spelling."""

from efire.engine.database import Database
from efire.engine.runner import Runner
from efire.engine.steps import Work, step
from efire.names.matching import respell
from efire.read.keys import NAMING, keyed
from efire.read.misses import near_miss_notes


def compare_spellings(run: Runner) -> None:
    if run.paths("gold_names"):
        run(spell_gold)
    if run.paths("gold") or run.paths("labels"):
        run(find_near_misses)


@step(reads="gold gold_names entities relations", may_read=NAMING, writes="gold")
def spell_gold(work: Work) -> None:
    """IRIs meet names as a KB's do."""
    respell_gold(work.db)
    work.save("gold")


@step(reads="facts rejected", may_read=f"doubtful gold labels {NAMING}")
def find_near_misses(work: Work) -> None:
    """Say where the gold or the labels miss only by case or odd spaces."""
    stated = " UNION ALL ".join(
        f"SELECT subject, relation, object FROM {table} WHERE mentions > 0"
        for table in ("facts", "doubtful", "rejected")
        if work.db.has(table)
    )
    work.note(*spelling_notes(work.db, f"({stated})"))


def respell_gold(db: Database) -> None:
    """Replace the view `gold`, using `gold_names`, `entities` and `relations`."""
    db.run("runs/gold_names")
    db.stored["synonyms"] = {"name"}
    for table in ("entities", "relations"):
        respell(db, table, f"FROM gold_{table}")
    db.run("runs/spelt_gold")


def spelling_notes(db: Database, stated: str) -> list[str]:
    """Of `gold` and `labels`, against a table of triples by name."""
    sought = {"gold": "gold facts", "labels": "labels"}
    given = [table for table in sought if db.rows(f"FROM {table} LIMIT 1")]
    return [note for table in given for note in near_miss_notes(db, table, keyed(db, stated), sought[table])]
