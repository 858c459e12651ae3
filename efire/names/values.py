"""Dates, numbers and quantities: in one slot, those that agree are one value, and the most precise is kept."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from efire.names.graph import BELIEVED, Graph, Ids, Merge

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(1\d{3}|20\d\d)"
# The shapes of a date. The parser would also read one into "3 in 1990".
_DATE = re.compile(
    rf"{_YEAR}(?:[-/](?:\d\d?|xx)(?:[-/](?:\d\d?|xx))?)?|\d\d?([-/.])\d\d?\2{_YEAR}"
    rf"|(?:the )?(?:{_DAY}[ -](?:of )?{_MONTH}|{_MONTH}(?: {_DAY})?) ?,?[ -]{_YEAR}",
    re.I,
)
# 1,5 and 1.500 mean different numbers in different countries, and 007 is a code.
_AMOUNT = re.compile(
    r"(?:aged? )?(?P<currency>[$€£¥])? ?(?P<digits>-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?)"
    r"(?: (?P<scale>thousand|million|billion|trillion))?[ -]?\(?(?P<unit>[^\W\d][^\d()]{0,30}|%|°[CF])?\)?"
)
_DIGIT = re.compile(r"\d")
_SCALES = {None: 0, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
# More values than these in one slot are a list, not spellings of one.
MOST_VALUES = 50


class Amount(NamedTuple):
    number: Decimal
    unit: str
    # The place of its last digit, which tells how precise it is.
    step: Decimal


Value = tuple[int, ...] | Amount


def year_of(text: str) -> int:
    """The year of a name that has the shape of a date, or 0."""
    found = text[-1:] in "0123456789xX" and _DATE.fullmatch(text)
    return int(found[1] or found[3] or found[4]) if found else 0


def date_of(text: str) -> tuple[int, ...] | None:
    """(year, month, day), as far as they are given. 03/04/2020 could be two days, and is neither."""
    from dateutil.parser import parse

    if not (year := year_of(text)):
        return None
    text = re.sub(r"^the |([-/]xx)+$", "", text, flags=re.I)
    # 2008-09 may be a season, but then it is not September either way.
    if text == str(year) or re.fullmatch(rf"{year}[-/]{(year + 1) % 100:02}", text):
        return (year,) if text == str(year) else None
    try:
        one, two = (parse(text, default=datetime(4, each, each)) for each in (1, 3))
        if not text.startswith(str(year)) and parse(text, default=datetime(4, 1, 1), dayfirst=True) != one:
            return None
    except ValueError:
        return None
    given = (one.year, one.month, one.day)[: 1 + (one.month == two.month) + (one.day == two.day)]
    return given if one.year == year and one.month == two.month else None


def value_of(text: str) -> Value | None:
    if year_of(text):
        return date_of(text)
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    number = Decimal(found["digits"].replace(",", "")).scaleb(_SCALES[found["scale"]])
    unit = re.sub(r"[ -]old$", "", (found["currency"] or "") + (found["unit"] or "").strip())
    # Without a unit, 1.10 may be a version.
    if not unit and not found["scale"] and re.search(r"\.\d*[1-9]0+$", found["digits"]):
        return None
    return Amount(number, unit, Decimal(1).scaleb(int(number.as_tuple().exponent)))


def agreement(rough: Value, exact: Value) -> str | None:
    """Why `rough` says nothing that `exact` does not, if so."""
    if not isinstance(rough, Amount) or not isinstance(exact, Amount):
        if isinstance(rough, Amount) or isinstance(exact, Amount) or exact[: len(rough)] != rough:
            return None
        return "the same date" if rough == exact else "a less precise date"
    if not rough.unit and rough.step <= 1:
        # A bare number is not rounded, and "45" is no "45 million workers".
        bare = rough.number == exact.number and (not exact.unit or _unit(exact.unit) is not None)
        return "the same number" if bare else None
    if rough.unit != exact.unit:
        if (converted := _converted(rough, exact.unit)) is None:
            return None
        number, step = converted
    else:
        number, step = rough.number, rough.step
    if abs(number - exact.number) <= abs(number) / 10**9:
        return "the same quantity"
    digits = abs(rough.number) / rough.step
    return (
        "a rounder quantity" if digits >= 10 and step > exact.step and abs(number - exact.number) < step / 2 else None
    )


@cache
def _units() -> Any:
    import pint

    return pint.UnitRegistry()


@cache
def _unit(text: str) -> Any:
    # Pint evaluates what it is given, and raises errors of many kinds on what is no unit.
    with suppress(Exception):
        return _units().parse_units(text) if re.fullmatch(r"[\w°%/ ]+", text) else None
    return None


def _converted(amount: Amount, unit: str) -> tuple[Decimal, Decimal] | None:
    ours, theirs = _unit(amount.unit), _unit(unit)
    if ours is None or theirs is None or not ours.is_compatible_with(theirs):
        return None
    low, high = (
        Decimal(_units().Quantity(float(number), ours).m_as(theirs))
        for number in (amount.number, amount.number + amount.step)
    )
    return low, high - low


def merge_values(graph: Graph, entity: Ids, relation: Ids) -> list[Merge]:
    """`entity` and `relation` say what each name has become. A reversed relation is -1, and is left out."""
    names = graph.entities
    numeric = np.array([bool(_DIGIT.search(text, 0, 12)) for text in names.text], bool) & ~names.opaque
    chosen = np.flatnonzero(numeric[entity[graph.object]] & (relation[graph.relation] >= 0))
    slot = entity[graph.subject[chosen]] * len(relation) + relation[graph.relation[chosen]]
    _, place, sizes = np.unique(slot, return_inverse=True, return_counts=True)
    crowded = (sizes[place] > 1) & (sizes[place] <= MOST_VALUES)
    slots: dict[int, dict[int, float]] = defaultdict(dict)
    in_kb = set()
    for key, edge in zip(slot[crowded].tolist(), chosen[crowded].tolist(), strict=True):
        value = int(entity[graph.object[edge]])
        slots[key][value] = max(slots[key].get(value, 0), graph.belief[edge])
        if graph.in_kb[edge]:
            in_kb.add((key, value))
    apart = set(map(frozenset, names.apart))
    parsed = cache(lambda name: value_of(names.text[name]))
    merges = []
    for key, beliefs in slots.items():
        subject, slot_relation = divmod(key, len(relation))
        kept: list[int] = []
        values = {name: read for name in beliefs if (read := parsed(name)) is not None}
        for name in sorted(
            values, key=lambda each: (_vagueness(values[each]), (key, each) not in in_kb, -names.mentions[each], each)
        ):
            fitting = [
                (other, reason)
                for other in kept
                if (reason := agreement(values[name], values[other]))
                and frozenset((name, other)) not in apart
                # A sure year is not given up for a doubtful day.
                and ("same" in reason or beliefs[other] >= min(BELIEVED, beliefs[name]))
            ]
            if len(fitting) == 1 and (key, name) not in in_kb:
                other, reason = fitting[0]
                sure = 0.99 if "same" in reason else 0.9
                merges.append(Merge(name, other, sure, reason, subject=subject, relation=slot_relation))
            elif not fitting or (key, name) in in_kb:
                kept.append(name)
    return merges


def _vagueness(value: Value) -> tuple[bool, float]:
    if isinstance(value, Amount):
        whole = value.number == value.number.to_integral_value()
        return not value.unit, -float(abs(value.number) / (max(value.step, Decimal(1)) if whole else value.step))
    return False, -len(value)
