"""Open any table as a view, with each row's number."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import duckdb

from efire.engine.database import Database, identifier, literal
from efire.engine.source import Source, damaged, decoding
from efire.errors import InputError
from efire.read.columns import Wanted, is_edge, plain
from efire.read.grid import MAX_ROW_BYTES, Grid
from efire.read.opening import is_json as is_json
from efire.read.opening import is_nested, open_grid
from efire.settings.fields import TRIPLE

FAULTS_SHOWN = 5
NUMBERS = ("score", "subject_type_score", "object_type_score", "strength")
GENERAL_RELATION = "related_to"
_OF_PLAIN_EDGES = {"id", "key", "weight", "keywords"}
log = logging.getLogger("efire")


@dataclass(frozen=True)
class Table:
    """The view `cells`, and which of its columns is which field."""

    source: Source
    grid: Grid
    places: dict[str, int]
    types: Sequence[str]
    # Columns of text with nothing to trim.
    clean: Collection[int]

    def text(self, index: int) -> str:
        """An expression for a column as trimmed text, NULL where it is blank."""
        if index in self.clean:
            return f"c{index}"
        return f"number_text(c{index})" if self.types[index] in ("DOUBLE", "FLOAT") else f"trimmed(c{index}::VARCHAR)"

    def field(self, name: str) -> str:
        if name == "relation" and self.untyped:
            return f"coalesce({self._given(name)}, {literal(GENERAL_RELATION)})"
        end, _, part = name.partition("_")
        if not (end in ("subject", "object") and self.untyped and self.undirected):
            return self._given(name)
        # An edge with no type and no direction is the same from either end.
        other = "_".join(filter(None, ["object" if end == "subject" else "subject", part]))
        turned = f"{self._given('relation')} IS NULL AND {self._given('subject')} > {self._given('object')}"
        return f"if({turned}, {self._given(other)}, {self._given(name)})"

    def _given(self, name: str) -> str:
        if name not in self.places:
            return "NULL::VARCHAR"
        if name in NUMBERS:
            return f"score_text(c{self.places[name]}::VARCHAR)"
        text = self.text(self.places[name])
        # An entity that has no id goes by its name.
        shown = self.places.get(f"{name}_name")
        return text if shown is None else f"coalesce({text}, {self.text(shown)})"

    @property
    def untyped(self) -> bool:
        """Whether it holds a graph's edges that need no relation. In any other table, that column is missing."""
        if self.grid.format == "GraphML":
            return True
        rest = {plain(name) for name in self.unused}
        described = "sentence" in self.places or rest <= _OF_PLAIN_EDGES
        return self.grid.graph and "relation" not in self.places and described

    @property
    def undirected(self) -> bool:
        return self.grid.directed is False or (self.grid.directed is None and self.untyped)

    @property
    def fault(self) -> str:
        """An expression for why a row cannot be used. In JSON, any one record may have a list where a name belongs."""
        nesting = self.grid.format == "JSON" or (self.grid.fields and not self.grid.regular)
        names = [f"c{self.places[name]}" for name in TRIPLE if name in self.places and nesting]
        return f"coalesce({', '.join(['fault', *(f'nested_fault({name})' for name in names)])})"

    @property
    def filled(self) -> str:
        """A condition that leaves out blank rows, and the header where files were joined end to end."""
        leading = list(self.places.values())[:2]
        texts = ", ".join(self.text(index) for index in dict.fromkeys([*leading, *range(len(self.types))]))
        filled = f"(fault IS NOT NULL OR coalesce({texts}) IS NOT NULL)"
        if not self.grid.header_row:
            return filled if self.grid.for_spreadsheets else "true"
        differs = " OR ".join(f"c{i} IS DISTINCT FROM {literal(self.grid.header[i])}" for i in self.places.values())
        return f"{filled} AND ({differs})"

    @property
    def others(self) -> dict[int, str]:
        """The named columns that are no field."""
        names = enumerate(self.grid.header)
        return {index: name.strip() for index, name in names if name.strip() and index not in self.places.values()}

    @property
    def unused(self) -> list[str]:
        return [*self.others.values(), *self.grid.unused]

    @property
    def where(self) -> str:
        return self.source.name + (f", row {self.grid.header_row}" if self.grid.header_row else "")


def open_table(db: Database, source: Source, required: Sequence[str], optional: Sequence[str] = ()) -> list[str]:
    """Make the view `raw`: `row` and the columns asked for, as trimmed text. Return the optional ones that it has."""
    present = open_fields(db, source, Wanted(required, optional))
    refuse(db, source, "SELECT row, fault FROM every_row WHERE fault IS NOT NULL AND excused IS NOT TRUE")
    return present


def open_fields(db: Database, source: Source, wanted: Wanted) -> list[str]:
    """Make `raw`, and `every_row`, which also has the rows with a fault."""
    with blaming(source):
        table = open_cells(db, source, wanted)
    require(db, table, wanted)
    unescape = "from_text" if table.grid.for_spreadsheets else ""
    fields = ", ".join(
        f"{unescape if name in TRIPLE else ''}({table.field(name)}) AS {identifier(name)}" for name in wanted.fields
    )
    db.execute(
        f"""CREATE OR REPLACE VIEW every_row AS
        SELECT row, {table.fault} AS fault, excused, {fields} FROM cells WHERE {table.filled};
        CREATE OR REPLACE VIEW raw AS SELECT * EXCLUDE (fault, excused) FROM every_row WHERE fault IS NULL"""
    )
    return [name for name in wanted.optional if name in table.places]


