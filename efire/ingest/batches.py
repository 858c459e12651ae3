"""Small files are ingested many at a time, since a step costs as much as thousands of rows."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from efire.engine.database import Database
from efire.engine.source import Source
from efire.read.columns import Wanted
from efire.read.delimited import parse_delimited
from efire.read.grid import Entry, Grid, Parsed, load_entries
from efire.read.sources import PARQUET
from efire.read.tables import blaming, is_json

SMALL_BYTES, FEW_FILES = 100_000, 12
# What a batch holds on average, whichever comes first.
BATCH_FILES, BATCH_BYTES = 400, 4_000_000
_TEXT = (".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson")

Members = list[tuple[Source, list[Entry]]]


def batches(sources: Sequence[Source]) -> list[list[Source]]:
    """Runs of small files, and each other file alone.

    A file's own content decides whether it ends a run, so a new file changes only the batch that it falls in.
    """
    sizes = [source.file.stat().st_size if _can_join(source) else SMALL_BYTES for source in sources]
    if sum(size < SMALL_BYTES for size in sizes) <= FEW_FILES:
        return [[source] for source in sources]
    runs: list[list[Source]] = []
    is_open = False
    for source, size in zip(sources, sizes, strict=True):
        if not is_open or size >= SMALL_BYTES:
            runs.append([])
        runs[-1].append(source)
        is_open = size < SMALL_BYTES and int(source.digest[-8:], 16) / 2**32 > 1 / BATCH_FILES + size / BATCH_BYTES
    return runs


def by_grid(db: Database, sources: Sequence[Source], wanted: Wanted) -> tuple[dict[Grid, Members], list[Source]]:
    """Parse the files, and group those that have the same columns. Also list those that must be read alone."""
    groups: dict[Grid, Members] = {}
    alone = []
    for source in sources:
        with blaming(source):
            if parsed := _parse(db, source, wanted):
                entries = list(parsed.entries)
                groups.setdefault(parsed.grid(), []).append((source, entries))
            else:
                alone.append(source)
    return groups, alone


def load_together(db: Database, grid: Grid, members: Members) -> None:
    """Make `cells`, in which `member` says which of them a row is from, counted from 1."""
    db.run("read/cell_macros")
    load_entries(db, chain.from_iterable(entries for _, entries in members), len(grid.header))
    db.load("members", member=np.repeat(np.arange(1, len(members) + 1), [len(entries) for _, entries in members]))
    db.execute(
        "CREATE OR REPLACE VIEW cells AS SELECT parsed.rowid + 1 AS entry, * FROM parsed POSITIONAL JOIN members"
    )


def _can_join(source: Source) -> bool:
    return source.suffix in (*_TEXT, *PARQUET) and not source.beside


def _parse(db: Database, source: Source, wanted: Wanted) -> Parsed | None:
    from efire.read.records import parse_json

    if source.suffix in PARQUET:
        return _parse_parquet(source)
    return parse_json(db, source, wanted) if is_json(source) else parse_delimited(source, wanted)


def _parse_parquet(source: Source) -> Parsed | None:
    """Only text and numbers, which Python writes as DuckDB does. DuckDB says what is wrong with a damaged file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(source.file).read(use_threads=False)
    except (pa.ArrowException, OSError):
        return None
    if not set(map(str, table.schema.types)) <= {"string", "large_string", "int32", "int64", "double"}:
        return None
    rows = enumerate(zip(*(column.to_pylist() for column in table.columns), strict=True), 1)
    entries = (
        (n, None, False, *(str(c).removesuffix(".0") if type(c) is float else c for c in row)) for n, row in rows
    )
    return Parsed(entries, table.num_columns, lambda: Grid("Parquet", tuple(table.column_names)))
