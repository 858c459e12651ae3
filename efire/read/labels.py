"""Read a person's judgements of facts."""

from efire.engine.source import Source
from efire.engine.steps import Work, step
from efire.errors import InputError
from efire.read.keys import NAMING, keyed
from efire.read.triples import open_triples
from efire.settings.fields import PERIOD_COLUMNS, TRIPLE


@step(may_read=NAMING, writes="labels")
def read_labels(work: Work, sheets: list[Source]) -> None:
    """Write `labels`, one verdict for each triple of all the sheets."""
    db = work.db
    columns = (*TRIPLE, "correct", *PERIOD_COLUMNS)
    db.execute(f"CREATE TABLE marks (file TEXT, row BIGINT, {', '.join(f'{name} TEXT' for name in columns)})")
    for sheet in sheets:
        open_triples(db, sheet, ["correct"], PERIOD_COLUMNS)
        marks = f"SELECT ?, row, {', '.join(columns)} FROM {keyed(db, 'triples_read')}"
        db.execute(f"INSERT INTO marks {marks} WHERE correct IS NOT NULL", sheet.name)
    db.run("read/labels")
    if faults := db.values("FROM label_faults"):
        raise InputError("\n".join(faults))
    work.save("labels")
