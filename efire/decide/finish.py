"""What follows the ILP: add the doubtful candidates that break nothing, and cut at the precision asked for."""

from typing import TypedDict

import numpy as np

from efire.constraints.conflicts import Triples
from efire.constraints.entity_types import with_best_types, with_tags
from efire.constraints.slots import Slots
from efire.engine.database import Database
from efire.engine.steps import SETTING, Work, step
from efire.solver.arrays import Flags, flags

SURE_RULE = 0.8


class ImpliedReport(TypedDict):
    implied_candidates: int


@step(
    reads="candidates chosen mined_rules entities relations",
    may_read="labels periods",
    writes="candidates",
    summarised=True,
)
def imply(work: Work, cut: float) -> ImpliedReport:
    """Add what the facts imply by a mined rule. Nobody stated it, so it is at most doubtful."""
    db = work.db
    db.run("decide/implied", sure=SURE_RULE, cut=cut)
    db.write(f"(SELECT {stored_columns(db)} FROM extended ORDER BY id)", work.folder / "candidates.parquet")
    return {"implied_candidates": db.value("SELECT count(*) FROM implied")}


@step(reads="candidates chosen slots.npz", may_read="periods tags", writes="chosen", may_write="candidates")
def admit_doubtful(work: Work, *, keep_doubtful: bool = SETTING, min_precision: float | None = SETTING) -> None:
    """Take the doubtful candidates, best first, that conflict with nothing taken before them."""
    db = work.db
    triples = Triples.from_table(db, "candidates", Slots.load(work.file("slots.npz")))
    typed, count = with_tags(db, triples), len(triples.subject)
    pinned = db.arrays("SELECT status = 'pinned' AS pinned FROM candidates ORDER BY id")["pinned"]
    believed = pinned | flags(db.arrays("SELECT id FROM chosen")["id"], count)

    def opposed(accepted: Flags) -> Flags:
        return typed.problem.opposed(with_best_types(typed, accepted))[:count] | triples.self_conflicting

    proposed = db.arrays("SELECT id FROM candidates WHERE status = 'doubtful' ORDER BY implied, weight DESC, id")["id"]
    accepted = believed | triples.problem.greedy(proposed[~opposed(believed)[proposed]]) if len(proposed) else believed
    if min_precision:
        accepted = pinned | _precise(db, accepted & ~pinned, min_precision)
        # A candidate whose rival was cut has no conflict left to be rejected for.
        db.load("imprecise", id=np.flatnonzero(~accepted & ~opposed(accepted)))
        db.run("decide/settled")
        db.write(f"(SELECT {stored_columns(db)} FROM settled)", work.folder / "candidates.parquet")
        if not (accepted & ~pinned).any():
            work.note(f"No set of facts is expected to be {min_precision:.0%} right. Lower --min-precision.")
    ids = np.flatnonzero(accepted & ~pinned)
    db.load("admitted", id=ids, doubtful=~believed[ids] & (not keep_doubtful and not min_precision))
    db.write("admitted", work.folder / "chosen.parquet")


@step(reads="periods candidates chosen unique_slots", writes="periods")
def end_periods(work: Work) -> None:
    """Give a fact with no end the start of its successor."""
    work.db.run("decide/ended_periods")
    work.db.write("ended_periods", work.folder / "periods.parquet")


@step(reads="kb_conflicts beliefs standings entities relations", may_write="corrections corrections.csv")
def list_corrections(work: Work) -> None:
    """List the well-supported candidates that contradict the KB."""
    work.db.run("decide/corrections")
    if count := work.db.value("SELECT count(*) FROM corrections"):
        work.save("corrections")
        work.db.write_for_spreadsheets("corrections", work.folder / "corrections.csv")
        work.note(f"The KB may be wrong: corrections.csv lists {count:,} well-supported candidates that contradict it.")


def stored_columns(db: Database) -> str:
    return ", ".join(name for name in db.columns("candidates") if db.has("candidates", name))


def _precise(db: Database, among: Flags, precision: float) -> Flags:
    """The most of these, best first and ties together, whose mean probability reaches `precision`."""
    ids, probability, weight = db.arrays(
        "SELECT id, probability, round(weight, 6) FROM candidates WHERE weight > 0 AND NOT implied ORDER BY 3 DESC, id"
    ).values()
    ids, probability, weight = ids[among[ids]], probability[among[ids]], weight[among[ids]]
    sizes = np.arange(1, len(ids) + 1)
    allowed = (probability.cumsum() >= precision * sizes) & (np.diff(weight, append=-1) != 0)
    return flags(ids[: sizes[allowed].max(initial=0)], len(among))
