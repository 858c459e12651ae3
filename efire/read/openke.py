"""OpenKE's layout: triples of ids in train2id.txt, named by entity2id.txt and relation2id.txt beside it."""

import duckdb

from efire.engine.database import Database, exact_path
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.sources import companions

INDEXES = ("entity2id.txt", "relation2id.txt")


def without_indexes(given: list[Source]) -> list[Source]:
    """All the files of a folder stand for its train2id.txt: the rest is held out for testing, or is no data."""
    folders = {each.path.parent for each in given if each.path and each.path.name in INDEXES}
    return [
        each for each in given if not each.path or each.path.parent not in folders or each.path.name == "train2id.txt"
    ]


def load_openke(db: Database, source: Source) -> None:
    """Make the view `openke_triples`."""
    paths = [source.file, *companions(source.file)]
    if len(paths) < 3:
        raise InputError(f"{source.name} holds OpenKE's ids. Put {' and '.join(INDEXES)}, which name them, beside it.")
    for table, path in zip(("id_lines", "entity_lines", "relation_lines"), paths, strict=True):
        try:
            db.execute(
                f"""CREATE OR REPLACE TABLE {table} AS FROM read_csv({exact_path(path)}, auto_detect = false,
                header = false, delim = '\x1f', quote = '', columns = {{line: 'VARCHAR'}}, hive_partitioning = false)"""
            )
        except duckdb.InvalidInputException as error:
            raise InputError(f"{path}: {str(error).splitlines()[0]}. Save it as text in UTF-8.") from None
    db.run("read/openke_triples")
