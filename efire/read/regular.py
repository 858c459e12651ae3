"""Have DuckDB unnest records that all have one shape, several times as fast as Python.

The tool's own reader says how. It is given one record of that shape, in which each value is the path to itself.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import duckdb
from pydantic_core import from_json

from efire.engine.database import Database, identifier, literal
from efire.engine.source import Source
from efire.read.grid import show_rows
from efire.read.json_files import as_record, duckdb_arguments
from efire.read.lists import LIST_KEYS, NO_TRIPLE, NOT_A_TRIPLE, unwrapped
from efire.read.nodes import NODE_KEYS
from efire.read.shapes import BAGS, Found, Record, Rows, Tokens, entity, layout_of
from efire.read.tools import Tool, without
from efire.settings.fields import TRIPLE

# The step from a list to each of its items. A later number is a place in a triple that is an array.
EACH = 0
_GUESSING = "sample_size = 2048, map_inference_threshold = -1, field_appearance_threshold = 0"
_HARMLESS = {("row", "BIGINT"), ("score", "DOUBLE"), ("document", "BIGINT")}


class Irregular(Exception):
    """The records must be read one by one."""


class Path(NamedTuple):
    steps: tuple[str | int, ...]
    # DuckDB's type for the values. It is JSON where they differ.
    kind: str
    # Whether it leads to a list of tokens.
    joined: bool = False


def open_regular(db: Database, source: Source, tool: Tool, expected: Rows) -> Rows:
    """Make `cells`. `expected` has read the first records, and must have found their fields in the same keys."""
    file = duckdb_arguments(source)
    # Finding the shape of all the records costs more than reading them.
    with suppress(Irregular, duckdb.InvalidInputException, duckdb.BinderException):
        return _unnest(db, file, tool, expected, sampled=True)
    return _unnest(db, file, tool, expected, sampled=False)


def _unnest(db: Database, file: str, tool: Tool, expected: Rows, sampled: bool) -> Rows:
    """If the shape is only `sampled`, DuckDB refuses any record that has another."""
    if sampled:
        shape = _shape_of(db.connection.sql(f"FROM read_json({file}, records = false, {_GUESSING})").types[0])
    else:
        shape = _whole_shape(db, file)
    rows = Rows(tool.wanted, tool.whole_text)
    values, extra = _paths(as_record(_traced(shape, (), tool.whole_text)), tool, rows)
    _require_agreement(rows, expected)

    steps = values["subject"].steps
    listed = steps[: steps.index(EACH)] if tool.whole_text else None
    leaves = {path.steps: "VARCHAR[]" if path.joined else "VARCHAR" for path in values.values()}
    kind = _type_of({path.steps: "JSON" for path in extra.values()} | leaves)
    types = _GUESSING if sampled else f"columns = {{record: {literal(kind)}}}"
    records = f"read_json({file}, records = false, {types}) WITH ORDINALITY t(record, row)"
    fault = "NULL::VARCHAR"
    if listed is not None:
        triples = _sql(listed)
        records = f"(SELECT *, unnest(if(len({triples}) > 0, {triples}, [NULL])) AS item FROM {records})"
        uneven = "len(item) <> 3" if isinstance(steps[-1], int) else "false"
        fault = f"CASE WHEN item IS NULL THEN {literal(NO_TRIPLE)} WHEN {uneven} THEN {literal(NOT_A_TRIPLE)} END"
    columns = {
        name: f"array_to_string({_sql(path.steps)}, ' ')" if path.joined else _sql(path.steps)
        for name, path in values.items()
    }
    if extra:
        pairs = ", ".join(f"{literal(key)}, {_sql(path.steps)}" for key, path in extra.items())
        columns["extra"] = f"json_object({pairs})::VARCHAR"
    selected = "".join(f", {sql} AS {identifier(name)}" for name, sql in columns.items())
    query = f"SELECT row, {fault} AS fault {selected} FROM {records}"
    # Any other guess could change a value: 007 is no number, and 0.6 no integer.
    if sampled and any(kind != "VARCHAR" and (name, kind) not in _HARMLESS for name, kind in db.columns(query).items()):
        raise Irregular
    db.execute(f"CREATE OR REPLACE TABLE parsed AS {query}")

    # A value of mixed kinds may be an object in some records, or a score at the end of an array.
    unsure = [name for name, path in values.items() if path.kind == "JSON" or (sampled and name in TRIPLE)]
    mixed = [f"ascii({identifier(name)}) IN (ascii('{{'), ascii('['))" for name in unsure]
    if mixed and db.rows(f"FROM parsed WHERE {' OR '.join(mixed)} OR fault = ? LIMIT 1", NOT_A_TRIPLE):
        raise Irregular
    cells = (identifier(name) if name in columns else "NULL::VARCHAR" for name in (*tool.wanted.fields, "extra"))
    show_rows(db, "parsed", "row", cells, entry="rowid + 1", fault="fault", excused=tool.whole_text)
    return rows


def _shape_of(kind: Any) -> Any:
    """As `json_structure` gives it. What DuckDB takes as any JSON could hide keys."""
    if kind.id == "struct":
        return {key: _shape_of(each) for key, each in kind.children}
    if kind.id == "list":
        return [_shape_of(kind.children[0][1])]
    if str(kind) == "JSON" or kind.id == "map":
        raise Irregular
    return str(kind)


def _whole_shape(db: Database, file: str) -> Any:
    try:
        return from_json(db.value(f"SELECT json_group_structure(json) FROM read_json_objects({file})"))
    except ValueError:  # nested too deeply
        raise Irregular from None


def _traced(shape: Any, steps: tuple[str | int, ...], listing: bool) -> Any:
    match shape:
        case dict():
            return {key: _traced(each, (*steps, key), listing) for key, each in shape.items()}
        case [[str(kind)]] if listing:
            return [[Path((*steps, EACH, place), kind) for place in (1, 2, 3)]]
        case [str(kind)]:
            return [Path(steps, kind, joined=True)]
        case [each]:
            return [_traced(each, (*steps, EACH), listing)]
    # DuckDB finds no shape in an object that is always empty.
    return {} if steps and steps[-1] in BAGS else Path(steps, shape)


def _paths(record: Any, tool: Tool, rows: Rows) -> tuple[dict[str, Path], dict[str, Path]]:
    """Of the fields, and of the keys to keep beside them."""
    if not isinstance(record, dict) or (tool.whole_text and _needs_looking(unwrapped(record))):
        raise Irregular
    try:
        [found] = tool.triples(without(unwrapped(record), *NODE_KEYS) if tool.whole_text else record)
    except (ValueError, LookupError):
        raise Irregular from None
    values, extra = rows.values(found) if isinstance(found, Found) else ({}, {})
    for name, value in values.items():
        if isinstance(value, Tokens) or (name == "sentence" and type(value) is list):
            values[name] = value[0]
    if "subject" not in values or not all(isinstance(each, Path) for each in values.values()):
        raise Irregular
    if tool.whole_text and EACH not in values["subject"].steps:
        raise Irregular
    return values, extra


def _needs_looking(record: Record) -> bool:
    """Which list holds the triples, and which node an end means, differ from one record to the next."""
    listed = [record[key] for key in LIST_KEYS if key in record]
    nodes = [record[key] for key in NODE_KEYS if key in record]
    return len(listed) > 1 or not all(_tells_nothing(each, listed) for each in nodes)


def _tells_nothing(nodes: Any, listed: list[Any]) -> bool:
    """A list of names does not, nor do LangChain's nodes, which its edges repeat."""
    match nodes, listed:
        case [Path()], [[[Path(kind=kind), *_] | {"head": Path(kind=kind)} | {"subject": Path(kind=kind)}]]:
            return kind == "VARCHAR"
        case [Path(kind="NULL")], _:
            return True
        case [dict(node)], [[{"source": dict(end), "target": dict()}]]:
            return entity(node).keys() <= entity(end).keys()
    return False


def _require_agreement(rows: Rows, expected: Rows) -> None:
    [layout] = rows.layouts.values()
    agree = all(
        each.inner.items() <= layout.inner.items() and each.outer.items() <= layout.outer.items()
        for each in expected.layouts.values()
    )
    # A later record may hold a field under another key.
    new = tuple(key for key in layout.unused if key not in expected.unused())
    if not agree or layout_of(rows.wanted, new, None).inner:
        raise Irregular


def _sql(steps: Iterable[str | int]) -> str:
    sql = "record"
    for step in steps:
        sql = "item" if step == EACH else f"{sql}[{step if isinstance(step, int) else literal(step)}]"
    return sql


def _type_of(leaves: dict[tuple[str | int, ...], str]) -> str:
    """The least type that has these leaves."""
    if () in leaves:
        return leaves[()]
    below: dict[str | int, dict[tuple[str | int, ...], str]] = {}
    for steps, kind in leaves.items():
        below.setdefault(steps[0] if isinstance(steps[0], str) else EACH, {})[steps[1:]] = kind
    if EACH in below:
        return f"{_type_of(below[EACH])}[]"
    return f"STRUCT({', '.join(f'{identifier(str(key))} {_type_of(each)}' for key, each in below.items())})"
