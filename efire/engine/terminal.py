"""What reaches the terminal. Users' text is never read as markup or as a control sequence."""

import logging
import re
import sys
from collections.abc import Iterable, Sequence

CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    return CONTROL_CHARACTERS.sub(lambda match: ascii(match.group())[1:-1], str(text))


def say(text: object = "") -> None:
    print(printable(text))


def show_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(Text(printable(name)), overflow="fold") for name in header]
    table = Table(*columns, title=Text(printable(title), "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


def log_to_standard_error() -> None:
    logger = logging.getLogger("efire")
    logger.handlers = [_StandardError()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
