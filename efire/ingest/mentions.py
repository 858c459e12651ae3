"""Ingest each file of mentions on its own."""

import glob
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

import numpy as np

from efire.engine.runner import Runner
from efire.engine.source import Source
from efire.engine.steps import SETTING, Work, step
from efire.engine.tables import open_tables
from efire.errors import InputError
from efire.read.keys import NAMING, aliased, keyed
from efire.read.mentions import Mentions, open_mentions
from efire.read.sources import Given
from efire.read.tables import blaming
from efire.read.triples import refuse_bad_rows
from efire.settings.fields import DETAILS
from efire.settings.reading import ScoreKind

MAX_NAME_CHARACTERS = 10_000
MAX_RELATIONS = 100_000
LARGE_ROW_GROUP, ROW_GROUPS_A_SLICE = 122_880, 16


class FileReport(TypedDict):
    file: int
    format: str
    scores: str
    columns: list[str]
    rows: int
    repeated: int
    skipped: int
    mentions: int
    remarks: list[str]


def ingest_files(run: Runner, given: Given) -> None:
    """Each file is a step of its own, so that a new one costs only itself."""
    mentions = given["mentions"]
    if not mentions:
        raise InputError("No mentions were given. Name a file, a folder or a DataFrame.")
    if given["documents"]:
        from efire.read.documents import read_documents

        run(read_documents, given["documents"])
    systems = _systems(mentions) if given["documents"] else [""] * len(mentions)
    run.each(
        ingest.on(replace(source, nameless=True), system) for source, system in zip(mentions, systems, strict=True)
    )


def file_reports(run: Runner) -> list[FileReport]:
    """In the order in which the files were given."""
    return run.reports(ingest)


@step(
    may_read=f"{NAMING} documents document_entities",
    writes="scores mentions file_relations",
    may_write="spellings skipped_rows",
)
def ingest(
    work: Work,
    source: Source,
    system: str,
    *,
    column: tuple[str, ...] = SETTING,
    scores: ScoreKind = SETTING,
    unscored: float = SETTING,
    skip_bad_rows: bool = SETTING,
) -> FileReport:
    """Write `scores`, one row for each score, and `mentions`, one row a mention.

    A sound file is read once. Its rows are judged one by one only in the mentions whose sums look wrong.
    """
    db, file = work.db, _number(source)
    with blaming(source):
        opened = open_mentions(db, source, column, system, percent=scores == "percent")
    db.execute(f"CREATE VIEW keyed_rows AS FROM {keyed(db, 'every_row')}")
    db.run("ingest/score_rows", kind=scores, unscored=unscored, file=file)
    if scores == "logits":
        db.run("ingest/softmax")
    suspects = _write_scores(work, opened, "score_rows")
    if suspects and scores == "auto" and opened.scored:
        db.run("ingest/certain_kind")
        if certain := db.value("FROM certain_kind"):
            scores = certain
            db.run("ingest/score_rows", kind=scores, unscored=unscored, file=file)
            suspects = _write_scores(work, opened, "score_rows")

    read = used = db.value("SELECT count(*) FROM scores")
    skipped = 0
    if suspects:
        db.run("ingest/bad_rows", wide=bool(opened.spread), kind=scores, longest=MAX_NAME_CHARACTERS)
        refuse_bad_rows(db, source, skip_bad_rows)
        if skipped := db.value("SELECT count(*) FROM bad_rows"):
            db.write(f"(SELECT {file} AS file, * FROM bad_rows ORDER BY ALL)", work.folder / "skipped_rows.parquet")
        _write_scores(work, opened, "mended_rows")
        used = db.value("SELECT count(*) FROM scores")
    db.write("(SELECT relation FROM codes WHERE code > 0 ORDER BY ALL)", work.folder / "file_relations.parquet")
    normalized = db.has("normalized")
    if normalized or {"subject_name", "object_name"} & set(opened.columns):
        db.execute(f"CREATE VIEW aliased_rows AS FROM {aliased(db, 'every_row')}")
        db.run("ingest/spellings", normalized=normalized)
        db.write("spellings", work.folder / "spellings.parquet", ordered=False)

    scored = opened.scored and scores != "ignore"
    return {
        "file": file,
        "format": "wide table" if opened.spread else opened.table.grid.format,
        "scores": ("probability" if scores == "auto" else scores) if scored else "none",
        "columns": [name for name in opened.columns if not name.endswith("_name")],
        "rows": read,
        "repeated": read - used - skipped,
        "skipped": skipped,
        "mentions": db.value("SELECT count(*) FROM mentions"),
        "remarks": _remarks(work, opened, scores, unscored),
    }


