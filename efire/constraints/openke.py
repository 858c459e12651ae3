"""OpenKE's layout: triples of ids in train2id.txt, named by entity2id.txt and relation2id.txt beside it."""

import duckdb

from efire.constraints.formats import format_of
from efire.engine.database import Database, exact_path
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.sources import sources
from efire.read.tables import refuse

INDEXES = ("entity2id.txt", "relation2id.txt")


def grouped(given: list[Source]) -> list[list[Source]]:
    """The files that are read together: each alone, but OpenKE's triples with their two indexes.

    A whole folder stands for its train2id.txt: the rest is held out for testing, or is no data.
    """
    folders = {each.path.parent for each in given if each.path and each.path.name in INDEXES}
    alone = [each for each in given if not (each.path and each.path.parent in folders)]
    groups = []
    for source in alone + [each for folder in sorted(folders) for each in sources(folder / "train2id.txt")]:
        beside = INDEXES if format_of(source) == "openke" else ()
        groups.append([source, *(sources(source.file.with_name(name))[0] for name in beside)])
    return groups


def read_openke(db: Database, triples: Source, entities: Source, relations: Source) -> None:
    """Make the view `statements`."""
    for table, source in (("id_lines", triples), ("entity_lines", entities), ("relation_lines", relations)):
        try:
            db.execute(
                f"""CREATE TABLE {table} AS FROM read_csv({exact_path(source.file)}, auto_detect = false,
                header = false, delim = '\x1f', quote = '', columns = {{line: 'VARCHAR'}}, hive_partitioning = false)"""
            )
        except duckdb.InvalidInputException as error:
            raise InputError(f"{source.name}: {str(error).splitlines()[0]}. Save it as text in UTF-8.") from None
    db.run("constraints/openke_statements")
    refuse(db, triples, "FROM openke_faults")
