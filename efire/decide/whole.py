"""An n-ary fact is a node with a triple for each role. It is kept, doubted or dropped whole."""

import numpy as np

from efire.constraints.conflicts import Triples
from efire.constraints.entity_types import with_best_types, with_tags
from efire.constraints.slots import Slots
from efire.decide.finish import stored_columns
from efire.engine.steps import SETTING, Work, step
from efire.solver.arrays import Flags, Indices, flags, least
from efire.solver.problem import Problem


@step(reads="candidates chosen entities relations slots.npz", may_read="periods tags", may_write="chosen candidates")
def keep_whole(work: Work, *, keep_doubtful: bool = SETTING, min_precision: float | None = SETTING) -> None:
    """Drop the n-ary facts that have lost a triple, and take what only they stood in the way of."""
    db = work.db
    db.run("decide/nodes")
    if not db.rows("FROM nodes LIMIT 1"):
        return
    unit, pinned, contending, chosen, doubtful, weight = db.arrays(
        "SELECT * EXCLUDE (id) FROM units ORDER BY id"
    ).values()
    triples = Triples.from_table(db, "candidates", Slots.load(work.file("slots.npz")))
    typed, count = with_tags(db, triples), len(unit)

    def opposed(accepted: Flags) -> Flags:
        return typed.problem.opposed(with_best_types(typed, accepted))[:count] | triples.self_conflicting

    def throughout(holds: Flags) -> Flags:
        return np.asarray(np.bincount(unit, ~holds)[unit] == 0)

    accepted = pinned | throughout(pinned | chosen)
    # A set that was cut to a precision takes no more.
    if not min_precision:
        free = np.flatnonzero(throughout(pinned | (contending & ~opposed(accepted))) & ~accepted)
        weakest = least(unit[free], weight[free], unit.max() + 1, np.inf)
        turn = np.argsort(np.argsort(-weakest, kind="stable"))[unit[free]]
        accepted |= flags(free[_greedy(triples.problem.subset(free), turn)], count)
    kept, doubted = (
        np.flatnonzero(accepted & ~pinned),
        ~throughout(~doubtful) & (not keep_doubtful and not min_precision),
    )
    db.load("kept", id=kept, doubtful=doubted[kept])
    db.write("kept", work.folder / "chosen.parquet")
    db.load("incomplete", id=np.flatnonzero(contending & ~accepted & ~opposed(accepted)))
    db.run("decide/whole_candidates")
    db.write(f"(SELECT {stored_columns(db)} FROM whole_candidates)", work.folder / "candidates.parquet")


def _greedy(problem: Problem, turn: Indices) -> Flags:
    """Take each unit in its turn, if it conflicts with nothing taken nor with itself.

    Halving finds those that need no decision many at a time.
    """
    accepted = np.zeros(len(turn), bool)
    if not problem.opposed(~accepted).any():
        return ~accepted
    if turn.min() < turn.max():
        early = turn <= (turn.min() + turn.max()) // 2
        accepted[early] = _greedy(problem.subset(np.flatnonzero(early)), turn[early])
        late = ~early & ~np.isin(turn, turn[problem.opposed(accepted)])
        accepted[late] = _greedy(problem.subset(np.flatnonzero(late)), turn[late])
    return accepted
