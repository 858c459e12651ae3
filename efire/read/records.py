"""JSON and JSON Lines: a flat table, or the records of a tool."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import duckdb
from pydantic_core import from_json, to_json

from efire.engine.database import Database, literal
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.columns import Wanted
from efire.read.grid import MAX_COLUMNS, Entry, Grid, Parsed, show_rows
from efire.read.json_files import duckdb_arguments, first_record, longest_line, records
from efire.read.lines import has_blank_line
from efire.read.lists import LIST_KEYS, NO_TRIPLE
from efire.read.regular import Irregular, open_regular
from efire.read.shapes import Record, Rows, cell, for_records
from efire.read.tools import TOOLS, DocREDResult, Lists, Tool

Read = Callable[[], Iterable[tuple[int, Any]]]

_SAMPLE = 100
# Below this size, Python is as fast as DuckDB.
REGULAR_BYTES = 100_000
_PLAIN = (str, int, float, type(None))
# What a reader raises on a record that is not in its shape.
FAULTS = (ValueError, InputError, LookupError, TypeError, AttributeError)
# What DuckDB refuses is read again by Python, which finds the record at fault.
_REFUSALS = (duckdb.InvalidInputException, duckdb.BinderException, duckdb.ParserException, Irregular)


def open_json(db: Database, source: Source, wanted: Wanted) -> Grid:
    if not has_blank_line(source, longest_line(source)):
        first = first_record(source)
        with suppress(*_REFUSALS):
            kind = _tool_for(first, wanted, source) if isinstance(first, dict) else Lists
            if kind is None:
                return _open_flat(db, source)
            if kind.blind and source.file.stat().st_size > REGULAR_BYTES:
                return _open_regular(db, source, wanted)
    return parse_json(db, source, wanted).load(db)


def parse_json(db: Database, source: Source, wanted: Wanted) -> Parsed:
    return parse_records(db, source, wanted, lambda: records(source))


def open_nested(db: Database, source: Source, wanted: Wanted, query: str) -> Grid | None:
    """Read a tool's records from the (row, record) of Parquet or a DataFrame, if that is what it holds."""
    if any(_tool_for(record, wanted, source) for _, record in db.rows(f"{query} LIMIT {_SAMPLE}")):
        rows = db.rows(query)
        return parse_records(db, source, wanted, lambda: rows).load(db)
    return None


def open_graphml(db: Database, source: Source, wanted: Wanted) -> Grid:
    from efire.read.graphml import read_graphml

    graph = read_graphml(source)
    parsed = parse_records(db, source, wanted, lambda: [(1, graph)])
    # A row is an edge.
    numbered = ((number, *entry[1:]) for number, entry in enumerate(parsed.entries, 1))
    return replace(replace(parsed, entries=numbered).load(db), format="GraphML")


def parse_records(db: Database, source: Source, wanted: Wanted, read: Read) -> Parsed:
    """Read records as the tool's that wrote the first one with something in it."""
    tool, first = _tool(db, source, wanted, read)
    if tool is None:
        return _parse_objects(source, read)
    rows = Rows(tool.wanted, tool.whole_text)
    entries = chain.from_iterable(_entries(tool, rows, *each) for each in read())
    return Parsed(entries, len(tool.wanted.fields) + 1, lambda: _grid(tool, rows, first))


def _open_regular(db: Database, source: Source, wanted: Wanted) -> Grid:
    sample = list(islice(records(source), _SAMPLE))
    tool, first = _tool(db, source, wanted, lambda: sample)
    if tool is None or not tool.blind:
        raise Irregular
    expected = Rows(tool.wanted, tool.whole_text)
    for each in sample:
        list(_entries(tool, expected, *each))
    return replace(_grid(tool, open_regular(db, source, tool, expected), first), regular=True)


def _tool(db: Database, source: Source, wanted: Wanted, read: Read) -> tuple[Tool | None, Record]:
    def objects() -> Iterator[Record]:
        return (record for _, record in read() if isinstance(record, dict))

    first: Record = next((record for record in objects() if not _is_empty(record, wanted)), {"triples": []})
    if (kind := _tool_for(first, wanted, source)) is None:
        return None, first
    return kind(for_records(wanted), objects, _documents(db, source) if kind is DocREDResult else {}), first


def _is_empty(record: Record, wanted: Wanted) -> bool:
    listed = [record[key] for key in LIST_KEYS if key in record]
    return bool(listed) and not any(listed) and Lists.matches(record, for_records(wanted))


