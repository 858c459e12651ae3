"""Ingest each file of mentions on its own, then give the names of all of them their ids."""

import glob
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from efire.database import literal
from efire.errors import InputError
from efire.read.columns import DETAILS
from efire.read.mentions import Mentions, open_mentions
from efire.read.naming import aliased, has_table, keyed, note_variants
from efire.read.options import ScoreKind
from efire.read.sources import Source
from efire.read.tables import blaming
from efire.read.triples import refuse_bad_rows
from efire.steps import Info, Output, Runner, Work

MAX_NAME_CHARACTERS = 10_000
MAX_RELATIONS = 100_000
ROW_GROUPS_A_SLICE = 16


def ingest_all(
    run: Runner, given: dict[str, list[Source]], naming: Output, labels: list[Output]
) -> tuple[list[Output], Output]:
    """The ingested files, and their merged names."""
    mentions, documents = given["mentions"], []
    if not mentions:
        raise InputError("No mentions were given. Name a file, a folder or a DataFrame.")
    if given["documents"]:
        from efire.read.documents import read_documents

        documents = [run(read_documents, given["documents"])]
    systems = _systems(mentions) if documents else [""] * len(mentions)
    nameless = [replace(source, nameless=True) for source in mentions]
    files = run.each(ingest, [(*each, naming, documents) for each in zip(nameless, systems, strict=True)])
    return files, run(merge, files, labels, naming, [source.name for source in mentions])


def ingest(
    work: Work,
    source: Source,
    system: str,
    naming: Output,
    documents: list[Output],
    *,
    column: tuple[str, ...],
    scores: ScoreKind,
    unscored: float,
    skip_bad_rows: bool,
) -> Info:
    """Write `scores`, one row for each score, and `mentions`, one row a mention.

    A sound file is read once. Its rows are judged one by one only in the mentions whose sums look wrong.
    """
    db, file = work.db, int(source.digest[:15], 16)
    with blaming(source):
        opened = open_mentions(db, source, column, system, percent=scores == "percent")
    db.execute(f"CREATE VIEW keyed_rows AS FROM {keyed(db, 'every_row')}")
    db.run("score_rows", kind=scores, unscored=unscored, file=file)
    if scores == "logits":
        db.run("softmax")
    doubts = _write_scores(work, opened, "score_rows")
    if doubts and scores == "auto" and opened.scored:
        db.run("certain_kind")
        if certain := db.value("FROM certain_kind"):
            scores = certain
            db.run("score_rows", kind=scores)
            doubts = _write_scores(work, opened, "score_rows")

    read = used = db.value("SELECT count(*) FROM scores")
    skipped = 0
    if doubts:
        db.run("bad_rows", wide=bool(opened.spread))
        refuse_bad_rows(db, source, skip_bad_rows)
        if skipped := db.value("SELECT count(*) FROM bad_rows"):
            db.write(f"(SELECT {file} AS file, * FROM bad_rows ORDER BY ALL)", work.folder / "skipped_rows.parquet")
        _write_scores(work, opened, "mended_rows")
        used = db.value("SELECT count(*) FROM scores")
    db.write("(SELECT relation FROM codes WHERE code > 0 ORDER BY ALL)", work.folder / "file_relations.parquet")
    normalized = has_table(db, "normalized")
    if normalized or {"subject_name", "object_name"} & set(opened.columns):
        db.execute(f"CREATE VIEW aliased_rows AS FROM {aliased(db, 'every_row')}")
        db.run("spellings", normalized=normalized)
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


def merge(work: Work, files: list[Output], labels: list[Output], naming: Output, file_names: list[str]) -> Info:
    """Write `entities` and `relations`, with ids in code-point order, and the `repeats` that count for nothing."""
    db = work.db
    db.run("labels_or_none")
    db.run("merge", numbers=[file.info["file"] for file in files], file_names=file_names)
    relations = _count_relations(work, "relations", "The input")
    if not db.value("SELECT count(label) FROM entities"):
        db.execute("ALTER TABLE entities DROP label")
    work.save("entities", "relations", "repeats", "files")

    repeated = dict(db.rows("SELECT file, sum(rows) FROM repeated GROUP BY file"))
    accounts = [
        _account(name, file.info, repeated.get(file.info["file"], 0))
        for name, file in zip(file_names, files, strict=True)
    ]
    rows = {key: sum(account[key] for account in accounts) for key in ("rows", "used", "repeated", "skipped")}
    notes = _grouped_remarks(file_names, files) + note_variants(db)
    if rows["repeated"]:
        notes.append(f"{rows['repeated']:,} of {rows['rows']:,} rows repeat another in one text, and count once.")
    if rows["skipped"]:
        notes.append(_save_skipped(work, rows))
    if not relations:
        what = "No mention has a relation but NA" if rows["used"] else "The input has no mention"
        notes.append(f"{what}: the result is empty.")
    repeats = db.value("SELECT count(*) FROM repeats")
    return {
        "mentions": sum(file.info["mentions"] for file in files) - repeats,
        "repeats": repeats,
        "entities": db.value("SELECT count(*) FROM entities"),
        "relations": relations,
        "typed": any({"subject_type", "object_type"} & set(file.info["columns"]) for file in files),
        "input_rows": rows,
        "input_files": accounts,
        "notes": notes,
    }


