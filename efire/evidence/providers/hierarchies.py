"""In a hierarchy, an entity's containers lie on one chain."""

from typing import TypedDict

from efire.engine.database import Database
from efire.engine.steps import SETTING, Work, step
from efire.errors import InputError
from efire.evidence.provider import Provider, Term, save_terms
from efire.read.keys import NAMING, keyed


class HierarchiesReport(TypedDict):
    hierarchies: list[str]


@step(
    reads="beliefs kb_facts kb_names one_way_relations entities relations",
    may_read=NAMING,
    writes="terms hierarchies",
    summarised=True,
)
def follow_hierarchies(
    work: Work, *, contains: tuple[str, ...] = SETTING, part_of: tuple[str, ...] = SETTING
) -> HierarchiesReport:
    """Find the relations that are hierarchies, and the containers that are off their chain."""
    db = work.db
    _declare_hierarchies(db, contains, part_of)
    db.run("evidence/hierarchies")
    db.run("evidence/hierarchy_terms")
    work.save("hierarchies")
    save_terms(work, "hierarchy_terms")
    return {"hierarchies": db.values("SELECT name FROM hierarchies JOIN relations ON id = relation ORDER BY name")}


def _declare_hierarchies(db: Database, contains: tuple[str, ...], part_of: tuple[str, ...]) -> None:
    db.execute(
        "CREATE TABLE named_hierarchies AS SELECT DISTINCT unnest(?::VARCHAR[]) AS relation, unnest(?::BOOL[]) AS down",
        [*contains, *part_of],
        [True] * len(contains) + [False] * len(part_of),
    )
    db.execute(
        f"""CREATE TABLE declared_hierarchies AS SELECT h.relation AS name, id AS relation, down
        FROM (FROM {keyed(db, "named_hierarchies", entities=())}) h LEFT JOIN relations ON key = h.relation"""
    )
    if unknown := db.values("SELECT name FROM declared_hierarchies WHERE relation IS NULL ORDER BY name"):
        raise InputError(
            f"No mention has the relation {unknown[0]!r} that is declared a hierarchy. Check its spelling."
        )
    if twice := db.values("SELECT name FROM declared_hierarchies GROUP BY name HAVING count(DISTINCT down) > 1"):
        raise InputError(f"{twice[0]!r} is given to both --contains and --part-of. Keep one of the two.")


PROVIDER = Provider(
    follow_hierarchies,
    {
        "hierarchy": Term(
            1.7,
            "whether its container is on one chain with the entity's other containers",
            "it does not fit the hierarchy",
        )
    },
    switch="hierarchies",
    applies=lambda run: bool(run.paths("kb") or run.settings.contains or run.settings.part_of),
)
