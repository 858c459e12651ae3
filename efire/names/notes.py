"""Tell the user of spellings that keep names apart."""

from efire.engine.database import Database

FEW_IN_KB = 0.05
EXAMPLES = 3


def note_variants(db: Database) -> list[str]:
    """Say which of the `entities` and `relations` --normalize would merge."""
    db.run("read/cell_macros")
    notes = []
    for table in () if db.has("normalized") else ("entities", "relations"):
        groups = db.rows(
            f"""SELECT min(key), max(key), count(*) OVER () FROM {table}
            GROUP BY hash(folded(key)) HAVING count(*) > 1 ORDER BY count(*) DESC, 1 LIMIT {EXAMPLES}"""
        )
        if groups:
            examples = "; ".join(f"{one!r:.60} and {other!r:.60}" for one, other, _ in groups)
            notes.append(
                f"Spellings that differ only in case, underscores or spacing split {groups[0][2]:,} of the {table} "
                f"({examples}). --normalize merges them."
            )
    return notes


def note_few_in_kb(db: Database) -> list[str]:
    """Say so when the `entities` of the mentions and those of the table `kb` hardly meet."""
    db.run("read/cell_macros")
    db.run("names/kb_overlap")
    ours, shared, if_folded, ours_like, theirs_like = db.rows("FROM kb_overlap")[0]
    if not theirs_like or (shared >= FEW_IN_KB * ours and if_folded <= 2 * shared):
        return []
    remedy = (
        f"with --normalize, {if_folded:,} do" if if_folded > shared else "if they should meet, use --entity-aliases"
    )
    return [
        f"Only {shared:,} of the mentions' {ours:,} entities occur in the KB; {remedy}. The mentions have "
        f"{', '.join(map(repr, ours_like)):.200}, and the KB has {', '.join(map(repr, theirs_like)):.200}."
    ]
