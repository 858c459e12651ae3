"""The one shape that every format is read into.

It is the view `cells`, with a column c0, c1... for each of the file's, and:
    entry    a number for each row of the view
    row      where a person finds it in the file: one record may give several entries
    fault    why it cannot be used, if so
    excused  whether a fault or a gap is usual for the format, and so no reason to stop
"""

import csv
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from efire.engine.database import Database, exact_path
from efire.errors import InputError
from efire.read.columns import plain

MAX_ROW_BYTES = 2_000_000
MAX_COLUMNS = 10_000
# People leave the last cells of these tables out. In any other, a short row may have lost a cell in its middle.
_TYPED_BY_HAND = {"kind", "correct"}
UNEVEN = "it has {} cells, not {}: {}. Quote a cell that holds the separator."

# row, fault, excused, and the cells
Entry = Sequence[object]


@dataclass(frozen=True)
class Grid:
    format: str
    header: tuple[str, ...]
    header_row: int | None = None
    headerless: bool = False
    # A spreadsheet may have had the file, so a cell may be escaped.
    for_spreadsheets: bool = False
    # Each document is one text, read once: a triple that it repeats is no new evidence.
    whole_texts: bool = False
    # Records have had their fields found already: the field of each column, and the keys that are none.
    fields: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    # No record has a list or an object where a name belongs.
    regular: bool = False
    # Whether it holds the edges of a graph, and what that says of their direction.
    graph: bool = False
    directed: bool | None = None


@dataclass(frozen=True)
class Parsed:
    """A file as Python reads it. Its grid is known once its entries have been taken."""

    entries: Iterable[Entry]
    width: int
    grid: Callable[[], Grid]

    def load(self, db: Database) -> Grid:
        load_entries(db, self.entries, self.width)
        return self.grid()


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
    return Grid(kind, tuple(header), header_row, headerless=header_index is None, for_spreadsheets=True)


def fit(rows: Iterable[list[str]], grid: Grid) -> Parsed:
    """Number the rows below the header, and find those with too many cells or too few."""
    width, least = len(grid.header), fewest_cells(grid)

    def entries() -> Iterator[Entry]:
        for number, row in enumerate(rows, 1):
            if number <= (grid.header_row or 0):
                continue
            if len(row) == width:
                yield number, None, None, *row
            elif any(map(str.strip, row)):
                uneven = len(row) < least or any(map(str.strip, row[width:]))
                fault = UNEVEN.format(len(row), width, " | ".join(row)[:200]) if uneven else None
                yield number, fault, None, *row[:width], *[""] * (width - len(row))

    return Parsed(entries(), width, lambda: grid)


def fewest_cells(grid: Grid) -> int:
    named = [index + 1 for index, name in enumerate(grid.header) if name.strip()]
    return 0 if _TYPED_BY_HAND & set(map(plain, grid.header)) else named[-1]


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


def show_rows(
    db: Database,
    table: str,
    row: str,
    columns: Iterable[str],
    entry: str = "",
    fault: str = "NULL::VARCHAR",
    excused: bool = False,
) -> None:
    """Make `cells` from a table, and expressions over it."""
    cells = "".join(f", {column} AS c{index}" for index, column in enumerate(columns))
    db.execute(
        f"""CREATE OR REPLACE VIEW cells AS
        SELECT {entry or row} AS entry, {row} AS row, {fault} AS fault, {excused} AS excused {cells} FROM {table}"""
    )
