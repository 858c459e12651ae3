"""Which triples break a declared constraint together with a fact of the KB."""

from efire.constraints.periods import load_periods
from efire.engine.database import Database
from efire.engine.steps import Work, step


@step(reads="kb_dates constraints", writes="kb_periods")
def date_kb(work: Work) -> None:
    """Read the KB's dates, in the relations that are declared unique."""
    db = work.db
    db.run("constraints/dated_kb")
    load_periods(db)
    db.run("constraints/successions")
    db.execute(
        "CREATE VIEW kb_periods AS SELECT subject, relation, object, start, stop FROM dated JOIN successions USING (id)"
    )
    work.save("kb_periods")


def find_kb_conflicts(db: Database, triples: str) -> None:
    """Make `kb_conflicts` for the table `triples`, by id. It also reads kb, kb_periods, constraints and periods."""
    db.execute(f"CREATE VIEW claims AS FROM {triples}" + ("" if db.has("kb") else " LIMIT 0"))
    db.run("constraints/kb_conflicts")
