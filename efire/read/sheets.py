"""Excel and OpenDocument workbooks."""

from collections.abc import Iterable, Sequence
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook

from efire.engine.source import Source
from efire.errors import InputError
from efire.read.columns import HEADER_SEARCH_ROWS, Wanted
from efire.read.grid import Parsed, fit, table_grid


def parse_workbook(source: Source, wanted: Wanted) -> Parsed:
    """Read the one sheet that has the table."""
    try:
        with source.open() as file, CalamineWorkbook.from_filelike(file) as book:
            sheets: dict[str, Sequence[Iterable[object]]] = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False, preserve_errors=True)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise InputError(f"{source.name} is not a workbook that can be read ({error}). Save it again.") from None
    tops = {name: [_texts(row) for row in islice(rows, HEADER_SEARCH_ROWS)] for name, rows in sheets.items()}
    headers = {name: found for name, rows in tops.items() if (found := wanted.find_header(rows))}
    enough = min(len(wanted.required), max((fields for fields, _ in headers.values()), default=0))
    names = [name for name, (fields, _) in headers.items() if fields >= enough] or list(sheets)[:1]
    if len(names) > 1:
        raise InputError(f"{source.name}: the sheets {', '.join(names)} each hold a table. Save one sheet to a file.")
    name = names[0]
    grid = table_grid(source.name, "workbook", tops[name], headers[name][1] if headers else None)
    return fit(map(_texts, sheets[name]), grid)


def _texts(row: Iterable[object]) -> list[str]:
    """A workbook stores every number as a float, and shows 1990.0 as 1990. An error is its `value`, such as #REF!."""
    return [cell if type(cell) is str else str(getattr(cell, "value", cell)).removesuffix(".0") for cell in row]
