"""What follows the ILP: add the facts that its answer implies, and cut it at the precision asked for."""

from typing import TypedDict

import numpy as np

from efire.constraints.conflicts import Triples
from efire.constraints.entity_types import with_best_types, with_tags
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import SETTING, Work, step
from efire.solver.problem import Flags, flags

SURE_RULE = 0.8


class FinishReport(TypedDict):
    implied_facts: int


@step(
    reads="candidates chosen entities relations slots.npz",
    may_read="labels mined_rules periods tags",
    writes="candidates chosen",
    summarised=True,
)
def finish(work: Work, *, min_precision: float | None = SETTING) -> FinishReport:
    """Add the facts that the answer implies, and cut it at the precision asked for."""
    db = work.db
    db.execute("ALTER VIEW candidates RENAME TO weighed; ALTER VIEW chosen RENAME TO solved")
    db.run("decide/implied", sure=SURE_RULE)
    triples = Triples.from_table(db, "extended", Slots.load(work.file("slots.npz")))
    typed, count = with_tags(db, triples), len(triples.subject)
    pinned, accepted, implied = db.arrays(
        "SELECT status = 'pinned', status = 'pinned' OR id IN (FROM solved), implied FROM extended ORDER BY id"
    ).values()

    def opposed() -> Flags:
        return typed.problem.opposed(with_best_types(typed, accepted))[:count] | triples.self_conflicting

    if implied.any():
        proposed = db.arrays("SELECT id FROM implied ORDER BY weight DESC, id")["id"]
        accepted |= triples.problem.greedy(proposed[~opposed()[proposed]])
    cut = np.zeros(count, bool)
    if min_precision:
        accepted = pinned | _precise(db, accepted & ~pinned, min_precision)
        # A candidate whose rival was cut has no conflict left to be rejected for.
        cut = ~accepted & ~opposed()
    db.load("outcomes", id=np.arange(count), accepted=accepted, cut=cut)
    db.run("decide/settled")
    columns = [name for name in db.columns("weighed") if db.has("candidates", name)]
    db.execute(f"CREATE VIEW candidates AS SELECT {', '.join(columns)} FROM settled")
    db.execute(
        "CREATE VIEW chosen AS SELECT id FROM settled JOIN outcomes USING (id) WHERE accepted AND status = 'open'"
    )
    work.save("candidates", "chosen")

    if min_precision and not (accepted & ~pinned).any():
        work.note(f"No set of facts is expected to be {min_precision:.0%} right. Lower --min-precision.")
    return {"implied_facts": int((accepted & implied).sum())}


def _precise(db: Database, among: Flags, precision: float) -> Flags:
    """The most of these facts, best first and ties together, whose mean probability reaches `precision`."""
    ids, probability, weight = db.arrays(
        "SELECT id, probability, round(weight, 6) AS rounded FROM extended WHERE weight > 0 ORDER BY rounded DESC, id"
    ).values()
    ids, probability, weight = ids[among[ids]], probability[among[ids]], weight[among[ids]]
    sizes = np.arange(1, len(ids) + 1)
    allowed = (probability.cumsum() >= precision * sizes) & (np.diff(weight, append=-1) != 0)
    return flags(ids[: sizes[allowed].max(initial=0)], len(among))
