"""JSON and JSON Lines: a flat table, or the records of a tool."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import duckdb
from pydantic import ValidationError
from pydantic_core import from_json, to_json

from efire.engine.database import Database, exact_path, literal
from efire.engine.source import Source, python_literal
from efire.errors import InputError
from efire.read.columns import Wanted
from efire.read.delimited import has_blank_line
from efire.read.grid import MAX_COLUMNS, Entry, Grid, load_entries, show_rows
from efire.read.shapes import Entity, Record, Row
from efire.read.tools import TOOLS, DocREDResult, Triples

Numbered = Iterable[tuple[int, Any]]

MAX_LINE_CHARACTERS = 1_000_000_000
NO_TRIPLE = "the record holds no triple."
_PEEK_CHARACTERS = 1 << 16


def open_json(db: Database, source: Source, wanted: Wanted) -> Grid:
    if _is_flat(_start(source)) and not has_blank_line(source):
        # What DuckDB refuses is read again below, which finds the record at fault.
        with suppress(duckdb.InvalidInputException, duckdb.BinderException, duckdb.ParserException):
            return _open_flat(db, source)
    return open_records(db, source, wanted, lambda: records(source))


def open_nested(db: Database, source: Source, wanted: Wanted, query: str) -> Grid | None:
    """Read a tool's records from the (row, record) of Parquet or a DataFrame, if that is what it holds."""
    if any(_tool(record) for _, record in db.rows(f"{query} LIMIT 100")):
        rows = db.rows(query)
        return open_records(db, source, wanted, lambda: rows)
    return None


def open_records(db: Database, source: Source, wanted: Wanted, read: Callable[[], Numbered]) -> Grid:
    """Read records as the tool's that wrote the first one with something in it."""
    telling = (record for _, record in read() if isinstance(record, dict) and [] not in map(record.get, Triples.keys))
    first = next(telling, None)
    tool = Triples if first is None else _tool(first)
    if tool is None:
        return _open_objects(db, source, read)
    documents = _documents(db, source) if tool is DocREDResult else {}
    load_entries(db, chain.from_iterable(_entries(tool, *each, documents) for each in read()), len(Row._fields))
    filled = db.rows(r"SELECT count(COLUMNS('^c\d+$')) FROM cells")[0]
    header = [name if count or name in wanted.required else "" for name, count in zip(Row._fields, filled, strict=True)]
    return Grid(tool.tool, header, whole_texts=tool.whole_text)


def records(source: Source) -> Iterator[tuple[int, Any]]:
    """Each line or item with its number. A line that cannot be parsed comes as its error."""
    if _is_one_value(source):
        try:
            value = from_json("".join(source.lines(MAX_LINE_CHARACTERS)))
        except ValueError as error:
            raise InputError(f"{source.name} is not valid JSON: {error}. Correct it there.") from None
        values: Numbered = enumerate(value if isinstance(value, list) else [value], 1)
    else:
        lines = enumerate(source.lines(MAX_LINE_CHARACTERS), 1)
        values = ((number, _parse_line(line)) for number, line in lines if line.strip())
    return ((number, _as_record(value)) for number, value in values)


def _is_one_value(source: Source) -> bool:
    """Tools write lines into .json files and arrays into .jsonl files, so the content decides."""
    lines = filter(str.strip, source.lines(MAX_LINE_CHARACTERS))
    first, second = next(lines, None), next(lines, None)
    if first is None:
        raise InputError(f"{source.name} is empty. Save it again, or leave it out.")
    if second is None:
        return first.lstrip().startswith("[") and (source.suffix == ".json" or len(first) > _PEEK_CHARACTERS)
    spread = first.lstrip().startswith("[") or second[0].isspace() or source.suffix == ".json"
    return spread and isinstance(_parse_line(first), ValueError)


def _parse_line(line: str) -> Any:
    try:
        return from_json(line)
    except ValueError as error:
        if len(line) < _PEEK_CHARACTERS and "'" in line:
            with suppress(ValueError):
                return python_literal(line)
        return ValueError(
            f"it is not valid JSON ({str(error).replace('line 1 ', '')}): {line.strip():.80}. Correct it."
        )


def _as_record(value: Any) -> Any:
    """A bare array is one triple, or the triples of one text."""
    if not isinstance(value, list | tuple):
        return value
    return {"triples": [value] if value and not isinstance(value[0], dict | list | tuple) else list(value)}


