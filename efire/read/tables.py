"""Open any table as a view, with each row's number."""

import csv
import gzip
from collections.abc import Sequence

import duckdb

from efire.database import Database, exact_path, identifier, literal
from efire.errors import InputError
from efire.read.sources import Source

FAULTS_SHOWN = 5


def open_table(db: Database, source: Source, required: Sequence[str], optional: Sequence[str] = ()) -> list[str]:
    """Make the view `raw`: `row` and the columns asked for, as trimmed text. Return the optional ones that it has."""
    try:
        _open(db, source)
    except (duckdb.InvalidInputException, duckdb.ConversionException, UnicodeError) as error:
        raise InputError(f"{source.name}: {error}") from None
    types = db.columns("opened")
    if missing := [name for name in required if name not in types]:
        found = ", ".join(name for name in types if name != "row")
        raise InputError(f"{source.name}, row 1: no column {missing[0]!r} among {found}. Rename a column or add it.")
    cells = ", ".join(f"{_cell(name, types.get(name))} AS {name}" for name in (*required, *optional))
    db.execute(f"CREATE OR REPLACE VIEW raw AS SELECT row, {cells} FROM opened")
    return [name for name in optional if name in types]


def refuse(db: Database, source: Source, faults: str) -> None:
    """Stop if the query `faults` yields any (row, message)."""
    if found := db.rows(f"FROM ({faults}) ORDER BY ALL LIMIT {FAULTS_SHOWN}"):
        raise InputError("\n".join(f"{source.name}, row {row}: {message}" for row, message in found))


def _cell(name: str, kind: str | None) -> str:
    if kind is None:
        return "NULL::VARCHAR"
    if (name, kind) in {("score", "DOUBLE"), ("mention_id", "BIGINT")}:
        return name
    return f"nullif(trim({identifier(name)}::VARCHAR), '')"


def _open(db: Database, source: Source) -> None:
    path = source.path
    if path is None:
        db.connection.register("frame", source.frame)
        rows = "SELECT row_number() OVER () AS row, * FROM frame"
    elif path.suffix == ".parquet":
        rows = f"SELECT file_row_number + 1 AS row, * FROM read_parquet({exact_path(path)}, hive_partitioning = false)"
    else:
        delimiter = "\t" if ".tsv" in path.suffixes else ","
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", newline="") as file:
            header = next(csv.reader(file, delimiter=delimiter), ["(none)"])
        columns = ", ".join(f"{literal(name)}: 'VARCHAR'" for name in header)
        db.execute(
            f"""CREATE OR REPLACE TABLE parsed AS FROM read_csv({exact_path(path)}, auto_detect = false, header = true,
            delim = '{delimiter}', quote = '"', escape = '"', columns = {{{columns}}}, hive_partitioning = false)"""
        )
        rows = "SELECT rowid + 2 AS row, * FROM parsed"
    db.execute(f"CREATE OR REPLACE VIEW opened AS {rows}")
