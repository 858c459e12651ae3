"""Bring a person's labels to the mentions that they were put on."""

from efire.engine.steps import Work, step


@step(reads="labels scores", writes="labels")
def match_labels(work: Work) -> None:
    """Undo what a spreadsheet did to numbers and dates, in a sheet that has no ids."""
    db = work.db
    db.run("read/cell_macros")
    db.run("read/sheet_macros")
    db.run("ingest/matched_labels")
    db.write("matched_labels", work.folder / "labels.parquet")
    for file, row, written, subject, object_, count in db.rows(
        "SELECT *, count(*) OVER () FROM label_matches ORDER BY ALL LIMIT 1"
    ):
        work.note(
            f"{count:,} labels have a number or a date in another form than the mentions, and go to the mentions' "
            f"facts: in {file}, row {row}, {written!r} is taken for the one in ({subject}, {object_})."
        )
