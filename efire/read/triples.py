"""Read plain triples: a knowledge base, gold facts, a result to check, and labels."""

from collections.abc import Sequence

from efire.engine.database import Database, literal
from efire.engine.source import Source
from efire.engine.steps import SETTING, Work, step
from efire.read.columns import Wanted
from efire.read.formats import format_of
from efire.read.keys import NAMING, keyed
from efire.read.sources import RDF_SYNTAXES
from efire.read.tables import open_fields, refuse
from efire.settings.fields import TRIPLE

# More bad rows than these, and than good ones, mean that the file is misread.
FEW_ROWS = 100


def open_triples(
    db: Database,
    source: Source,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    skip_bad_rows: bool | None = None,
) -> list[str]:
    """Make the view `triples_read`: `row`, a triple that is not NA, and the further columns asked for.

    A caller that has the setting `skip_bad_rows` passes it, and then calls `save_skipped`.
    """
    is_sheet = "correct" in (*required, *optional)
    present = open_fields(db, source, Wanted((*TRIPLE, *required), (*optional, *["row_id"] * is_sheet)))
    if "row_id" in present:
        present.remove("row_id")
        db.run("read/sheet_macros")
        db.run("read/restored_rows")
    db.run("read/triples_read")
    refuse_bad_rows(db, source, skip_bad_rows)
    return present


def refuse_bad_rows(db: Database, source: Source, skip: bool | None) -> None:
    """Stop at the table `bad_rows`, unless the user allows them and they are few among `every_row`."""
    faults = """SELECT min(row), reason || if(min(row) < max(row), format(' ({:,} rows)', count(DISTINCT row)), '')
        FROM bad_rows WHERE NOT excused GROUP BY reason"""
    if not (bad := db.value("SELECT count(*) FROM bad_rows WHERE NOT excused")):
        return
    advice = [] if skip is None else ["--skip-bad-rows goes on without such rows, and lists them."]
    if skip:
        rows = db.value("SELECT count(*) FROM every_row")
        if bad < rows and bad <= max(rows / 2, FEW_ROWS):
            return
        advice = ["Most rows are bad, which is too many for --skip-bad-rows."]
    if source.path is None and db.rows("FROM bad_rows WHERE relation IS NULL LIMIT 1"):
        advice.insert(0, "pandas reads NA as a missing value, unless it is given keep_default_na=False.")
    refuse(db, source, faults, "\n".join(advice))


def save_skipped(work: Work, source: Source) -> None:
    """Write the rows that `open_triples` left out, as `skipped`."""
    if not (count := work.db.value("SELECT count(*) FROM bad_rows")):
        return
    rows = f"SELECT {literal(source.name)} AS file, * EXCLUDE (excused) FROM bad_rows ORDER BY ALL"
    work.db.write(f"({rows})", work.folder / "skipped.parquet")
    work.note(f"Skipped {count:,} of the rows of {source.name}: the run's table `skipped` says why.")


@step(may_read=NAMING, writes="gold", may_write="gold_names skipped")
def read_gold(work: Work, source: Source, *, skip_bad_rows: bool = SETTING) -> None:
    """Of a sheet with the column `correct`, only the rows marked right are gold."""
    marked = open_triples(work.db, source, optional=["correct"], skip_bad_rows=skip_bad_rows)
    rows = f"{keyed(work.db, 'triples_read')} WHERE relation <> 'NA'" + " AND verdict(correct)" * bool(marked)
    work.db.execute(f"CREATE VIEW gold AS SELECT DISTINCT subject, relation, object FROM {rows} ORDER BY ALL")
    work.save("gold")
    if format_of(source) in RDF_SYNTAXES:
        names = "FROM synonyms UNION ALL BY NAME SELECT subject AS name, object AS label FROM rdf_labels"
        work.db.write(f"({names} ORDER BY ALL)", work.folder / "gold_names.parquet")
    save_skipped(work, source)
