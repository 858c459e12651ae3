"""What follows the ILP: add the facts that its answer implies, and cut it at the precision asked for."""

import numpy as np

from efire.conflicts import Triples
from efire.constraints.slots import Slots
from efire.database import Database
from efire.entity_types import with_best_types, with_tags
from efire.solver.problem import Flags, flags
from efire.steps import Info, Output, Work

SURE_RULE = 0.8


def finish(
    work: Work,
    names: Output,
    labels: list[Output],
    constraints: Output,
    decided: Output,
    described: Output,
    weighed: Output,
    solved: Output,
    *,
    min_precision: float | None,
) -> Info:
    """Write `candidates` anew, and the `outcomes` that say which are accepted."""
    db = work.db
    db.execute("ALTER VIEW candidates RENAME TO weighed; ALTER VIEW chosen RENAME TO solved")
    db.run("labels_or_none")
    db.run("plus_implied", sure=SURE_RULE)
    triples = Triples.from_table(db, "extended", Slots.load(constraints.folder))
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
    db.run("plus_outcomes")
    db.execute(f"CREATE VIEW candidates AS SELECT {', '.join(db.columns('weighed'))} FROM settled")
    work.save("candidates", "outcomes")

    empty = min_precision and not (accepted & ~pinned).any()
    notes = [f"No set of facts is expected to be {min_precision:.0%} right. Lower --min-precision."] if empty else []
    return {"summary": {"implied_facts": int((accepted & implied).sum())}, "notes": notes}


def list_chosen(work: Work, finished: Output) -> None:
    """Write `chosen`, in place of the ILP's."""
    work.db.execute(
        "CREATE VIEW chosen AS SELECT id FROM candidates JOIN outcomes USING (id) WHERE accepted AND status = 'open'"
    )
    work.save("chosen")


def _precise(db: Database, among: Flags, precision: float) -> Flags:
    """The most of these facts, best first and ties together, whose mean probability reaches `precision`."""
    ids, probability, weight = db.arrays(
        "SELECT id, probability, round(weight, 6) AS rounded FROM extended WHERE weight > 0 ORDER BY rounded DESC, id"
    ).values()
    ids, probability, weight = ids[among[ids]], probability[among[ids]], weight[among[ids]]
    sizes = np.arange(1, len(ids) + 1)
    allowed = (probability.cumsum() >= precision * sizes) & (np.diff(weight, append=-1) != 0)
    return flags(ids[: sizes[allowed].max(initial=0)], len(among))
