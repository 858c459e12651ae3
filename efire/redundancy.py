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
        load_periods(db)
        notes = load_tags(db, unscored)
        work.save("periods", "tags", "types")
    work.save("numbered")
    return {"notes": notes}


def with_details(files: list[Output]) -> list[Output]:
    """The ingested files that give periods or entity types."""
    return [file for file in files if {*PERIOD_COLUMNS, *TYPE_COLUMNS} & set(file.info["columns"])]