def _tool(record: dict[str, Any]) -> type[Record] | None:
    return next((tool for tool in TOOLS if tool.matches(record)), None)


def _entries(tool: type[Record], number: int, value: Any, documents: dict[str, list[Entity]]) -> list[Entry]:
    try:
        if isinstance(value, ValueError):
            raise value
        record = tool.model_validate(value)
        rows = list(record.rows_in(documents) if isinstance(record, DocREDResult) else record.rows())
    except ValueError as error:
        return [(number, explain_fault(tool.tool, error), False, *Row())]
    if not rows:
        return [(number, NO_TRIPLE, True, *Row())]
    if tool is Triples:
        return [(number, _gap_in(row), True, *row) for row in rows]
    return [(number, None, False, *row) for row in rows]


def explain_fault(tool: str, error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    fault = error.errors()[0]
    value = "" if fault["type"] == "missing" else f" = {fault['input']!r:.80}"
    return f"{'.'.join(map(str, fault['loc'])) or 'the record'}{value}: {fault['msg']}. Correct it (read as {tool})."


def _gap_in(row: Row) -> str | None:
    whole = row.subject and row.relation and row.object and row.subject.strip() and row.object.strip()
    return None if whole else "the triple is not a subject, a relation and an object."


def _documents(db: Database, source: Source) -> dict[str, list[Entity]]:
    if not db.stored.get("document_entities"):
        raise InputError(
            f"{source.name} holds DocRED results, whose h_idx and t_idx point into a second file. "
            "Name that file, the one with each document's vertexSet, with --documents."
        )
    listed = db.rows("SELECT document, entities FROM document_entities")
    return {title: [Entity.model_validate(each) for each in from_json(entities)] for title, entities in listed}


def _start(source: Source) -> Any:
    """The first record, or as much of it as the start of the file holds."""
    with source.text() as file, suppress(ValueError):
        value = from_json(file.read(_PEEK_CHARACTERS), allow_partial=True)
        return value[0] if value and isinstance(value, list) and source.suffix == ".json" else value
    return None


def _is_flat(record: Any) -> bool:
    return (
        isinstance(record, dict) and not _tool(record) and not any(isinstance(v, dict | list) for v in record.values())
    )


def _open_flat(db: Database, source: Source) -> Grid:
    """Every value is read as text, since DuckDB would take a name for a date."""
    with source.text() as file:
        layout = "array" if file.read(_PEEK_CHARACTERS).lstrip().startswith("[") else "newline_delimited"
    file_of = f"{exact_path(source.file)}, format = '{layout}', {source.codec}, hive_partitioning = false"
    header = _header(source, db.rows(f"SELECT DISTINCT unnest(json_keys(json)) FROM read_json_objects({file_of})"))
    columns = ", ".join(f"{literal(key)}: 'VARCHAR'" for key in header)
    names = ", ".join(f"c{index}" for index in range(len(header)))
    reader = f"read_json({file_of}, records = true, columns = {{{columns}}})"
    db.execute(f"CREATE OR REPLACE TABLE parsed AS FROM {reader} t({names})")
    show_rows(db, "parsed", "rowid + 1", names.split(", "))
    return Grid("JSON", header)


def _open_objects(db: Database, source: Source, read: Callable[[], Numbered]) -> Grid:
    """The slow way to read a flat table."""
    header = _header(source, (record for _, record in read() if isinstance(record, dict)))

    def entry(number: int, record: Any) -> Entry:
        if isinstance(record, dict):
            return number, None, False, *(_text(record.get(key)) for key in header)
        fault = record if isinstance(record, ValueError) else f"{record!r:.80} is not an object. Correct it."
        return number, fault, False, *[None] * len(header)

    load_entries(db, (entry(*each) for each in read()), len(header))
    return Grid("JSON", header)


def _text(value: Any) -> Any:
    return to_json(value, fallback=str).decode() if isinstance(value, dict | list | bool) else value


def _header(source: Source, keys: Iterable[Iterable[Any]]) -> list[str]:
    header = sorted(set(map(str, chain.from_iterable(keys))))
    if not 0 < len(header) < MAX_COLUMNS:
        raise InputError(
            f"{source.name}: its records have {len(header):,} keys, and a table has 1 to {MAX_COLUMNS:,} columns. "
            "Write a record for each triple."
        )
    return header
