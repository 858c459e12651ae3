"""Read a person's judgements of facts."""

from efire.errors import InputError
from efire.read.naming import keyed
from efire.read.sources import Source
from efire.read.triples import open_triples
from efire.steps import Output, Work


def read_labels(work: Work, sheets: list[Source], naming: Output) -> None:
    """Write `labels`, one verdict for each triple of all the sheets."""
    db = work.db
    db.execute("CREATE TABLE marks (file TEXT, row BIGINT, subject TEXT, relation TEXT, object TEXT, correct TEXT)")
    for sheet in sheets:
        open_triples(db, sheet, required=["correct"])
        marks = f"SELECT ?, row, subject, relation, object, correct FROM {keyed(db, 'triples_read')}"
        db.execute(f"INSERT INTO marks {marks} WHERE correct IS NOT NULL", sheet.name)
    db.run("labels")
    if faults := db.values("FROM label_faults"):
        raise InputError("\n".join(faults))
    work.save("labels")
