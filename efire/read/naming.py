"""The key of a name: its spelling after aliases and normalising. All tables are joined by key."""

from collections.abc import Sequence

from efire.database import Database
from efire.read.sources import Source
from efire.read.tables import open_table, refuse
from efire.steps import Work

ENDS = ("subject", "object")
FEW_IN_KB = 0.05
EXAMPLES = 3


def read_naming(work: Work, entity_aliases: list[Source], relation_aliases: list[Source], *, normalize: bool) -> None:
    """Write the tables that `keyed` reads. A step that calls it takes this one's output as an input."""
    db = work.db
    for kind, given in (("entity", entity_aliases), ("relation", relation_aliases)):
        for source in given:
            open_table(db, source, ("alias", "name"))
            db.run("aliases", kind=kind, normalize=normalize)
            refuse(db, source, "FROM alias_faults")
    if entity_aliases or relation_aliases:
        db.write("(FROM aliases ORDER BY ALL)", work.folder / "aliases.parquet")
    if normalize:
        db.write("(SELECT true AS normalized)", work.folder / "normalized.parquet")


def keyed(db: Database, table: str, entities: Sequence[str] = ENDS, relations: Sequence[str] = ("relation",)) -> str:
    """A table expression for `table` with the names in these columns replaced by their keys."""
    table = aliased(db, table, entities, relations)
    if not has_table(db, "normalized"):
        return table
    db.run("cells")
    keys = [f"folded({name}) AS {name}" for name in entities]
    keys += [f"if({name} = 'NA', 'NA', folded({name})) AS {name}" for name in relations]
    return f"(SELECT * REPLACE ({', '.join(keys)}) FROM {table})"


def aliased(db: Database, table: str, entities: Sequence[str] = ENDS, relations: Sequence[str] = ("relation",)) -> str:
    """A table expression for `table` with each alias replaced by its name, as the user spelt that."""
    if not has_table(db, "aliases"):
        return table
    db.run("cells")
    fold = "folded" if has_table(db, "normalized") else ""
    names, joins = [], []
    for kind, columns, finish in (("entity", entities, ""), ("relation", relations, "relation_or_na")):
        for column in columns:
            names.append(f"coalesce({finish}(as_{column}.name), t.{column}) AS {column}")
            joins.append(
                f"LEFT JOIN (FROM aliases WHERE kind = '{kind}') as_{column} ON as_{column}.alias = {fold}(t.{column})"
            )
    return f"(SELECT t.* REPLACE ({', '.join(names)}) FROM {table} t {' '.join(joins)})"


def has_table(db: Database, name: str) -> bool:
    names = "SELECT view_name FROM duckdb_views() UNION ALL SELECT table_name FROM duckdb_tables()"
    return name in db.values(names)


def note_variants(db: Database) -> list[str]:
    """Say which of the `entities` and `relations` --normalize would merge."""
    db.run("cells")
    notes = []
    for table in () if has_table(db, "normalized") else ("entities", "relations"):
        groups = db.rows(
            f"""SELECT min(key), max(key), count(*) OVER () FROM {table}
            GROUP BY hash(folded(key)) HAVING count(*) > 1 ORDER BY count(*) DESC, 1 LIMIT {EXAMPLES}"""
        )
        if groups:
            examples = "; ".join(f"{one!r:.60} and {other!r:.60}" for one, other, _ in groups)
            notes.append(
                f"Spellings that differ only in case, underscores or spacing split {groups[0][2]:,} of the {table} "
                f"({examples}). --normalize merges them."
            )
    return notes


def note_few_in_kb(db: Database) -> list[str]:
    """Say so when the `entities` of the mentions and those of the table `kb` hardly meet."""
    db.run("cells")
    db.run("kb_overlap")
    ours, shared, if_folded, ours_like, theirs_like = db.rows("FROM kb_overlap")[0]
    if not theirs_like or (shared >= FEW_IN_KB * ours and if_folded <= 2 * shared):
        return []
    remedy = (
        f"with --normalize, {if_folded:,} do" if if_folded > shared else "if they should meet, use --entity-aliases"
    )
    return [
        f"Only {shared:,} of the mentions' {ours:,} entities occur in the KB; {remedy}. The mentions have "
        f"{', '.join(map(repr, ours_like)):.200}, and the KB has {', '.join(map(repr, theirs_like)):.200}."
    ]