def refuse(db: Database, source: Source, faults: str, advice: str = "") -> None:
    """Stop if the query `faults` yields any (row, message)."""
    if found := db.rows(f"SELECT *, count(*) OVER () FROM ({faults}) ORDER BY 1, 2 LIMIT {FAULTS_SHOWN}"):
        lines = [f"{source.name}, row {row}: {message}" for row, message, _ in found]
        more = found[0][2] - len(found)
        raise InputError("\n".join(filter(None, [*lines, f"And {more:,} more." if more else "", advice])))


@contextmanager
def blaming(source: Source) -> Iterator[None]:
    """Report what the libraries raise on a damaged file as the bad input that it is."""
    try:
        with decoding(source.name):
            yield
    except duckdb.InvalidInputException as error:
        if "line size" in str(error).lower():
            raise InputError(f"{source.name}: a row is past the limit of {MAX_ROW_BYTES:,} bytes. Cut it.") from None
        raise damaged(source.name, error) from None


def open_cells(db: Database, source: Source, wanted: Wanted) -> Table:
    db.run("read/cell_macros")
    return table_of(db, source, wanted, open_grid(db, source, wanted))


def table_of(db: Database, source: Source, wanted: Wanted, grid: Grid) -> Table:
    """Find the fields of `cells`."""
    columns = db.columns("cells")
    types = [columns[f"c{index}"] for index in range(len(grid.header))]
    if grid.fields:
        places = {name: index for index, name in enumerate(grid.fields) if grid.header[index]}
    else:
        places = wanted.locate(grid.header, source.name)
        grid = replace(grid, graph="object" in places and is_edge(grid.header, grid.header[places["object"]]))
    if grid.headerless and not places and wanted.required[:3] == TRIPLE and len(types) == 3 and _holds_triples(db):
        log.info("%s has no header: read as subject, relation, object.", source.name)
        places = {name: index for index, name in enumerate(TRIPLE)}
    texts = [index for name, index in places.items() if types[index] == "VARCHAR" and name in wanted.required]
    clean = [index for index in texts if not changes(db, "trimmed", f"c{index}", few=index == places.get("relation"))]
    return Table(source, grid, places, types, clean)


def changes(db: Database, macro: str, column: str, few: bool = False) -> bool:
    """Whether a macro would change any cell. Asking costs far less than applying it, above all if `few` differ."""
    # The limit keeps the test from being moved below DISTINCT.
    cells = (
        f"SELECT DISTINCT {column} AS cell FROM cells LIMIT {2**61}" if few else f"SELECT {column} AS cell FROM cells"
    )
    return bool(db.rows(f"SELECT 1 FROM ({cells}) WHERE {macro}(cell) IS DISTINCT FROM cell LIMIT 1"))


def require(db: Database, table: Table, wanted: Wanted) -> None:
    """Stop, naming the cause, unless the table has the required fields and those that the user named."""
    header = table.grid.header
    for name, index in table.places.items():
        if name in TRIPLE and is_nested(table.types[index]):
            raise InputError(f"{table.where}: the column {header[index]!r} holds lists or records. Give it text.")
    named = [name for name, column in wanted.chosen.items() if column and column.isdecimal() == table.grid.headerless]
    found = {*table.places, *["relation"] * table.untyped}
    missing = next((name for name in (*wanted.required, *named) if name not in found), None)
    if missing is None:
        return
    if table.grid.headerless:
        first = db.rows(r"SELECT COLUMNS('^c\d+$')[:40] FROM cells ORDER BY entry LIMIT 1")
        cells = ", ".join(f"{number}={cell!r}" for number, cell in enumerate(first[0][:20] if first else (), 1))
        option = (
            ", or say which column is which: by number, as in --column subject=1,relation=2,object=3,score=4, "
            "or by name if that row is a header"
        )
        raise InputError(
            f"{table.where}, row 1: no header names the {missing}. The row holds {cells}. "
            f"Add a header with {', '.join(wanted.required)}{option if wanted.remedy(missing) else ''}."
        )
    raise InputError(
        f"{table.where}: no column {wanted.chosen.get(missing) or missing!r} among "
        f"{', '.join(filter(None, (*header, *table.grid.unused))):.500}. Add it or rename one{wanted.remedy(missing)}."
    )


def _holds_triples(db: Database) -> bool:
    """The first row is like the others, so it is no header, and the middle column varies least, as relations do."""
    return bool(
        db.value(
            """SELECT count(DISTINCT c1) < least(count(DISTINCT c0), count(DISTINCT c2))
                AND count_if(c0 = top.a OR c1 = top.b OR c2 = top.c) > 1
            FROM cells, (SELECT c0 AS a, c1 AS b, c2 AS c FROM cells ORDER BY entry LIMIT 1) top"""
        )
    )
