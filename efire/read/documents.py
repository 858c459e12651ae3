"""The texts that mentions point into: sentences by document, and the entities that DocRED's indices mean."""

from collections.abc import Iterator

from pydantic_core import to_json

from efire.engine.source import Source
from efire.engine.steps import Work, step
from efire.errors import InputError
from efire.read.columns import Wanted
from efire.read.entries import explain_fault
from efire.read.grid import Entry, load_entries
from efire.read.json_files import records
from efire.read.opening import is_json
from efire.read.shapes import joined, layout_of, lifted, with_text
from efire.read.tables import blaming, open_table, refuse
from efire.read.tools import FAULTS, docred_entities

_TEXTS = Wanted((), ("document", "sentence"))


@step(may_write="documents document_entities")
def read_documents(work: Work, given: list[Source]) -> None:
    """Write `documents` and, for DocRED, `document_entities`. Any triples in the files are not read."""
    db = work.db
    db.execute("CREATE TABLE texts (document VARCHAR, sentence VARCHAR, entities VARCHAR)")
    for source in given:
        if is_json(source):
            with blaming(source):
                load_entries(db, _entries(source), 3)
            refuse(db, source, "SELECT row, fault FROM cells WHERE fault IS NOT NULL")
            db.execute("INSERT INTO texts SELECT trim(c0), trim(c1), c2 FROM cells")
        else:
            open_table(db, source, ("document", "sentence"))
            db.execute("INSERT INTO texts SELECT document, sentence, NULL FROM raw")
    if twice := db.values("SELECT document FROM (SELECT DISTINCT * FROM texts) GROUP BY ALL HAVING count(*) > 1"):
        raise InputError(f"--documents gives two different texts for {min(map(str, twice))!r}. Keep one of the two.")
    for table, column in (("documents", "sentence"), ("document_entities", "entities")):
        db.execute(f"CREATE VIEW {table} AS SELECT DISTINCT document, {column} FROM texts WHERE {column} IS NOT NULL")
        if db.rows(f"FROM {table} LIMIT 1"):
            db.write(f"(FROM {table} ORDER BY ALL)", work.folder / f"{table}.parquet")


def _entries(source: Source) -> Iterator[Entry]:
    for number, value in records(source):
        try:
            if isinstance(value, ValueError):
                raise value
            record = with_text(lifted(value))
            found = {name: record[key] for name, key in layout_of(_TEXTS, tuple(record), ()).inner.items()}
            document, text = found.get("document"), found.get("sentence")
            entities = to_json(docred_entities(record)).decode() if "vertexSet" in record else None
            if document in (None, "") or not (text or entities):
                raise ValueError("it lacks an `id` or `title`, or else a `text`, `sent` or `vertexSet`. Add it.")
            yield number, None, False, document, text and joined(text), entities
        except FAULTS as error:
            yield number, explain_fault("documents", error), False, None, None, None
