"""Open a file or a DataFrame as `cells`, with the reader for its format."""

from dataclasses import replace

from efire.engine.database import Database, exact_path
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.columns import Wanted
from efire.read.delimited import open_delimited
from efire.read.formats import format_of
from efire.read.grid import Grid, show_rows
from efire.read.sources import PARQUET, RDF_SYNTAXES, WORKBOOKS, as_arrow, companions
from efire.settings.fields import TRIPLE, TYPE_COLUMNS


def open_grid(db: Database, source: Source, wanted: Wanted) -> Grid:
    if source.path is None:
        frame = as_arrow(source.frame, numbered=True)
        db.connection.register("frame", frame)
        grid = _open_typed(db, source, wanted, "DataFrame", "frame", "efire_row")
        # DuckDB would hide that two columns have one name.
        return replace(grid, header=tuple(frame.column_names[:-1])) if grid.format == "DataFrame" else grid
    if source.suffix in (".pkl", ".pickle", ".pt", ".npy", ".joblib"):
        raise InputError(
            f"{source.name} may hold a pickle, which can run code and is never opened. Save it as Parquet."
        )
    # Mentions come in thousands of files, and never as a KB does.
    form = source.suffix[1:] if "mention_id" in wanted.optional else format_of(source)
    if form in (*RDF_SYNTAXES, "openke"):
        return _open_kb(db, source, wanted, form)
    if source.suffix in PARQUET:
        if source.packing:
            raise InputError(f"{source.name}: Parquet is packed already, and is read as it is. Unpack the file.")
        reader = f"read_parquet({exact_path(source.path)}, hive_partitioning = false)"
        if companions(source.path):
            from efire.read.graphrag import relationships

            return _open_typed(db, source, wanted, "GraphRAG", relationships(db, source.path), "efire_row")
        return _open_typed(db, source, wanted, "Parquet", reader, "file_row_number + 1")
    if source.suffix in WORKBOOKS:
        from efire.read.sheets import parse_workbook

        return parse_workbook(source, wanted).load(db)
    if source.suffix == ".graphml":
        from efire.read.records import open_graphml

        return open_graphml(db, source, wanted)
    with source.for_duckdb() as readable:
        if not is_json(readable):
            return open_delimited(db, readable, wanted)
        from efire.read.records import open_json

        return open_json(db, readable, wanted)


def _open_kb(db: Database, source: Source, wanted: Wanted, form: str) -> Grid:
    if "mention_id" in wanted.optional or "subject" not in wanted.required:
        raise InputError(
            f"{source.name} is RDF, which is read as a KB, a schema, gold or facts to check. Give a table."
        )
    if form == "openke":
        from efire.read.openke import load_openke

        load_openke(db, source)
        show_rows(db, "openke_triples", "row", TRIPLE, fault="fault")
        return Grid("OpenKE", TRIPLE)
    from efire.read.rdf import load_rdf

    load_rdf(db, source, form, typed="subject_type" in wanted.optional)
    db.run("read/rdf_rows")
    show_rows(db, "rdf_rows", "row", (*TRIPLE, *TYPE_COLUMNS), fault="fault")
    return Grid("RDF", (*TRIPLE, *TYPE_COLUMNS))


def is_json(source: Source) -> bool:
    if source.suffix != ".txt":
        return source.suffix in (".json", ".jsonl", ".ndjson")
    with source.open() as file:
        return file.read(100).lstrip(b"\xef\xbb\xbf \r\n").startswith((b"{", b"[{"))


def _open_typed(db: Database, source: Source, wanted: Wanted, kind: str, table: str, row: str) -> Grid:
    types = {name: each for name, each in db.columns(f"FROM {table}").items() if name != row}
    if kind != "GraphRAG" and any(map(is_nested, types.values())):
        from efire.read.records import open_nested

        if grid := open_nested(db, source, wanted, f"SELECT {row}, struct_pack(*COLUMNS(*)) FROM {table}"):
            return grid
    # Renamed, so that no column of the user's hides the row number.
    names = [f"c{index}" for index in range(len(types))]
    show_rows(db, f"{table} t({', '.join(names)})", row, names)
    return Grid(kind, tuple(types))


def is_nested(kind: str) -> bool:
    return kind.endswith("]") or kind.startswith(("STRUCT", "MAP"))
