"""The tables that pass between steps. Each stage declares its own in sql/STAGE/tables.toml."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from efire.engine.database import Database, identifier, parquet_reader
from efire.engine.steps import ContractError


@dataclass(frozen=True)
class Table:
    """Columns are written as in CREATE TABLE."""

    # What it has one row for.
    row: str
    columns: str = ""
    # Stored only where there is something to put in them, and read as NULL elsewhere.
    sparse: str = ""
    # It does not go into the run folder.
    interim: bool = False
    # Several steps add parts to it. Any other table is replaced by the next step that writes it.
    gathered: bool = False
    # Its parts hold different mentions, and can be summed apart.
    sharded: bool = False
    stage: str = ""


@cache
def declared_tables() -> dict[str, Table]:
    stages = sorted(files("efire.sql").iterdir(), key=lambda stage: stage.name)
    return {
        name: Table(**fields, stage=stage.name)
        for stage in stages
        if (stage / "tables.toml").is_file()
        for name, fields in tomllib.loads((stage / "tables.toml").read_text("utf-8")).items()
    }


def is_file(name: str) -> bool:
    return "." in name


def table_named(name: str) -> Table:
    """A file needs no declaration, unless it is gathered or belongs in the run folder."""
    if name in declared_tables():
        return declared_tables()[name]
    if is_file(name):
        return Table("", interim=True)
    raise ContractError(f"No tables.toml declares the table {name}.")


def types_of(columns: str) -> dict[str, str]:
    return dict(column.split(maxsplit=1) for column in columns.split(",") if column.strip())


def open_tables(db: Database, tables: Mapping[str, Sequence[Path]]) -> None:
    """Show each as one view of its parts, with all its declared columns. One with no parts is empty."""
    views = []
    for name, parts in tables.items():
        table = table_named(name)
        columns, sparse = types_of(table.columns), types_of(table.sparse)
        if not parts:
            db.stored[name], query = set(), f"SELECT {_nulls(columns | sparse)} LIMIT 0"
        else:
            reader = parquet_reader(parts)
            db.stored[name] = set(db.columns(f"FROM {reader}") if sparse else columns)
            lacking = {column: kind for column, kind in sparse.items() if column not in db.stored[name]}
            query = f"SELECT *, {_nulls(lacking)} FROM {reader}"
        views.append(f"CREATE OR REPLACE VIEW {name} AS {query};")
    if views:
        db.execute("".join(views))


def _nulls(columns: dict[str, str]) -> str:
    return ", ".join(f"NULL::{kind} AS {identifier(name)}" for name, kind in columns.items())
