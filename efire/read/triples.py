"""Read plain triples: gold facts, a result to check, and labels."""

from collections.abc import Sequence

from efire.database import Database
from efire.read.naming import keyed
from efire.read.sources import Source
from efire.read.tables import open_table, refuse
from efire.steps import Output, Work

TRIPLE = ("subject", "relation", "object")


def open_triples(db: Database, source: Source, required: Sequence[str] = (), optional: Sequence[str] = ()) -> list[str]:
    """Make the view `triples_read`: `row`, a triple that is not NA, and the further columns asked for."""
    present = open_table(db, source, (*TRIPLE, *required), optional)
    db.run("triples_read")
    refuse(db, source, "FROM triple_faults")
    return present


def read_gold(work: Work, source: Source, naming: Output) -> None:
    open_triples(work.db, source)
    rows = keyed(work.db, "triples_read")
    work.db.execute(f"CREATE VIEW gold AS SELECT DISTINCT subject, relation, object FROM {rows} ORDER BY ALL")
    work.save("gold")
