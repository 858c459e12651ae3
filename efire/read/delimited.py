"""CSV and TSV, with any usual separator, below any title."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import duckdb
import numpy as np

from efire.engine.database import Database, literal
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.columns import HEADER_SEARCH_ROWS, Wanted
from efire.read.grid import MAX_ROW_BYTES, Grid, fit, load_csv, load_entries, show_rows, table_grid, text_columns

SEPARATORS = "\t,;|"
_QUOTED = re.compile(rb'"(?:[^"]|"")*+"|"')
_QUOTES_EXAMINED = 10_000
_BLOCK_BYTES = 1 << 20


def open_delimited(db: Database, source: Source, wanted: Wanted) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    lines = list(islice(source.lines(MAX_ROW_BYTES), HEADER_SEARCH_ROWS))
    separator, rows, header_index = _layout(lines, wanted)
    grid = table_grid(source.name, "TSV" if separator == "\t" else "CSV", rows, header_index)
    width, above = len(grid.header), grid.header_row or 0
    quoted = separator != "\t" or _is_quoted(source, width)

    # DuckDB is ten times as fast as Python, but reads only even rows, and would not count a blank line.
    if not has_blank_line(source) and not any('"' in line for line in lines[: max(above - 1, 0)]):
        quote = literal('"' if quoted else "")
        dialect = f"delim = {literal(separator)}, quote = {quote}, escape = {quote}, skip = {above}, {source.codec}"
        with suppress(duckdb.InvalidInputException, duckdb.ConversionException):
            load_csv(db, source.file, text_columns(width), dialect)
            show_rows(db, "parsed", f"rowid + {above + 1}", (f"c{index}" for index in range(width)))
            return grid
    load_entries(db, fit(_rows(source, separator, quoted, above), grid), width)
    return grid


def has_blank_line(source: Source) -> bool:
    """Those at the very end move no row's number, and do not count."""
    ended = b"\n"
    with source.open() as file:
        while block := file.read(_BLOCK_BYTES):
            text = np.frombuffer(ended + (block.rstrip() if len(block) < _BLOCK_BYTES else block), np.uint8)
            line_starts = np.flatnonzero(text[:-1] == ord("\n" if b"\n" in block else "\r")) + 1
            if np.isin(text[line_starts], list(b"\r\n")).any():
                return True
            ended = block[-1:]
    return False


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
        while (block := file.read(_BLOCK_BYTES) + file.readline()) and b'"' not in block:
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