def _systems(mentions: list[Source]) -> list[str]:
    """A short name for each file: its stem, or its whole name where two share one."""
    stems = [Path(source.name.removesuffix(".gz")).stem for source in mentions]
    counts = Counter(stems)
    return [stem if counts[stem] == 1 else source.name for stem, source in zip(stems, mentions, strict=True)]


def _write_scores(work: Work, opened: Mentions, rows: str) -> int:
    """Write `scores` and `mentions`. Return how many mentions are doubtful."""
    db, name = work.db, opened.table.source.name
    details = "".join(f", {column}" for column in (*DETAILS, "extra") if column in opened.columns)
    with blaming(opened.table.source):
        _write(work, "scores", f"SELECT file, row, mention, subject, object, relation, score {details} FROM {rows}")
    db.run("mentions", whole_texts=opened.table.grid.whole_texts, longest=MAX_NAME_CHARACTERS)
    _count_relations(work, "codes WHERE code > 0", name)
    _write(work, "mentions", _in_slices(work))
    numbers = np.sort(db.arrays("SELECT mention FROM mentions")["mention"])
    db.load("tallied_twice", mention=numbers[1:][numbers[1:] == numbers[:-1]])
    db.run("doubtful")
    return int(db.value("SELECT count(*) FROM doubtful"))


def _in_slices(work: Work) -> str:
    """A query for the mentions. Grouping a slice at a time takes a fifth of the memory, and less time."""
    work.db.run("mention_cuts", path=glob.escape(str(work.folder / "scores.parquet")), step=ROW_GROUPS_A_SLICE)
    cuts = [-(2**63) + 1, *work.db.values("FROM mention_cuts"), 2**63]
    return " UNION ALL ".join(
        f"FROM measured WHERE mention BETWEEN {low} AND {high - 1}" for low, high in pairwise(cuts)
    )


def _write(work: Work, table: str, query: str) -> None:
    """A small dictionary is given up early on a column of scores, and version 2 stores row numbers as differences."""
    path = work.folder / f"{table}.parquet"
    options = "PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 8000, WRITE_BLOOM_FILTER false, PRESERVE_ORDER false"
    work.db.execute(f"COPY ({query}) TO {literal(path)} (FORMAT parquet, {options})")
    work.db.view(table, path)


def _count_relations(work: Work, table: str, what: str) -> int:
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


def _grouped_remarks(file_names: list[str], files: list[Output]) -> list[str]:
    about: dict[str, list[str]] = {}
    for name, file in zip(file_names, files, strict=True):
        if file.info["remarks"]:
            about.setdefault("; ".join(file.info["remarks"]), []).append(Path(name).name)
    return [f"{names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: {said}." for said, names in about.items()]


def _account(name: str, info: Info, in_repeats: int) -> Info:
    """Every row of a file is used, repeated or skipped."""
    repeated = info["repeated"] + in_repeats
    counts = {"used": info["rows"] - repeated - info["skipped"], "repeated": repeated, "skipped": info["skipped"]}
    return {"name": name, **{key: info[key] for key in ("format", "scores", "rows")}, **counts}


def _save_skipped(work: Work, rows: dict[str, int]) -> str:
    work.db.execute(
        """CREATE VIEW skipped AS SELECT name AS file, row, reason, subject, relation, object, score
        FROM skipped_rows JOIN files USING (file) ORDER BY ALL"""
    )
    work.save("skipped")
    work.db.write_for_spreadsheets("skipped", work.folder / "skipped.csv")
    return f"Skipped {rows['skipped']:,} of {rows['rows']:,} rows: skipped.csv says why."
