"""Have DuckDB unnest the records that are alike, many times as fast as Python, and Python read the rest."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import duckdb

from efire.engine.database import Database, identifier
from efire.read.entries import entries_of
from efire.read.grid import Entry, load_entries
from efire.read.json_files import as_record, parse_line
from efire.read.outlines import Irregular
from efire.read.plans import Plan
from efire.read.shapes import Rows
from efire.read.tools import Tool

SAMPLE_RECORDS, _SAMPLE_CHARACTERS = 500, 400_000
_MOST_PLANS = 4


def sample_of(db: Database, lines: str = "lines") -> list[tuple[int, Any]]:
    """The first records, with their rows."""
    sample, size = [], 0
    result = db.connection.execute(f"SELECT row, line FROM {lines} LIMIT {SAMPLE_RECORDS}")
    while size < _SAMPLE_CHARACTERS and (found := result.fetchone()):
        sample.append((found[0], parse_line(found[1])))
        size += len(found[1])
    return sample


def open_regular(db: Database, tool: Tool, sample: list[tuple[int, Any]], rows: Rows) -> bool:
    """Make `cells` from the view `lines`, and say whether DuckDB did it all."""
    parts: list[str] = []
    lines, left, total = "lines", 1, 0
    while len(parts) < _MOST_PLANS and left:
        table = f"unnested_{len(parts)}"
        try:
            _unnest(db, plan := Plan(tool, [record for _, record in sample]), lines, table)
        except Irregular:
            if parts:
                break
            raise
        parts.append(table)
        rows.layouts |= plan.reading.rows.layouts
        db.execute(f"CREATE OR REPLACE TABLE odd_rows AS SELECT DISTINCT row FROM {table} WHERE odd")
        before, left = left, db.value("SELECT count(*) FROM odd_rows")
        lines = "(FROM lines SEMI JOIN odd_rows USING (row) ORDER BY row)"
        if left:
            db.execute(f"DELETE FROM {table} WHERE row IN (FROM odd_rows)")
        # Those that are left may be alike in their own way.
        if left < SAMPLE_RECORDS or (parts[1:] and left > 0.9 * before):
            break
        sample = sample_of(db, lines)
    fields = (*tool.wanted.fields, "extra")
    queries = []
    for table in parts:
        present = db.columns(table)
        cells = ", ".join(
            f"{identifier(name) if name in present else 'NULL::VARCHAR'} AS c{index}"
            for index, name in enumerate(fields)
        )
        queries.append(
            f"SELECT rowid + {total + 1} AS entry, row, fault, {tool.whole_text} AS excused, {cells} FROM {table}"
        )
        total += db.value(f"SELECT coalesce(max(rowid) + 1, 0) FROM {table}")
    if left:
        load_entries(db, _entries(db, lines, tool, rows), len(fields))
        queries.append(f"SELECT rowid + {total + 1}, * FROM parsed")
    db.execute(f"CREATE OR REPLACE VIEW cells AS {' UNION ALL '.join(queries)}")
    return not left


def _unnest(db: Database, plan: Plan, lines: str, table: str) -> None:
    for query in plan.queries(lines):
        with suppress(duckdb.ConversionException):
            return db.execute(f"CREATE OR REPLACE TABLE {table} AS {query}")
    raise Irregular


def _entries(db: Database, lines: str, tool: Tool, rows: Rows) -> Iterator[Entry]:
    result = db.connection.execute(f"SELECT row, line FROM {lines}")
    while found := result.fetchmany(SAMPLE_RECORDS):
        for row, line in found:
            if line.strip():
                yield from entries_of(tool, rows, row, as_record(parse_line(line)))
