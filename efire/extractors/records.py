"""A training corpus of JSON Lines, in a form that one extractor asks for."""

from collections.abc import Iterator
from pathlib import Path

from efire.errors import InputError
from efire.text.corpus import Record, parse, read_lines


def read_records(path: Path, record: type[Record], form: str) -> Iterator[Record]:
    """`form` tells the user what a line must hold."""
    for number, line in read_lines(path):
        try:
            yield parse(record, line)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}. {form}") from None
