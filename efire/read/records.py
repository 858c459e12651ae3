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
from efire.read.entries import entries_of, is_missing
from efire.read.grid import MAX_COLUMNS, Entry, Grid, Parsed, show_rows
from efire.read.json_files import as_record, first_record, records, refuse_endless_line, show_lines
from efire.read.lists import LIST_KEYS
from efire.read.outlines import Irregular, type_of
from efire.read.regular import SAMPLE_RECORDS, open_regular, sample_of
from efire.read.shapes import Record, Rows, for_records, has_ends
from efire.read.tools import TOOLS, DocREDResult, Lists, Tool

Read = Callable[[], Iterable[tuple[int, Any]]]

_SAMPLE, _FEWEST = 100, 4
# Below this size, Python is as fast as DuckDB.
REGULAR_BYTES = 100_000
# What DuckDB refuses is read again by Python, which finds the record at fault.
_REFUSALS = (duckdb.InvalidInputException, duckdb.BinderException, duckdb.ParserException, Irregular)


def open_json(db: Database, source: Source, wanted: Wanted) -> Grid:
    refuse_endless_line(source)
    first = first_record(source)
    with suppress(*_REFUSALS):
        kind = _tool_for(first, wanted, source) if isinstance(first, dict) else Lists
        suits_duckdb = kind is None or (kind.traceable and source.file.stat().st_size > REGULAR_BYTES)
        if suits_duckdb and show_lines(db, source):
            return _open_lines(db, source, wanted)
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
        return _parse_objects(source, wanted, read)
    rows = Rows(tool.wanted, tool.whole_text)
    entries = chain.from_iterable(entries_of(tool, rows, *each) for each in read())
    return Parsed(entries, len(tool.wanted.fields) + 1, lambda: _grid(tool, rows, first))


def _open_lines(db: Database, source: Source, wanted: Wanted) -> Grid:
    sample = sample_of(db)
    tool, first = _tool(db, source, wanted, lambda: [(row, as_record(record)) for row, record in sample])
    if tool is None:
        return _open_flat(db, source, wanted, first)
    if not tool.traceable or len(sample) < _FEWEST:
        raise Irregular
    rows = Rows(tool.wanted, tool.whole_text)
    regular = open_regular(db, tool, sample, rows)
    return replace(_grid(tool, rows, first), regular=regular)


def _tool(db: Database, source: Source, wanted: Wanted, read: Read) -> tuple[Tool | None, Record]:
    def objects() -> Iterator[Record]:
        return (record for _, record in read() if isinstance(record, dict))

    def filled() -> Iterator[Record]:
        return islice((record for record in objects() if not _is_empty(record, wanted)), SAMPLE_RECORDS)

    # A file may well begin with a call that failed, or a text in which nothing was found.
    known = (record for record in filled() if _is_known(record, wanted, source))
    first: Record = next(chain(known, filled()), {"triples": []})
    if (kind := _tool_for(first, wanted, source)) is None:
        return None, first
    documents = _documents(db, source) if kind is DocREDResult else {}
    try:
        return kind(for_records(wanted), objects, documents), first
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None


def _is_known(record: Record, wanted: Wanted, source: Source) -> bool:
    if "subject" not in wanted.required or _tool_for(record, wanted, source):
        return True
    return has_ends(record, for_records(wanted))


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


def _open_flat(db: Database, source: Source, wanted: Wanted, first: Record) -> Grid:
    """Every value is read as text, since DuckDB would take a name for a date."""
    header = _header(source, [first])
    try:
        _load_flat(db, header, f"line::JSON::{type_of(dict.fromkeys(header), {})}")
    except duckdb.ConversionException:
        if db.rows("FROM lines WHERE NOT starts_with(ltrim(line), '{') LIMIT 1"):
            raise Irregular from None
        header = _header(source, db.rows("SELECT DISTINCT unnest(json_keys(line)) FROM lines"))
        _load_flat(db, header, f"from_json(line, to_json({literal(type_of(dict.fromkeys(header), {}))}))")
    # Only Python can tell a missing value from a name that is spelt NaN.
    fields = [f"c{index}" for name, index in wanted.locate(header, source.name).items() if name != "score"]
    if fields and db.rows(f"FROM parsed WHERE 'NaN' IN ({', '.join(fields)}) LIMIT 1"):
        raise Irregular
    return Grid("JSON", header)


def _load_flat(db: Database, header: tuple[str, ...], record: str) -> None:
    names = [f"c{index}" for index in range(len(header))]
    db.execute(
        f"CREATE OR REPLACE TABLE parsed AS FROM (SELECT row, unnest({record}) FROM lines) t(row, {', '.join(names)})"
    )
    show_rows(db, "parsed", "row", names)


def _parse_objects(source: Source, wanted: Wanted, read: Read) -> Parsed:
    """The slow way to read a flat table."""
    header = _header(source, (record for _, record in read() if isinstance(record, dict)))
    fields = {header[index]: name for name, index in wanted.locate(header, source.name).items()}

    def entry(number: int, record: Any) -> Entry:
        if isinstance(record, dict):
            return number, None, False, *(_text(fields.get(key), record.get(key)) for key in header)
        fault = record if isinstance(record, ValueError) else f"{record!r:.80} is not an object. Correct it."
        return number, fault, False, *[None] * len(header)

    return Parsed((entry(*each) for each in read()), len(header), lambda: Grid("JSON", header))


def _text(field: str | None, value: Any) -> Any:
    if is_missing(field, value):
        return None
    return to_json(value, fallback=str).decode() if isinstance(value, dict | list | bool) else value


def _header(source: Source, keys: Iterable[Iterable[Any]]) -> tuple[str, ...]:
    header = tuple(sorted(set(map(str, chain.from_iterable(keys)))))
    if not 0 < len(header) < MAX_COLUMNS:
        raise InputError(
            f"{source.name}: its records have {len(header):,} keys, and a table has 1 to {MAX_COLUMNS:,} columns. "
            "Write a record for each triple."
        )
    return header
