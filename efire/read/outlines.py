"""The outline of JSON records: their keys and nesting, without their values."""

import re
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from efire.engine.database import identifier

# A dict of outlines, a list of one or none, a tuple of them, PLAIN, or None for a value that is always null.
Outline = Any
# The way to a value: keys, EACH item of a list, and places in a tuple, which count from 1.
Steps = tuple[str | int, ...]
PLAIN, EACH = "plain", 0

_LONGEST_TUPLE = 4
_NUMBER = r"-?\d[-+.\deE]*"
_PLAIN = rf'"(?:[^"\\]|\\.)*"|{_NUMBER}|true|false'


class Irregular(Exception):
    """The records must be read one by one."""


def outline_of(value: Any, listed: bool = True) -> Outline:
    """A short array is a tuple if it is an item of another, mixes text with numbers, or is called a pair."""
    if type(value) is dict:
        return {key: outline_of(each, key.endswith("pair")) for key, each in value.items()}
    if type(value) is not list:
        return None if value is None else PLAIN
    items, kinds = [outline_of(each) for each in value], set(map(type, value))
    if 1 < len(value) <= _LONGEST_TUPLE and str in kinds and (listed or len(kinds) > 1):
        return tuple(items)
    return [reduce(merged, items)] if items else []


def merged(one: Outline, other: Outline) -> Outline:
    """The outline that both fit."""
    if one is None or other is None or one == other:
        return other if one is None else one
    if type(one) is type(other) is dict:
        return {key: merged(one.get(key), other.get(key)) for key in one | other}
    if type(one) is type(other) is list:
        return [reduce(merged, one + other)]
    if type(one) is type(other) is tuple and len(one) == len(other):
        return tuple(map(merged, one, other))
    raise Irregular


def parts_of(outline: Outline, steps: Steps = ()) -> Iterator[tuple[Steps, Outline]]:
    """The whole, and each part within it."""
    yield steps, outline
    for step, part in children(outline):
        yield from parts_of(part, (*steps, step))


def children(outline: Outline) -> list[tuple[str | int, Outline]]:
    if type(outline) is dict:
        return list(outline.items())
    return list(enumerate(outline, EACH if type(outline) is list else 1)) if type(outline) in (list, tuple) else []


def without_part(outline: Outline, steps: Steps) -> Outline:
    """A tuple keeps its length."""
    step, parts = steps[0], dict(children(outline))
    if steps[1:] or type(outline) is tuple:
        parts[step] = without_part(parts[step], steps[1:]) if steps[1:] else None
    else:
        del parts[step]
    return parts if type(outline) is dict else type(outline)(parts.values())


def values_at(steps: Steps, values: list[Any]) -> list[Any]:
    """What lies there in each of some records, with None where its holder lacks it."""
    for step in steps:
        holders: list[Any] = [each for each in values if type(each) is (dict if type(step) is str else list)]
        if isinstance(step, str):
            values = [each.get(step) for each in holders]
        else:
            values = [item for each in holders for item in (each if step == EACH else each[step - 1 : step])]
    return values


def type_of(outline: Outline, kinds: Mapping[Steps, str], steps: Steps = ()) -> str:
    """DuckDB's type. A plain value is text unless `kinds` has it, since 007 is no number and a name no date."""
    if type(outline) is dict:
        keys = (f"{identifier(key)} {type_of(each, kinds, (*steps, key))}" for key, each in outline.items())
        return f"STRUCT({', '.join(keys)})" if outline else "MAP(VARCHAR, VARCHAR)"
    if type(outline) is list and outline:
        return f"{type_of(outline[0], kinds, (*steps, EACH))}[]"
    return "VARCHAR[]" if type(outline) in (list, tuple) else kinds.get(steps, "VARCHAR")


def pattern_of(outline: Outline, kinds: Mapping[Steps, str], steps: Steps = ()) -> str:
    """A regular expression for the JSON that has no other keys or nesting."""
    parts = {step: pattern_of(part, kinds, (*steps, step)) for step, part in children(outline)}
    if type(outline) is dict:
        # A key may be written with escapes or without, and one that is missed only costs time.
        pairs = "|".join(rf'"{re.sub(r"[^0-9A-Za-z_ ]", _escaped, str(key))}"\s*:\s*{parts[key]}' for key in parts)
        pattern = rf"\{{\s*(?:(?:{pairs})[\s,]*)*\}}"
    elif type(outline) is list:
        pattern = rf"\[\s*(?:{parts.get(EACH, '')}[\s,]*)*\]"
    elif type(outline) is tuple:
        pattern = r"\[\s*" + r"\s*,\s*".join(parts.values()) + r"\s*\]"
    else:
        pattern = _NUMBER if kinds.get(steps) == "DOUBLE" else _PLAIN
    return f"(?:null|{pattern})"


def _escaped(found: re.Match[str]) -> str:
    return rf"(?:\x{{{ord(found[0]):x}}}|\\u{ord(found[0]):04x})"
