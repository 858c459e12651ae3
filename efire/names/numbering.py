"""Give the names of all the files their ids."""

from typing import TypedDict

from efire.engine.runner import Runner
from efire.engine.steps import Info, Work, step
from efire.engine.tables import open_tables
from efire.ingest.accounts import account_of, copy_notes, grouped_remarks, save_skipped
from efire.ingest.mentions import FileReport, file_reports
from efire.ingest.scores import count_relations
from efire.names.notes import note_variants
from efire.read.sources import Given
from efire.settings.fields import TYPE_COLUMNS


class NamesReport(TypedDict):
    entities: int
    relations: int


class InputReport(TypedDict):
    mentions: int
    repeats: int
    typed: bool
    input_rows: dict[str, int]
    input_files: list[Info]


def number_files(run: Runner, given: Given) -> InputReport:
    """For a command that merges no names."""
    run(number_names)
    return count_files(run, given, merged=False)


def count_files(run: Runner, given: Given, merged: bool) -> InputReport:
    return run(count_mentions, file_reports(run), [source.name for source in given["mentions"]], merged).report


@step(reads="mentions file_relations", may_read="labels spellings", writes="entities relations", summarised=True)
def number_names(work: Work) -> NamesReport:
    """Number the entities and relations in code-point order."""
    db = work.db
    db.run("names/entities")
    relations = count_relations(work, "relations", "The input")
    if not db.value("SELECT count(label) FROM entities"):
        db.execute("ALTER TABLE entities DROP label")
    work.save("entities", "relations")
    return {"entities": db.value("SELECT count(*) FROM entities"), "relations": relations}


@step(
    reads="scores mentions entities relations",
    may_read="skipped_rows normalized",
    writes="repeats files",
    may_write="skipped skipped.csv",
    summarised=True,
)
def count_mentions(work: Work, files: list[FileReport], file_names: list[str], merged: bool) -> InputReport:
    """Find the mentions that repeat another, and account for every row."""
    db = work.db
    db.run("ingest/repeats", numbers=[file["file"] for file in files], file_names=file_names)
    work.save("repeats", "files")

    repeated = dict(db.rows("SELECT file, sum(rows) FROM repeated GROUP BY file"))
    accounts = [
        account_of(name, file, repeated.get(file["file"], 0)) for name, file in zip(file_names, files, strict=True)
    ]
    rows = {key: sum(account[key] for account in accounts) for key in ("rows", "used", "repeated", "skipped")}
    work.note(*grouped_remarks(file_names, files), *copy_notes(db), *([] if merged else note_variants(db)))
    if rows["repeated"]:
        work.note(f"{rows['repeated']:,} of {rows['rows']:,} rows repeat others, and count once.")
    if rows["skipped"]:
        work.note(save_skipped(work, rows))
    if not db.rows("FROM relations LIMIT 1"):
        what = "No mention has a relation but NA" if rows["used"] else "The input has no mention"
        work.note(f"{what}: the result is empty.")
    repeats = db.value("SELECT count(*) FROM repeats")
    return {
        "mentions": sum(file["mentions"] for file in files) - repeats,
        "repeats": repeats,
        "typed": any(set(TYPE_COLUMNS) & set(file["columns"]) for file in files),
        "input_rows": rows,
        "input_files": accounts,
    }


@step(writes="entities relations")
def no_mentions(work: Work) -> None:
    """For a command that works on a KB alone."""
    open_tables(work.db, {"entities": [], "relations": []})
    work.save("entities", "relations")
