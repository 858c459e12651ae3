"""Read a person's judgements of facts."""

from efire.read.naming import keyed
from efire.read.sources import Source
from efire.read.tables import refuse
from efire.read.triples import open_triples
from efire.steps import Info, Output, Work


def read_labels(work: Work, source: Source, naming: Output) -> Info:
    open_triples(work.db, source, required=["correct"])
    work.db.execute(f"CREATE VIEW keyed_labels AS FROM {keyed(work.db, 'triples_read')}")
    work.db.run("labels")
    refuse(work.db, source, "FROM label_faults")
    work.save("labels")
    return {"name": source.name, "labels": work.db.value("SELECT count(*) FROM labels")}
