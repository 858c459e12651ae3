"""The spellings of one value in RDF."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Context

_XSD = "http://www.w3.org/2001/XMLSchema#"
_NUMBER = re.compile(r"[+-]?(\d{1,50}(\.\d{0,50})?|\.\d{1,50})([eE][+-]?\d{1,3})?")
_EXACT = Context(prec=100)
_UTC = re.compile(r"[+-]00:00$")
_FRACTION = re.compile(r"(?:(\.\d*[1-9])0*|\.0+)(?=$|[Z+-])")
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)T00:00:00Z?")


def _number(text: str) -> str:
    """1.50, +1.5 and 15e-1 as 1.5, and -0 as 0."""
    return format(_EXACT.plus(_EXACT.create_decimal(text)).normalize(_EXACT), "f") if _NUMBER.fullmatch(text) else text


def _moment(text: str) -> str:
    """The zone stays: to SHACL and to OWL 2, one instant in two zones is two values."""
    if text[10:19] == "T24:00:00":
        with suppress(ValueError, OverflowError):
            text = f"{date.fromisoformat(text[:10]) + timedelta(1)}T00{text[13:]}"
    return _FRACTION.sub(r"\1", _UTC.sub("Z", text))


def day_of(text: str) -> str | None:
    """Wikidata gives a day as its midnight."""
    return found[1] if (found := _MIDNIGHT.fullmatch(text)) else None


_INTEGERS = ("Integer", "Long", "Int", "Short", "Byte")
_NUMBERS = (
    *("decimal", "double", "float", *map(str.lower, _INTEGERS), *(f"unsigned{each}" for each in _INTEGERS[1:])),
    *(f"{sign}Integer" for sign in ("positive", "negative", "nonPositive", "nonNegative")),
)
# For each datatype, the function that gives a value's usual spelling.
USUAL: dict[str, Callable[[str], str]] = {
    **{_XSD + name: _number for name in _NUMBERS},
    **{_XSD + name: _moment for name in ("dateTime", "dateTimeStamp", "date", "time")},
}
BOOLEAN, TRUTHS = f"{_XSD}boolean", {"1": "true", "0": "false"}
