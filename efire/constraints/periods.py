"""When facts hold. Uniqueness binds only where periods overlap."""

from efire.engine.database import Database
from efire.engine.steps import Work, step
from efire.errors import InputError


def load_periods(db: Database) -> None:
    """Make `periods` from the table `dated`: a triple's `id`, the `file` name and `row`, and the two bounds as text."""
    db.run("constraints/periods")
    if faults := db.values("FROM period_faults"):
        raise InputError("\n".join(faults))


@step(reads="periods", writes="periods")
def allow_succession(work: Work) -> None:
    """Let a later start in a unique slot end the open period before it."""
    save_successions(work)


def save_successions(work: Work) -> None:
    work.db.run("constraints/successions")
    work.db.write("successions", work.folder / "periods.parquet")
