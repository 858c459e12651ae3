"""When facts hold. Uniqueness binds only where periods overlap."""

from efire.engine.database import Database
from efire.errors import InputError


def load_periods(db: Database) -> None:
    """Make `periods` from the table `dated`: a triple's `id`, the `file` name and `row`, and the two bounds as text."""
    db.run("constraints/periods")
    if faults := db.values("FROM period_faults"):
        raise InputError("\n".join(faults))
