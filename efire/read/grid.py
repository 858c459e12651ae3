"""The one shape that every format is read into.

It is the view `cells`, with a column c0, c1... for each of the file's, and:
    entry    a number for each row of the view
    row      where a person finds it in the file: one record may give several entries
    fault    why it cannot be used, if so
    excused  whether that fault is usual for the format, and so no reason to stop
"""

import csv
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from efire.engine.database import Database, exact_path
from efire.errors import InputError
from efire.read.columns import plain

MAX_ROW_BYTES = 2_000_000
MAX_COLUMNS = 10_000
# People leave the last cells of these tables out. In any other, a short row may have lost a cell in its middle.
_TYPED_BY_HAND = {"kind", "correct"}

# row, fault, excused, and the cells
Entry = Sequence[object]


@dataclass(frozen=True)
class Grid:
    format: str
    header: Sequence[str]
    header_row: int | None = None
    headerless: bool = False
    # A spreadsheet may have had the file, so a cell may be escaped.
    for_spreadsheets: bool = False
    # Each document is one text, read once: a triple that it repeats is no new evidence.
    whole_texts: bool = False


def table_grid(where: str, kind: str, rows: Sequence[Sequence[str]], header_index: int | None) -> Grid:
    """The grid of a table that starts with these rows. Without a header, its columns are named by their numbers."""
    if header_index is None:
        width = next((len(row) for row in rows if any(map(str.strip, row))), 0)
        header = [str(number + 1) for number in range(width)]
    else:
        header = list(rows[header_index])
    if not header:
        raise InputError(f"{where} is empty. Save it again, or leave it out.")
    if len(header) > MAX_COLUMNS:
        raise InputError(
            f"{where} has {len(header):,} columns, and the limit is {MAX_COLUMNS:,}. Make it a long table."
        )
    header_row = None if header_index is None else header_index + 1
    return Grid(kind, header, header_row, headerless=header_index is None, for_spreadsheets=True)


def fit(rows: Iterable[list[str]], grid: Grid) -> Iterator[Entry]:
    """Number the rows below the header, and find those with too many cells or too few."""
    width = len(grid.header)
    named = [index + 1 for index, name in enumerate(grid.header) if name.strip()]
    least = 0 if _TYPED_BY_HAND & set(map(plain, grid.header)) else named[-1]
    for number, row in enumerate(rows, 1):
        if number <= (grid.header_row or 0):
            continue
        if len(row) == width:
            yield number, None, None, *row
        elif any(map(str.strip, row)):
            uneven = len(row) < least or any(map(str.strip, row[width:]))
            fault = f"it has {len(row)} cells, not {width}: {row!r:.200}. Quote a cell that holds the separator."
            yield number, fault if uneven else None, None, *row[:width], *[""] * (width - len(row))


def load_entries(db: Database, entries: Iterable[Entry], width: int) -> None:
    """Make `cells` from Python's rows, through a file, so that they are never all in memory."""
    with tempfile.TemporaryDirectory(prefix="efire-") as folder:
        path = Path(folder, "entries.csv")
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            csv.writer(file).writerows(entries)
        columns = f"row: 'BIGINT', fault: 'VARCHAR', excused: 'BOOLEAN', {text_columns(width)}"
        load_csv(db, path, columns, "delim = ',', quote = '\"', escape = '\"', new_line = '\\r\\n'")
    db.execute("CREATE OR REPLACE VIEW cells AS SELECT rowid + 1 AS entry, * FROM parsed")


def load_csv(db: Database, path: Path, columns: str, dialect: str) -> None:
    """Make the table `parsed`. Nothing is left to DuckDB's guesses."""
    db.execute(
        f"""CREATE OR REPLACE TABLE parsed AS FROM read_csv({exact_path(path)}, columns = {{{columns}}}, {dialect},
        auto_detect = false, header = false, hive_partitioning = false, max_line_size = {MAX_ROW_BYTES})"""
    )


def text_columns(width: int) -> str:
    return ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))


def show_rows(db: Database, table: str, row: str, columns: Iterable[str]) -> None:
    """Make `cells` from a table in which no row has a fault."""
    cells = "".join(f", {column} AS c{index}" for index, column in enumerate(columns))
    db.execute(
        f"""CREATE OR REPLACE VIEW cells AS
        SELECT {row} AS entry, {row} AS row, NULL::VARCHAR AS fault, false AS excused {cells} FROM {table}"""
    )
