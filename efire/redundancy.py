"""The redundancy statistics that stage 1 decides by."""

from efire.entity_types import TYPE_COLUMNS, load_tags
from efire.periods import PERIOD_COLUMNS, load_periods
from efire.steps import Info, Output, Work


def redundancy(work: Work, files: list[Output], names: Output, *, alpha: float, candidate_floor: float) -> None:
    """For one shard, write the `readings` that can make a candidate, and their `partial_redundancy` (Eq. 2)."""
    work.db.run("readings", floor=candidate_floor)
    work.db.run("redundancy", alpha=alpha)
    work.save("readings", "partial_redundancy")


def tally_triples(
    work: Work,
    names: Output,
    constraints: Output,
    sums: list[Output],
    labels: list[Output],
    detailed_files: list[Output],
    *,
    candidate_floor: float,
    unscored: float,
) -> Info:
    """Write `numbered`, every triple that a stage could accept, with their `periods` and their entities' `tags`."""
    db, notes = work.db, []
    db.run("labels_or_none")
    db.run("triples")
    if detailed_files:
        db.run("details", floor=candidate_floor)
        notes += load_tags(db, unscored)
        work.save("tags", "types")
    if db.rows("FROM dated LIMIT 1"):
        load_periods(db)
        work.save("periods")
    work.save("numbered")

    for correct, count, (file, row) in db.rows("FROM unmentioned_labels"):
        mark, effect = ("right", "They are added as facts") if correct else ("wrong", "They reject nothing")
        notes.append(
            f"No candidate has the names of {count:,} of the facts marked {mark}, first in {file}, row {row}. "
            f"{effect}: check their spelling."
        )
    if names.info["relations"] and not db.rows("FROM numbered LIMIT 1"):
        notes.append(f"No score but NA's reaches --candidate-floor {candidate_floor:g}: the result is empty.")
    return {"notes": notes}


def with_details(files: list[Output]) -> list[Output]:
    """The ingested files that give periods or entity types."""
    return [file for file in files if {*PERIOD_COLUMNS, *TYPE_COLUMNS} & set(file.info["columns"])]
