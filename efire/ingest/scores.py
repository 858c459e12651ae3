"""From the open rows of one or more files to the tables `scores` and `mentions`."""

import glob
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from efire.engine.steps import Work
from efire.engine.tables import open_tables
from efire.errors import InputError
from efire.read.keys import aliased, keyed
from efire.read.mentions import Mentions
from efire.read.tables import blaming
from efire.read.triples import FEW_ROWS, refuse_bad_rows
from efire.settings.fields import DETAILS
from efire.settings.reading import ScoreKind

MAX_NAME_CHARACTERS = 10_000
MAX_RELATIONS = 100_000
LARGE_ROW_GROUP, ROW_GROUPS_A_SLICE = 122_880, 16
# Each slice holds its own copy of the file's metadata.
MOST_SLICES = 32


@dataclass(frozen=True)
class Counts:
    """The kind of score, and counts by file."""

    kind: ScoreKind
    read: Counter[int]
    used: Counter[int]
    skipped: Counter[int]
    mentions: Counter[int]


def write_tables(
    work: Work, opened: Mentions, files: list[int], kind: ScoreKind, unscored: float, skip: bool
) -> Counts:
    """A sound file is read once. Its rows are judged one by one only in the mentions whose sums look wrong."""
    db, only = work.db, None if files[1:] else files[0]

    def count(table: str) -> Counter[int]:
        return Counter(
            dict(db.rows(f"SELECT {'file' if only is None else f'{only}::BIGINT'}, count(*) FROM {table} GROUP BY ALL"))
        )

    db.execute(f"CREATE OR REPLACE VIEW keyed_rows AS FROM {keyed(db, 'every_row')}")
    db.run("ingest/score_rows", kind=kind, unscored=unscored)
    if kind == "logits":
        db.run("ingest/softmax")
    suspects = _write_scores(work, opened, "score_rows", only)
    if suspects and kind == "auto" and opened.scored and _is_grouped(opened):
        db.run("ingest/certain_kind")
        certain, *others = db.values("FROM certain_kind") or [None]
        if others:
            raise InputError("The files differ in their kind of score.")
        if certain:
            kind = certain
            db.run("ingest/score_rows", kind=kind, unscored=unscored)
            suspects = _write_scores(work, opened, "score_rows", only)

    read = used = count("scores")
    skipped = Counter[int]()
    if suspects:
        db.run("ingest/bad_rows", wide=bool(opened.spread), kind=kind, longest=MAX_NAME_CHARACTERS)
        refuse_bad_rows(db, opened.table.source, skip)
        if any(
            bad == read[file] or bad > max(read[file] / 2, FEW_ROWS)
            for file, bad in count("bad_rows WHERE NOT excused").items()
            if bad
        ):
            raise InputError("Most rows of one of the files are bad.")
        if (skipped := count("bad_rows")).total():
            db.write("(FROM bad_rows ORDER BY ALL)", work.folder / "skipped_rows.parquet")
        _write_scores(work, opened, "mended_rows", only)
        used = count("scores")
    db.write("(SELECT relation FROM codes WHERE code > 0 ORDER BY ALL)", work.folder / "file_relations.parquet")
    normalized = db.has("normalized")
    if normalized or {"subject_name", "object_name"} & set(opened.columns):
        db.execute(f"CREATE OR REPLACE VIEW aliased_rows AS FROM {aliased(db, 'every_row')}")
        db.run("ingest/spellings", normalized=normalized)
        db.write("spellings", work.folder / "spellings.parquet", ordered=False)
    return Counts(kind, read, used, skipped, count("mentions"))


def _is_grouped(opened: Mentions) -> bool:
    """Whether a mention may have several rows."""
    return bool(opened.spread) or "mention_id" in opened.columns


def _write_scores(work: Work, opened: Mentions, rows: str, file: int | None) -> int:
    """Write `scores` and `mentions`. Return how many mentions are suspect."""
    db, name = work.db, opened.table.source.name
    details = "".join(f", {column}" for column in (*DETAILS, "extra") if column in opened.columns)
    with blaming(opened.table.source):
        _write(
            work,
            "scores",
            f"SELECT file, row, mention, subject, object, relation, score, unscored {details} FROM {rows}",
        )
    grouped, whole_texts = _is_grouped(opened), opened.table.grid.whole_texts
    db.run("ingest/mentions", file=file, grouped=grouped, whole_texts=whole_texts, longest=MAX_NAME_CHARACTERS)
    count_relations(work, "codes WHERE code > 0", name)
    _write(work, "mentions", _in_slices(work) if grouped else "FROM measured")
    numbers = np.sort(
        db.arrays(f"SELECT xor({file or 'file'}, mention) AS number FROM mentions WHERE {grouped}")["number"]
    )
    db.load("tallied_twice", number=numbers[1:][numbers[1:] == numbers[:-1]])
    db.run("ingest/suspect_mentions", longest=MAX_NAME_CHARACTERS)
    return int(db.value("SELECT count(*) FROM suspect_mentions"))


def _in_slices(work: Work) -> str:
    """A query for the mentions. Grouping a slice at a time takes a fifth of the memory, and less time."""
    step = max(ROW_GROUPS_A_SLICE, work.db.value("SELECT count(*) FROM scores") // LARGE_ROW_GROUP // MOST_SLICES)
    work.db.run("ingest/mention_cuts", path=glob.escape(str(work.folder / "scores.parquet")), step=step)
    cuts = [-(2**63) + 1, *work.db.values("FROM mention_cuts"), 2**63]
    return " UNION ALL ".join(
        f"FROM measured WHERE mention BETWEEN {low} AND {high - 1}" for low, high in pairwise(cuts)
    )


def _write(work: Work, table: str, query: str) -> None:
    path = work.folder / f"{table}.parquet"
    work.db.write(f"({query})", path, ordered=False, row_group=LARGE_ROW_GROUP)
    open_tables(work.db, {table: [path]})


def count_relations(work: Work, table: str, what: str) -> int:
    count: int = work.db.value(f"SELECT count(*) FROM {table}")
    if count > MAX_RELATIONS:
        raise InputError(
            f"{what} has {count:,} relations, and the limit is {MAX_RELATIONS:,}. "
            "Check that the relation column is the right one, or merge them with --relation-aliases."
        )
    return count
