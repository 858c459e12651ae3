"""Read a person's verdicts on names."""

from efire.engine.source import Source
from efire.engine.steps import Work, step
from efire.errors import InputError
from efire.read.keys import NAMING, keyed
from efire.read.tables import open_table


@step(may_read=NAMING, writes="merge_verdicts")
def read_verdicts(work: Work, sheets: list[Source]) -> None:
    """Read the rows of --merges. One that is left blank under `same` has not been judged."""
    db = work.db
    db.execute("CREATE TABLE marks (file TEXT, row BIGINT, kind TEXT, name TEXT, other TEXT, same TEXT, reversed TEXT)")
    for sheet in sheets:
        if not {"other", "merged_into"} & set(
            open_table(db, sheet, ("kind", "name", "same"), ("other", "merged_into", "reversed"))
        ):
            raise InputError(f"{sheet.name} has no column `other`. Its header must be kind, name, other, same.")
        db.execute(
            """INSERT INTO marks SELECT ?, row, lower(kind), from_text(name), from_text(coalesce(other, merged_into)),
            same, reversed FROM raw WHERE same IS NOT NULL""",
            sheet.name,
        )
    spelt = "(SELECT *, name AS spelt, other AS other_spelt FROM marks WHERE kind IS {} DISTINCT FROM 'relation')"
    ends = ("name", "other")
    entities, relations = keyed(db, spelt.format(""), ends, ()), keyed(db, spelt.format("NOT"), (), ends)
    db.execute(f"CREATE VIEW keyed_marks AS FROM {entities} UNION ALL FROM {relations}")
    db.run("names/merge_verdicts")
    if faults := db.values("FROM verdict_faults"):
        raise InputError("\n".join(faults))
    work.save("merge_verdicts")
