"""Say when gold or labels miss only by how they are spelt."""

from efire.engine.database import Database


def near_miss_notes(db: Database, sought: str, stated: str, what: str) -> list[str]:
    """`sought` and `stated` are tables of triples, by key."""
    db.run("read/cell_macros")
    db.execute(f"CREATE OR REPLACE VIEW sought AS FROM {sought}; CREATE OR REPLACE VIEW stated AS FROM {stated}")
    db.run("read/near_misses")
    notes = []
    for theirs, ours, count in db.rows("SELECT *, count(*) OVER () FROM near_misses LIMIT 1"):
        one, other = next(pair for pair in zip(theirs, ours, strict=True) if pair[0] != pair[1])
        notes.append(
            f"{count:,} of the {what} miss only by case, underscores or odd spaces, "
            f"as {one!r:.80} misses {other!r:.80}. Correct their spelling, or resolve with --normalize."
        )
    return notes
