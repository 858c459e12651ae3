"""JSON and JSON Lines, as Python and DuckDB parse them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from efire.engine.database import Database, exact_path
from efire.engine.source import Source, python_literal
from efire.errors import InputError
from efire.read.lines import BLOCK_BYTES, has_long_line

# A .json file is often one line.
MAX_JSON_BYTES, MAX_LINE_BYTES = 1_000_000_000, 100_000_000
_PEEK_CHARACTERS = 1 << 16
_BUFFER_BYTES = 1 << 24


def _longest_line(source: Source) -> int:
    return MAX_JSON_BYTES if source.suffix == ".json" else MAX_LINE_BYTES


def refuse_endless_line(source: Source) -> None:
    """To meet the limit of a .json file while reading its line would take gigabytes."""
    if source.suffix == ".json" and has_long_line(source, MAX_JSON_BYTES // BLOCK_BYTES + 1):
        raise InputError(f"{source.name}: a line is past the limit of {MAX_JSON_BYTES:,} bytes. Write JSON Lines.")


def records(source: Source) -> Iterator[tuple[int, Any]]:
    """Each line or item with its number. A line that cannot be parsed comes as its error."""
    lines = source.lines(_longest_line(source))
    if not _is_one_value(source):
        return ((number, as_record(parse_line(line))) for number, line in enumerate(lines, 1) if line.strip())
    try:
        value = from_json("".join(lines))
    except ValueError as error:
        raise InputError(f"{source.name} is not valid JSON: {error}. Correct it there.") from None
    return enumerate(map(as_record, value if isinstance(value, list) else [value]), 1)


def as_record(value: Any) -> Any:
    """A bare array is one triple, or the triples of one text."""
    if not isinstance(value, list):
        return value
    return {"triples": [value] if value and not isinstance(value[0], dict | list) else value}


def first_record(source: Source) -> Any:
    """Or as much of it as the start of the file holds."""
    with source.text() as file, suppress(ValueError):
        value = from_json(file.read(_PEEK_CHARACTERS), allow_partial=True)
        return as_record(value[0] if value and isinstance(value, list) and source.suffix == ".json" else value)
    return None


def show_lines(db: Database, source: Source) -> bool:
    """Make the view `lines`, with the `row` and the text of each record. Say whether that could be done."""
    file = f"{exact_path(source.file)}, {source.codec}, hive_partitioning = false"
    if not _is_one_value(source):
        # DuckDB may drop a last line that is longer than its buffer, and say nothing.
        if has_long_line(source, _BUFFER_BYTES // BLOCK_BYTES // 2):
            return False
        # DuckDB's reader of JSON would not count a blank line, nor give back a broken one.
        reader = f"""read_csv({file}, columns = {{line: 'VARCHAR'}}, delim = e'\\x01', quote = '', escape = '',
            header = false, auto_detect = false, max_line_size = {_BUFFER_BYTES}, buffer_size = {_BUFFER_BYTES})"""
    else:
        with source.text() as text:
            if not text.read(_PEEK_CHARACTERS).lstrip().startswith("["):
                return False
        reader = f"read_json_objects({file}, format = 'array')"
    db.execute(f"CREATE OR REPLACE VIEW lines AS FROM {reader} WITH ORDINALITY t(line, row) WHERE line IS NOT NULL")
    return True


def _is_one_value(source: Source) -> bool:
    """Tools write lines into .json files and arrays into .jsonl files, so the content decides."""
    lines = filter(str.strip, source.lines(_longest_line(source)))
    first, second = next(lines, None), next(lines, None)
    if first is None:
        raise InputError(f"{source.name} is empty. Save it again, or leave it out.")
    if second is None:
        return first.lstrip().startswith("[") and (source.suffix == ".json" or len(first) > _PEEK_CHARACTERS)
    spread = first.lstrip().startswith("[") or first.strip() == "{" or second[0].isspace() or source.suffix == ".json"
    return spread and isinstance(parse_line(first), ValueError)


def parse_line(line: str) -> Any:
    try:
        return from_json(line.rstrip())
    except ValueError as error:
        if len(line) < _PEEK_CHARACTERS and "'" in line:
            with suppress(ValueError):
                return _with_lists(python_literal(line))
        return ValueError(
            f"it is not valid JSON ({str(error).replace('line 1 ', '')}): {line.strip():.80}. Correct it."
        )


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _with_lists(each) for key, each in value.items()}
    return list(map(_with_lists, value)) if isinstance(value, list | tuple) else value
