"""What other facts, extracted or in the KB, say of each triple."""

import numpy as np

from efire.conflicts import Triples
from efire.constraints.slots import Slots
from efire.database import Database
from efire.errors import InputError
from efire.plus.terms import INTERCEPT, OWN_TERMS
from efire.read.naming import keyed
from efire.steps import Info, Output, Work


def put_in_context(
    work: Work,
    naming: Output,
    names: Output,
    constraints: Output,
    decided: Output,
    gathered: Output,
    *,
    context: bool,
    rules: bool,
    hierarchies: bool,
    contains: tuple[str, ...],
    part_of: tuple[str, ...],
) -> Info:
    """Write `features`, with a column for each term, the `mined_rules` and the `hierarchies`."""
    db = work.db
    own = " + ".join(f"{term.weight} * {name}" for name, term in OWN_TERMS.items())
    # Labels stay out of this, or the model would learn from terms that already hold its answers.
    db.execute(
        f"""CREATE TABLE believed AS
        SELECT id, subject, relation, object, false AS overrules, 1 / (1 + exp(-({INTERCEPT} + {own}))) AS belief
        FROM own_terms WHERE eligible ORDER BY id"""
    )
    _load_clashes(db, Slots.load(constraints.folder))
    db.run("plus_types", context=context)
    db.run("plus_rules", rules=rules)
    _declare_hierarchies(db, contains, part_of)
    db.run("plus_hierarchies", hierarchies=hierarchies)
    db.run("plus_features")
    work.save("features", "mined_rules", "hierarchies")
    found = db.values("SELECT name FROM hierarchies JOIN relations ON id = relation ORDER BY name")
    return {"summary": {"hierarchies": found, "mined_rules": db.value("SELECT count(*) FROM mined_rules")}}


def _load_clashes(db: Database, slots: Slots) -> None:
    """Make `clashes`: at each end of a triple, the share of the entity's other evidence that clashes with it."""
    ids, subject, relation, object_, overrules, belief = db.arrays("FROM believed").values()
    problem = Triples(slots, subject, relation, object_, overrules).problem
    fact, seat = problem.seats.nonzero()
    against = (problem.clashes @ (belief @ problem.seats))[seat]
    others = np.bincount(np.r_[subject, object_], np.r_[belief, belief])[problem.entity[seat]] - belief[fact]
    db.load("clashes", id=ids, share=np.bincount(fact, against / (others + 0.5), len(ids)).astype(float))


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
