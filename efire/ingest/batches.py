"""Small files are ingested many at a time, since a step costs as much as thousands of rows."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from efire.engine.database import Database
from efire.engine.source import Source
from efire.read.columns import Wanted
from efire.read.delimited import parse_delimited
from efire.read.grid import Entry, Grid, load_entries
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


def by_grid(db: Database, sources: Sequence[Source], wanted: Wanted) -> Iterator[tuple[Grid, Members]]:
    """Parse the files, and group those that have the same columns."""
    from efire.read.records import parse_json

    groups: dict[Grid, Members] = {}
    for source in sources:
        with blaming(source):
            parsed = parse_json(db, source, wanted) if is_json(source) else parse_delimited(source, wanted)
            entries = list(parsed.entries)
        groups.setdefault(parsed.grid(), []).append((source, entries))
    return iter(groups.items())


def load_together(db: Database, grid: Grid, members: Members) -> None:
    """Make `cells`, in which `member` says which of them a row is from, counted from 1."""
    db.run("read/cell_macros")
    load_entries(db, chain.from_iterable(entries for _, entries in members), len(grid.header))
    db.load("members", member=np.repeat(np.arange(1, len(members) + 1), [len(entries) for _, entries in members]))
    db.execute(
        "CREATE OR REPLACE VIEW cells AS SELECT parsed.rowid + 1 AS entry, * FROM parsed POSITIONAL JOIN members"
    )


def _can_join(source: Source) -> bool:
    return source.suffix in _TEXT and not source.beside
