"""Ingest each file of mentions on its own, then give the names of all of them their ids."""

from efire.read.sources import Source
from efire.read.tables import open_table, refuse
from efire.steps import Info, Output, Runner, Work

DETAILS = ("source", "document", "sentence")


def ingest_all(
    run: Runner, given: dict[str, list[Source]], naming: Output, labels: list[Output]
) -> tuple[list[Output], Output]:
    """The ingested files, and their merged names."""
    files = run.each(ingest, [(source, naming) for source in given["mentions"]])
    return files, run(merge, files, labels, [source.name for source in given["mentions"]])


def ingest(work: Work, source: Source, naming: Output, *, unscored: float) -> Info:
    """Write `scores`, one row for each row read, and `mentions`, one row a mention."""
    db = work.db
    present = open_table(db, source, ("subject", "relation", "object"), ("score", "mention_id", *DETAILS))
    file = hash_prefix(source.digest)
    db.run("score_rows", unscored=unscored, file=file)
    refuse(db, source, "FROM row_faults")
    kept = ", ".join(["file, row, mention, subject, object, relation, score", *(d for d in DETAILS if d in present)])
    db.write(f"(SELECT {kept} FROM score_rows)", work.folder / "scores.parquet", ordered=False)
    db.view("scores", work.folder / "scores.parquet")
    db.run("mentions")
    if db.value("SELECT count(*) FROM tallies WHERE faulty"):
        refuse(db, source, "FROM mention_faults")
    work.save("mentions", "file_relations")
    rows, mentions = db.rows("SELECT coalesce(sum(rows), 0), count(*) FROM tallies")[0]
    return {"file": file, "columns": present, "rows": rows, "mentions": mentions}


def hash_prefix(digest: str) -> int:
    """A number for a file that depends on its content alone."""
    return int.from_bytes(digest.encode()[:7]) if digest.startswith("frame") else int(digest[:15], 16)


def merge(work: Work, files: list[Output], labels: list[Output], file_names: list[str]) -> Info:
    """Write `entities` and `relations`, with ids in code-point order, and the `repeats` that count for nothing."""
    db = work.db
    db.run("labels_or_none")
    db.run("merge", numbers=[file.info["file"] for file in files], file_names=file_names)
    work.save("entities", "relations", "repeats", "files")
    repeats = db.value("SELECT count(*) FROM repeats")
    info = {
        "mentions": sum(file.info["mentions"] for file in files) - repeats,
        "repeats": repeats,
        "entities": db.value("SELECT count(*) FROM entities"),
        "relations": db.value("SELECT count(*) FROM relations"),
    }
    return info if info["relations"] else {**info, "notes": ["No mention has a relation but NA: the result is empty."]}
