"""CSV and TSV, with any usual separator, below any title."""

import csv
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

import duckdb

from efire.engine.database import Database, literal
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.columns import HEADER_SEARCH_ROWS, Wanted
from efire.read.grid import (
    MAX_ROW_BYTES,
    UNEVEN,
    Grid,
    Parsed,
    fewest_cells,
    fit,
    load_csv,
    show_rows,
    table_grid,
    text_columns,
)
from efire.read.lines import BLOCK_BYTES, FILLER, fill_blank_lines, has_blank_line

SEPARATORS = "\t,;|"
_QUOTED = re.compile(rb'"(?:[^"]|"")*+"|"')
_QUOTES_EXAMINED = 10_000
# A row with more cells too many than these sends its file to Python.
_SPARE_CELLS = 2


def open_delimited(db: Database, source: Source, wanted: Wanted) -> Grid:
    """DuckDB is ten times as fast as Python, which reads what it refuses and finds the row at fault."""
    grid, separator, quoted, plain_title = _survey(source, wanted)
    width, above, quote = len(grid.header), grid.header_row or 0, literal('"' if quoted else "")
    dialect = f"delim = {literal(separator)}, quote = {quote}, escape = {quote}, skip = {above}"
    if plain_title and not has_blank_line(source, MAX_ROW_BYTES):
        with suppress(duckdb.InvalidInputException, duckdb.ConversionException):
            load_csv(db, source.file, text_columns(width), f"{dialect}, {source.codec}")
            show_rows(db, "parsed", f"rowid + {above + 1}", (f"c{index}" for index in range(width)))
            return grid
    if plain_title and width > 1:
        with suppress(duckdb.InvalidInputException, duckdb.ConversionException):
            if _load_uneven(db, source, grid, dialect):
                return grid
    return fit(_rows(source, separator, quoted, above), grid).load(db)


def parse_delimited(source: Source, wanted: Wanted) -> Parsed:
    grid, separator, quoted, _ = _survey(source, wanted)
    return fit(_rows(source, separator, quoted, grid.header_row or 0), grid)


def _survey(source: Source, wanted: Wanted) -> tuple[Grid, str, bool, bool]:
    """The grid, the separator, whether cells are quoted, and whether the title is free of quotes."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    lines = list(islice(source.lines(MAX_ROW_BYTES), HEADER_SEARCH_ROWS))
    separator, rows, header_index = _usual_layout(lines[0] if lines else "", wanted) or _layout(lines, wanted)
    grid = table_grid(source.name, "TSV" if separator == "\t" else "CSV", rows, header_index)
    quoted = separator != "\t" or _is_quoted(source, len(grid.header))
    return grid, separator, quoted, not any('"' in line for line in lines[: header_index or 0])


def _load_uneven(db: Database, source: Source, grid: Grid, dialect: str) -> bool:
    """Only a cell that is missing is NULL. Return whether all was read: an open quote swallows the rest unsaid."""
    width = len(grid.header)
    with tempfile.TemporaryDirectory(prefix="efire-") as folder:
        blanks = fill_blank_lines(source, path := Path(folder, "filled.csv"))
        options = f"{dialect}, null_padding = true, parallel = false, nullstr = '{chr(FILLER + 1)}'"
        load_csv(db, path, text_columns(width + _SPARE_CELLS), options)
    blank = f"c1 IS NULL AND c0 = chr({FILLER})"
    if not db.value(f"SELECT count(*) FROM parsed WHERE rowid = (SELECT count(*) - 1 FROM parsed) AND {blank}"):
        return False
    in_cells = blanks > db.value(f"SELECT count(*) FROM parsed WHERE {blank}")
    cells = [f"replace(c{index}, chr({FILLER}), '')" if in_cells else f"c{index}" for index in range(width)]
    every = ", ".join(f"c{index}" for index in range(width + _SPARE_CELLS))
    spare = ", ".join(f"c{width + index}" for index in range(_SPARE_CELLS))
    short = f"if(c{max(fewest_cells(grid) - 1, 0)} IS NULL, trimmed(concat({every})) IS NOT NULL, false)"
    uneven = f"CASE WHEN c{width} IS NOT NULL THEN trimmed(concat({spare})) IS NOT NULL ELSE {short} END"
    message = f"format({literal(UNEVEN)}, list_count([{every}]), {width}, concat_ws(' | ', {every})[:200])"
    row = f"rowid + {(grid.header_row or 0) + 1}"
    faulty = db.rows(f"FROM parsed WHERE NOT ({blank}) AND {uneven} LIMIT 1")
    fault = f"CASE WHEN {uneven} THEN {message} END" if faulty else "NULL::VARCHAR"
    show_rows(db, f"parsed WHERE NOT ({blank})", row, cells, fault=fault)
    return True


@lru_cache(16)
def _usual_layout(first: str, wanted: Wanted) -> tuple[str, list[list[str]], int | None] | None:
    """A first line that names all the required fields is the header."""
    separator, rows, index = _layout([first], wanted)
    named = (wanted.find_header(rows) or (0, 0))[0]
    return (separator, rows, index) if named >= max(len(wanted.required), 3) else None


def _layout(lines: list[str], wanted: Wanted) -> tuple[str, list[list[str]], int | None]:
    """The separator under which a header appears, else the first line's own; the rows by it; the header's index."""
    split = {
        separator: [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in lines]
        for separator in SEPARATORS
    }
    if headers := {separator: found for separator, rows in split.items() if (found := wanted.find_header(rows))}:
        separator = max(headers, key=lambda each: headers[each][0])
        return separator, split[separator], headers[separator][1]
    first = next((line for line in lines if line.strip()), "")
    separator = "\t" if "\t" in first else max(SEPARATORS, key=first.count)
    return separator, split[separator], None


def _is_quoted(source: Source, width: int) -> bool:
    """A TSV file is quoted if its quotes enclose whole cells, and never a whole row. Otherwise they are text."""
    with source.open() as file:
        while (block := file.read(BLOCK_BYTES) + file.readline()) and b'"' not in block:
            pass
        text = b"\n" + block.removeprefix(b"\xef\xbb\xbf") + file.read(MAX_ROW_BYTES) + b"\n"
    return all(
        len(cell[0]) > 1
        and text[cell.start() - 1] in b"\t\r\n"
        and text[cell.end()] in b"\t\r\n"
        and cell[0].count(b"\t") < width - 1
        for cell in islice(_QUOTED.finditer(text), _QUOTES_EXAMINED)
        if cell.start() <= len(block)
    )


def _rows(source: Source, separator: str, quoted: bool, above: int) -> Iterator[list[str]]:
    lines = source.lines(MAX_ROW_BYTES)
    yield from ([] for _ in islice(lines, above))
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type,unused-ignore]
    number = above
    try:
        for row in reader:
            number += 1
            yield row
    except csv.Error as error:
        # Not a row to skip: an open quote swallows the rows after it.
        raise InputError(
            f"{source.name}, row {number + 1}: a quote opens a cell and does not end it ({error}). "
            "Put the whole cell in quotes, and double each quote inside it."
        ) from None