def _number(source: Source) -> int:
    return int(source.digest[:15], 16)


def _systems(mentions: list[Source]) -> list[str]:
    """A short name for each file: its stem, or its whole name where two share one."""
    stems = [Path(source.name.removesuffix(".gz")).stem for source in mentions]
    counts = Counter(stems)
    return [stem if counts[stem] == 1 else source.name for stem, source in zip(stems, mentions, strict=True)]


def _write_scores(work: Work, opened: Mentions, rows: str) -> int:
    """Write `scores` and `mentions`. Return how many mentions are suspect."""
    db, name = work.db, opened.table.source.name
    details = "".join(f", {column}" for column in (*DETAILS, "extra") if column in opened.columns)
    with blaming(opened.table.source):
        _write(
            work,
            "scores",
            f"SELECT file, row, mention, subject, object, relation, score, unscored {details} FROM {rows}",
        )
    db.run(
        "ingest/mentions",
        file=_number(opened.table.source),
        whole_texts=opened.table.grid.whole_texts,
        longest=MAX_NAME_CHARACTERS,
    )
    count_relations(work, "codes WHERE code > 0", name)
    _write(work, "mentions", _in_slices(work))
    numbers = np.sort(db.arrays("SELECT mention FROM mentions")["mention"])
    db.load("tallied_twice", mention=numbers[1:][numbers[1:] == numbers[:-1]])
    db.run("ingest/suspect_mentions", longest=MAX_NAME_CHARACTERS)
    return int(db.value("SELECT count(*) FROM suspect_mentions"))


def _in_slices(work: Work) -> str:
    """A query for the mentions. Grouping a slice at a time takes a fifth of the memory, and less time."""
    work.db.run("ingest/mention_cuts", path=glob.escape(str(work.folder / "scores.parquet")), step=ROW_GROUPS_A_SLICE)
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


def _remarks(work: Work, opened: Mentions, scores: ScoreKind, unscored: float) -> list[str]:
    """What was decided about a file. They do not name it, since they are cached by its content."""
    table, remarks = opened.table, []
    if (table.grid.header_row or 1) > 1:
        remarks.append(f"the header is in row {table.grid.header_row}")
    if opened.spread:
        aside = [name for index, name in table.others.items() if index not in opened.spread]
        unused = f", and not {', '.join(aside):.200}" if aside else ""
        remarks.append(f"read as a wide table, with {len(opened.spread)} columns as relations{unused}")
    elif table.grid.header_row or table.grid.format in ("JSON", "Parquet", "DataFrame"):
        names = {field: table.grid.header[index].strip() for field, index in table.places.items()}
        if renamed := [f"`{name}` as the {field}" for field, name in names.items() if name.lower() != field]:
            remarks.append(f"read {', '.join(renamed)}")
    elif not table.grid.headerless:
        remarks.append(f"read as {table.grid.format}")
    if not opened.spread and table.others:
        remarks.append(f"did not use {', '.join(table.others.values()):.200} (see --column)")
    if scores == "ignore" or not opened.scored:
        remarks.append(f"no scores, so each row scores {unscored}")
    elif scores != "auto":
        remarks.append(f"scores read as {scores}")
    elif blank := work.db.value("SELECT count(*) FROM every_row WHERE score IS NULL AND fault IS NULL"):
        remarks.append(f"the score is blank in {blank:,} of the rows, and taken as {unscored}")
    return remarks
