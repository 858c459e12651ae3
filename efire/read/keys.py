"""The key of a name: its spelling after aliases and normalising. All tables are joined by key."""

from collections.abc import Sequence

from efire.engine.database import Database
from efire.engine.source import Source
from efire.engine.steps import SETTING, Work, step
from efire.read.tables import open_table, refuse

ENDS = ("subject", "object")
# The tables that `keyed` reads.
NAMING = "aliases normalized"


@step(may_write=NAMING)
def read_naming(
    work: Work, entity_aliases: list[Source], relation_aliases: list[Source], *, normalize: bool = SETTING
) -> None:
    """Read the user's aliases, and record whether names are normalised."""
    db = work.db
    for kind, given in (("entity", entity_aliases), ("relation", relation_aliases)):
        for source in given:
            open_table(db, source, ("alias", "name"))
            db.run("read/aliases", kind=kind, normalize=normalize)
            refuse(db, source, "FROM alias_faults")
    if entity_aliases or relation_aliases:
        db.write("(FROM aliases ORDER BY ALL)", work.folder / "aliases.parquet")
    if normalize:
        db.write("(SELECT true AS normalized)", work.folder / "normalized.parquet")


def keyed(db: Database, table: str, entities: Sequence[str] = ENDS, relations: Sequence[str] = ("relation",)) -> str:
    """A table expression for `table` with the names in these columns replaced by their keys."""
    table = aliased(db, table, entities, relations)
    if not db.has("normalized"):
        return table
    db.run("read/cell_macros")
    keys = [f"folded({name}) AS {name}" for name in entities]
    keys += [f"if({name} = 'NA', 'NA', folded({name})) AS {name}" for name in relations]
    return f"(SELECT * REPLACE ({', '.join(keys)}) FROM {table})"


def aliased(db: Database, table: str, entities: Sequence[str] = ENDS, relations: Sequence[str] = ("relation",)) -> str:
    """A table expression for `table` with each alias replaced by its name, as the user spelt that."""
    if not db.has("aliases"):
        return table
    db.run("read/cell_macros")
    fold = "folded" if db.has("normalized") else ""
    names, joins = [], []
    for kind, columns, finish in (("entity", entities, ""), ("relation", relations, "relation_or_na")):
        for column in columns:
            names.append(f"coalesce({finish}(as_{column}.name), t.{column}) AS {column}")
            joins.append(
                f"LEFT JOIN (FROM aliases WHERE kind = '{kind}') as_{column} ON as_{column}.alias = {fold}(t.{column})"
            )
    return f"(SELECT t.* REPLACE ({', '.join(names)}) FROM {table} t {' '.join(joins)})"
