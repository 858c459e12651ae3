"""Score ranked facts against gold ones."""

from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from efire.engine.database import Database
from efire.engine.steps import Info, Work, step
from efire.errors import InputError
from efire.read.keys import NAMING, keyed

METRICS = ("p25", "ap", "max_f1")
LOW_RECALL = 0.25
CUTS = (10, 100, 300, 1000, 3000)


class EvaluationReport(TypedDict):
    metrics: dict[str, float]


@step(reads="facts gold", may_read=f"doubtful labels {NAMING}", writes="curve", summarised=True)
def evaluate(work: Work) -> EvaluationReport:
    """Score the facts against the gold."""
    metrics = measure(work.db)
    work.save("curve")
    return {"metrics": metrics}


def measure(db: Database, ranking: str = "ranking") -> dict[str, float]:
    """The metrics of a ranking against `gold`, without the pairs in `labels`. Leaves the table `curve`.

    `METRICS` are of all of it, and precision, recall and F1 of its part that is not `doubtful`.
    """
    db.run("runs/ranking")
    db.execute(f"CREATE OR REPLACE VIEW keyed_facts AS FROM {keyed(db, ranking)}")
    db.run("runs/curve")
    if not (gold := db.value("SELECT count(*) FROM scored_gold")):
        raise InputError("The gold set has no fact to score against, NA and labelled pairs aside. Give it some.")
    values = curve_metrics(gold=gold, **db.arrays("SELECT facts, hits FROM curve ORDER BY rank"))
    facts, hits = _believed(db)
    decided = {"precision": hits / max(facts, 1), "recall": hits / gold, "f1": 2 * hits / (facts + gold)}
    return {name: round(float(value), 9) for name, value in (dict(zip(METRICS, values, strict=True)) | decided).items()}


def _believed(db: Database) -> tuple[int, int]:
    [(facts, hits)] = db.rows("SELECT count(*), count(*) FILTER (correct) FROM graded_facts WHERE NOT doubtful")
    return facts, hits


def curve_metrics(facts: NDArray[Any], hits: NDArray[Any], gold: float) -> NDArray[np.float64]:
    """`METRICS`, from the number of facts and of correct ones down to each rank."""
    precision, recall = hits / np.maximum(facts, 1), hits / gold
    p25 = (np.diff(np.minimum(recall, LOW_RECALL), prepend=0) * precision).sum() / LOW_RECALL
    ap = (np.diff(recall, prepend=0) * precision).sum()
    return np.array([p25, ap, np.max(2 * hits / (facts + gold), initial=0)])


def scorecard(db: Database, ranking: str = "ranking") -> Info:
    """`measure`, with the counts behind it. A tie that spans a cut of `precision_at` counts pro rata."""
    metrics = measure(db, ranking)
    counts, hits = (np.r_[0, each] for each in db.arrays("SELECT facts, hits FROM curve ORDER BY rank").values())
    facts, correct = _believed(db)
    return metrics | {
        "facts": facts,
        "correct": correct,
        "gold": db.value("SELECT count(*) FROM scored_gold"),
        "precision_at": {cut: float(np.interp(cut, counts, hits) / cut) for cut in CUTS if cut <= counts[-1]},
    }


def protocol(db: Database) -> Info:
    """How the last `measure` was taken, and how many of its gold facts the KB holds, if there is one."""
    gold = db.value("SELECT count(*) FROM scored_gold")
    sentence = (
        f"Each distinct triple other than NA counts once, tied facts enter the curve together, and recall is over all "
        f"{gold:,} gold facts, extracted or not."
    )
    if pairs := db.value("SELECT count(*) FROM labelled_pairs WHERE subject <= object"):
        sentence += f" Labelled entity pairs ({pairs:,}) are left out of both the facts and the gold."
    overlap = None
    if db.has("kb"):
        overlap = db.value("SELECT count(*) FROM scored_gold SEMI JOIN kb USING (subject, relation, object)")
    return {"protocol": sentence, "gold_in_kb": overlap}


def overlap_sentence(card: Info) -> str:
    if (shared := card["gold_in_kb"]) is None:
        return ""
    if not shared:
        return "The KB holds none of the gold facts."
    return f"The KB holds {shared:,} of the gold facts ({shared / card['gold']:.1%}), which can flatter the result."
