"""Read a person's judgements of facts."""

from efire.errors import InputError
from efire.periods import PERIOD_COLUMNS
from efire.read.columns import TRIPLE
from efire.read.naming import keyed
from efire.read.sources import Source
from efire.read.triples import open_triples
from efire.steps import Output, Work


def read_labels(work: Work, sheets: list[Source], naming: Output) -> None:
    """Write `labels`, one verdict for each triple of all the sheets."""
    db = work.db
    columns = (*TRIPLE, "correct", *PERIOD_COLUMNS)
    db.execute(f"CREATE TABLE marks (file TEXT, row BIGINT, {', '.join(f'{name} TEXT' for name in columns)})")
    for sheet in sheets:
        open_triples(db, sheet, ["correct"], PERIOD_COLUMNS)
        marks = f"SELECT ?, row, {', '.join(columns)} FROM {keyed(db, 'triples_read')}"
        db.execute(f"INSERT INTO marks {marks} WHERE correct IS NOT NULL", sheet.name)
    db.run("labels")
    if faults := db.values("FROM label_faults"):
        raise InputError("\n".join(faults))
    work.save("labels")