def _tool_for(record: Record, wanted: Wanted, source: Source) -> type[Tool] | None:
    if "subject" not in wanted.required:
        return None
    try:
        return next((tool for tool in TOOLS if tool.matches(record, for_records(wanted))), None)
    except (LookupError, InputError) as error:
        raise InputError(f"{source.name}: {str(error).lstrip(': ')}") from None


def _entries(tool: Tool, rows: Rows, number: int, record: Any) -> list[Entry]:
    fields, entries = tool.wanted.fields, list[Entry]()
    blank = [None] * (len(fields) + 1)
    try:
        if not isinstance(record, dict):
            raise (
                record
                if isinstance(record, ValueError)
                else ValueError(f"{record!r:.80} is not an object. Correct it.")
            )
        for found in tool.triples(record):
            if isinstance(found, str):
                entries.append((number, found, True, *blank))
                continue
            values, extra = rows.values(found)
            for name, value in values.items():
                if type(value) not in _PLAIN:
                    values[name] = cell(name, value)
            kept = to_json(extra, fallback=str).decode() if extra else None
            entries.append((number, None, tool.whole_text, *map(values.get, fields), kept))
    except FAULTS as error:
        return [(number, explain_fault(tool.name, error), False, *blank)]
    return entries or [(number, NO_TRIPLE, True, *blank)]


def explain_fault(tool: str, error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"it lacks {error}. Add it (read as {tool})."
    if type(error) in (ValueError, InputError, LookupError) and str(error).endswith("."):
        return str(error).lstrip(": ")
    return f"it is not in the shape of {tool} ({error}). Correct it."


def _grid(tool: Tool, rows: Rows, first: Record) -> Grid:
    keys = rows.keys() if rows.layouts else {name: name for name in tool.wanted.required}
    if any(layout.extra for layout in rows.layouts.values()):
        keys["extra"] = "extra"
    fields = (*tool.wanted.fields, "extra")
    return Grid(
        tool.name,
        tuple(keys.get(name, "") for name in fields),
        whole_texts=tool.whole_text,
        fields=fields,
        unused=rows.unused(),
        graph=any(layout.is_edge for layout in rows.layouts.values()),
        directed=first["directed"] if isinstance(first.get("directed"), bool) else None,
    )


def _documents(db: Database, source: Source) -> dict[str, list[Record]]:
    if not db.stored.get("document_entities"):
        raise InputError(
            f"{source.name} holds DocRED results, whose h_idx and t_idx point into a second file. "
            "Name that file, the one with each document's vertexSet, with --documents."
        )
    return {title: from_json(listed) for title, listed in db.rows("SELECT document, entities FROM document_entities")}


def _open_flat(db: Database, source: Source) -> Grid:
    """Every value is read as text, since DuckDB would take a name for a date."""
    file_of = duckdb_arguments(source)
    header = _header(source, db.rows(f"SELECT DISTINCT unnest(json_keys(json)) FROM read_json_objects({file_of})"))
    columns = ", ".join(f"{literal(key)}: 'VARCHAR'" for key in header)
    names = ", ".join(f"c{index}" for index in range(len(header)))
    reader = f"read_json({file_of}, records = true, columns = {{{columns}}})"
    db.execute(f"CREATE OR REPLACE TABLE parsed AS FROM {reader} t({names})")
    show_rows(db, "parsed", "rowid + 1", names.split(", "))
    return Grid("JSON", header)


def _parse_objects(source: Source, read: Read) -> Parsed:
    """The slow way to read a flat table."""
    header = _header(source, (record for _, record in read() if isinstance(record, dict)))

    def entry(number: int, record: Any) -> Entry:
        if isinstance(record, dict):
            return number, None, False, *(_text(record.get(key)) for key in header)
        fault = record if isinstance(record, ValueError) else f"{record!r:.80} is not an object. Correct it."
        return number, fault, False, *[None] * len(header)

    return Parsed((entry(*each) for each in read()), len(header), lambda: Grid("JSON", header))


def _text(value: Any) -> Any:
    return to_json(value, fallback=str).decode() if isinstance(value, dict | list | bool) else value


def _header(source: Source, keys: Iterable[Iterable[Any]]) -> tuple[str, ...]:
    header = tuple(sorted(set(map(str, chain.from_iterable(keys)))))
    if not 0 < len(header) < MAX_COLUMNS:
        raise InputError(
            f"{source.name}: its records have {len(header):,} keys, and a table has 1 to {MAX_COLUMNS:,} columns. "
            "Write a record for each triple."
        )
    return header
