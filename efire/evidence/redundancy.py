"""The redundancy statistics that stage 1 decides by, and each mention's shortlist."""

from efire.constraints.entity_types import load_tags
from efire.constraints.periods import load_periods
from efire.engine.steps import SETTING, Work, step
from efire.engine.tables import open_tables
from efire.ingest.scores import LARGE_ROW_GROUP
from efire.settings.fields import PERIOD_COLUMNS, TYPE_COLUMNS

CITATION = ("source", "document", "sentence")


@step(reads="scores mentions repeats entities relations", writes="readings partial_redundancy")
def redundancy(work: Work, floor: float, cited: bool, *, alpha: float = SETTING) -> None:
    """For one shard, find the scores that can make a candidate, and sum their redundancy (Eq. 2)."""
    db, path = work.db, work.folder / "readings.parquet"
    db.run("evidence/readings", floor=floor)
    columns = [name for name in db.columns("readings") if name not in CITATION or (cited and db.has("scores", name))]
    db.write(f"(SELECT {', '.join(columns)} FROM readings)", path, ordered=False, row_group=LARGE_ROW_GROUP)
    open_tables(db, {"readings": [path]})
    db.run("evidence/partial_redundancy", alpha=alpha, floor=floor)
    work.save("partial_redundancy")


@step(
    reads="partial_redundancy scores repeats files entities relations constraints",
    may_read="labels kb",
    writes="tallies",
    may_write="periods tags types",
)
def tally_triples(work: Work, floor: float, *, candidate_floor: float = SETTING, unscored: float = SETTING) -> None:
    """Number every triple that a stage could accept, with its periods and its entities' types."""
    db = work.db
    db.run("evidence/tallies", floor=candidate_floor, weak=floor < candidate_floor)
    if db.has("scores", *PERIOD_COLUMNS, *TYPE_COLUMNS):
        db.run("evidence/details", floor=floor)
        work.note(*load_tags(db, unscored))
        work.save("tags", "types")
    if db.rows("FROM dated LIMIT 1"):
        load_periods(db)
        work.save("periods")
    work.save("tallies")

    for correct, count, (file, row) in db.rows("FROM unmentioned_labels"):
        mark, effect = ("right", "They are added as facts") if correct else ("wrong", "They reject nothing")
        work.note(
            f"No candidate has the names of {count:,} of the facts marked {mark}, first in {file}, row {row}. "
            f"{effect}: check their spelling."
        )
    if db.rows("FROM relations LIMIT 1") and not db.rows("FROM tallies LIMIT 1"):
        work.note(f"No score but NA's reaches --candidate-floor {candidate_floor:g}: the result is empty.")


@step(reads="mentions readings triples relations", writes="shortlisted")
def shortlist(work: Work, top_k: int) -> None:
    """For one shard, list the triples among a mention's best, before or after stage 1."""
    work.db.run("evidence/shortlisted", top_k=top_k)
    work.save("shortlisted")
