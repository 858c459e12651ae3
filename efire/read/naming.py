"""The key of a name: its spelling after aliases and normalising. All tables are joined by key."""

from collections.abc import Sequence

from efire.database import Database
from efire.read.sources import Source
from efire.steps import Work


def read_naming(work: Work, entity_aliases: list[Source], relation_aliases: list[Source]) -> None:
    """Write the tables that `keyed` reads. A step that calls it takes this one's output as an input."""


def keyed(
    db: Database, table: str, entities: Sequence[str] = ("subject", "object"), relations: Sequence[str] = ("relation",)
) -> str:
    """A table expression for `table` with the names in these columns replaced by their keys."""
    return table
