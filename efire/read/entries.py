"""Read one record of a tool in Python."""

from typing import Any

from pydantic_core import to_json

from efire.errors import InputError
from efire.read.grid import Entry
from efire.read.lists import NO_TRIPLE
from efire.read.shapes import Rows, cell
from efire.read.tools import FAULTS, Tool

_PLAIN = (str, int, float, type(None))


def entries_of(tool: Tool, rows: Rows, number: int, record: Any) -> list[Entry]:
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
                elif is_missing(name, value):
                    values[name] = None
            kept = to_json(extra, fallback=str).decode() if extra else None
            entries.append((number, None, tool.whole_text, *map(values.get, fields), kept))
    except FAULTS as error:
        return [(number, explain_fault(tool.name, error), False, *blank)]
    return entries or [(number, NO_TRIPLE, True, *blank)]


def is_missing(field: str | None, value: Any) -> bool:
    """Python writes a DataFrame's gap as NaN. A score that is NaN is a fault."""
    return value != value and field != "score"


def explain_fault(tool: str, error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"it lacks {error}. Add it (read as {tool})."
    if type(error) in (ValueError, InputError, LookupError) and str(error).endswith("."):
        return str(error).lstrip(": ")
    return f"it is not in the shape of {tool} ({error}). Correct it."
