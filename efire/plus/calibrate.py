"""Learn the weights from judged facts: a logistic regression on how far each should move from its default."""

from collections import defaultdict

import numpy as np
from scipy import sparse

from efire.database import Database
from efire.plus.model import Model
from efire.plus.terms import INTERCEPT, OWN_TERMS, TERMS
from efire.plus.traits import trait_matrix
from efire.solver.problem import Flags, Indices, Weights
from efire.steps import Info, Output, Work

# For each judge, the fewest verdicts in all and of each kind.
ENOUGH = {"labels": (10, 1), "kb": (200, 50)}
ROUGH_BELOW = 100
FOLDS = 5
# How far the model may stray from the defaults (scikit-learn's C). Cross-validation picks one.
FREEDOMS = (0.03, 0.1, 0.3, 1.0)
# How far a term's weight is expected to stray, as a share of its default.
TERM_SPREAD = 0.5
# The default log-odds are a column this much larger than the rest, which all but frees their slope from the penalty.
SLOPE_SPREAD = 10
# Imagined judgements that bear the defaults out, at these log-odds, so that a few real ones cannot move them far.
ANCHORS, ANCHOR_WEIGHT = np.array([-2.0, 2.0]), 5


def fit_model(work: Work, names: Output, decided: Output, gathered: Output, described: Output) -> Info:
    """Write model.json, if the labels or else the KB judge enough candidates."""
    db = work.db
    db.run("plus_verdicts")
    for judge, (in_all, of_each) in ENOUGH.items():
        db.execute(f"CREATE OR REPLACE TABLE verdicts AS FROM judged_by_{judge} ORDER BY id")
        correct, lot = db.arrays("SELECT correct, lot FROM verdicts ORDER BY id").values()
        right, count = int(correct.sum()), len(correct)
        if count >= in_all and min(right, count - right) >= of_each:
            model, log_loss = _learn(db, judge, correct, lot % FOLDS)
            model.save(work.folder)
            found = {"judged_by": judge, "judgements": count, "right": right, "held_out_log_loss": round(log_loss, 4)}
            return {"calibrated": True, "summary": {"calibration": found}, "notes": _notes(judge, count)}
    return {"calibrated": False}


def _notes(judge: str, count: int) -> list[str]:
    if judge == "kb":
        return [
            f"Probabilities rest on {count:,} candidates in unique slots that the KB fills, which may not be like the "
            "rest. Labels are a better guide: see `efire review`."
        ]
    return [f"Probabilities rest on {count} labels and are rough. `efire review` asks for more."] * (
        count < ROUGH_BELOW
    )


def _learn(db: Database, judge: str, correct: Flags, fold: Indices) -> tuple[Model, float]:
    columns = db.arrays(f"SELECT {', '.join(TERMS)} FROM verdicts ORDER BY id")
    terms = np.column_stack([term.weight * columns[name] for name, term in TERMS.items()])
    if judge == "kb":
        # The other terms hold the KB's answer, and its verdicts come from too few relations to say much of traits.
        terms[:, len(OWN_TERMS) :] = 0
        traits, named = sparse.csr_array((len(correct), 0)), []
    else:
        traits, named = trait_matrix(db, "verdicts")
    default = INTERCEPT + terms.sum(axis=1, keepdims=True)
    rows = sparse.hstack([sparse.csr_array(np.c_[SLOPE_SPREAD * default, TERM_SPREAD * terms]), traits], format="csr")

    log_loss, freedom = min((_held_out_loss(rows, correct, fold, each), each) for each in FREEDOMS)
    intercept, learnt = _regress(rows, correct, freedom)
    slope = max(SLOPE_SPREAD * learnt[0], 0.01)
    factors, shifts = np.split(learnt[1:], [len(TERMS)])
    intercepts: dict[str, dict[str, float]] = defaultdict(dict)
    for (kind, key, spread), shift in zip(named, shifts, strict=True):
        intercepts[kind][key] = round(spread * shift, 4)
    weights = {
        name: round(term.weight * (slope + TERM_SPREAD * factor), 4)
        for (name, term), factor in zip(TERMS.items(), factors, strict=True)
    }
    base = round(intercept + slope * INTERCEPT, 4)
    return Model(judged_by=judge, judgements=len(correct), intercept=base, weights=weights, traits=intercepts), log_loss


def _held_out_loss(rows: sparse.csr_array, correct: Flags, fold: Indices, freedom: float) -> float:
    loss = 0.0
    for number in np.unique(fold):
        held = fold == number
        intercept, learnt = _regress(rows[~held], correct[~held], freedom)
        log_odds = rows[held] @ learnt + intercept
        loss += np.logaddexp(0, np.where(correct[held], -log_odds, log_odds)).sum()
    return float(loss / len(correct))


def _regress(rows: sparse.csr_array, correct: Flags, freedom: float) -> tuple[float, Weights]:
    from sklearn.linear_model import LogisticRegression

    anchors = np.zeros((2 * len(ANCHORS), rows.shape[1]))
    anchors[:, 0] = SLOPE_SPREAD * np.tile(ANCHORS, 2)
    chance = 1 / (1 + np.exp(-ANCHORS))
    fitted = LogisticRegression(C=freedom, solver="newton-cg", tol=1e-7).fit(
        sparse.vstack([rows, sparse.csr_array(anchors)], format="csr"),
        np.r_[correct, np.repeat([True, False], len(ANCHORS))],
        sample_weight=np.r_[np.ones(len(correct)), ANCHOR_WEIGHT * chance, ANCHOR_WEIGHT * (1 - chance)],
    )
    return fitted.intercept_[0], fitted.coef_[0]
