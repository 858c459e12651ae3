"""Learn a model from judged facts: a logistic regression on how far each weight should move from its default."""

from collections import defaultdict

import numpy as np
from scipy import sparse

from efire.engine.database import Database
from efire.engine.steps import Work, step
from efire.evidence.model import UNCALIBRATED, Model, ModelReport, chance
from efire.evidence.terms import INTERCEPT, OWN_TERMS, TERMS, term_values
from efire.evidence.traits import trait_matrix
from efire.solver.arrays import Flags, Indices, Weights

# The fewest verdicts that will do: in all, and of each kind.
ENOUGH_LABELS, ENOUGH_IN_KB = (10, 1), (200, 50)
ROUGH_BELOW = 100
FOLDS = 5
# How far the model may stray from the defaults (scikit-learn's C). Cross-validation picks one.
FREEDOMS = (0.03, 0.1, 0.3)
# How far a term's weight is expected to stray, as a share of its default.
TERM_SPREAD = 0.5
# The default log-odds are a column this much larger than the rest, which all but frees their slope from the penalty.
SLOPE_SPREAD, LEAST_SLOPE = 10, 0.1
# Imagined judgements that bear the defaults out, at these log-odds, so that a few real ones cannot move them far.
ANCHORS, ANCHOR_WEIGHT = np.array([-2.0, 2.0]), 5


@step(
    reads="standings terms triples entities relations kb_facts unique_slots",
    may_read="periods votes",
    may_write="model.json",
    summarised=True,
)
def fit_model(work: Work) -> ModelReport:
    """Learn probabilities, if the labels or else the KB judge enough candidates."""
    db = work.db
    db.run("evidence/verdicts")
    if _enough(db, "judged_by_labels", *ENOUGH_LABELS):
        model = _learn_from_labels(db)
        if model.judgements < ROUGH_BELOW:
            work.note(f"Probabilities rest on {model.judgements} labels and are rough. `efire review` asks for more.")
    elif _enough(db, "judged_by_kb", *ENOUGH_IN_KB):
        model = _learn_from_kb(db)
        work.note(
            f"Probabilities rest on {model.judgements:,} candidates in unique slots that the KB fills, and are rough. "
            "Labels are a better guide: see `efire review`."
        )
    else:
        return {}
    model.save(work.folder)
    return model.summary()


def _enough(db: Database, verdicts: str, in_all: int, of_each: int) -> bool:
    right, wrong = db.rows(f"SELECT count(*) FILTER (correct), count(*) FILTER (NOT correct) FROM {verdicts}")[0]
    return bool(right + wrong >= in_all and min(right, wrong) >= of_each)


def _learn_from_labels(db: Database) -> Model:
    correct, lot = db.arrays("SELECT correct, lot FROM judged_by_labels ORDER BY id").values()
    terms = _default_terms(db, "judged_by_labels")
    traits, named = trait_matrix(db, "judged_by_labels")
    weighted = np.c_[SLOPE_SPREAD * (INTERCEPT + terms.sum(axis=1)), TERM_SPREAD * terms]
    rows = sparse.hstack([sparse.csr_array(weighted), traits], format="csr")
    freedom = min(FREEDOMS, key=lambda each: _held_out_loss(rows, correct, lot % FOLDS, each))
    intercept, learnt = _regress(rows, correct, freedom)

    slope = SLOPE_SPREAD * learnt[0]
    factors, shifts = np.split(learnt[1:], [len(TERMS)])
    intercepts: dict[str, dict[str, float]] = defaultdict(dict)
    for (kind, key, spread), shift in zip(named, shifts, strict=True):
        intercepts[kind][key] = round(spread * shift, 4)
    model = UNCALIBRATED.scaled(slope + TERM_SPREAD * factors, intercept + slope * INTERCEPT)
    return model.model_copy(update={"judgements": len(correct), "traits": dict(intercepts)})


def _learn_from_kb(db: Database) -> Model:
    """Only the scale is learnt, so the order stays: a KB's verdicts come from a few relations and its own entities."""
    from scipy.optimize import brentq

    def own_log_odds(terms: Weights) -> Weights:
        """The other terms hold the KB's answer."""
        return np.asarray(INTERCEPT + terms[:, : len(OWN_TERMS)].sum(axis=1))

    correct = db.arrays("SELECT correct FROM judged_by_kb ORDER BY id")["correct"]
    rows = sparse.csr_array(SLOPE_SPREAD * own_log_odds(_default_terms(db, "judged_by_kb"))[:, None])
    intercept, learnt = _regress(rows, correct, max(FREEDOMS))
    slope = max(SLOPE_SPREAD * learnt[0], LEAST_SLOPE)

    # A KB confirms right facts more readily than it refutes wrong ones, so that intercept is too high. The share of the
    # strongest true facts that it holds tells how many are true in all (Elkan and Noto, 2008), and that sets the level.
    terms = _default_terms(db, "judgeable")
    own, known = own_log_odds(terms), db.arrays("SELECT in_kb FROM judgeable ORDER BY id")["in_kb"]
    strongest = own >= np.quantile(own, 0.9)
    coverage = (known[strongest].sum() + 1) / (chance(intercept + slope * own[strongest]).sum() + 1)
    true = min(known.sum() / min(coverage, 1), chance(intercept + slope * own).sum())
    level = brentq(lambda base: chance(base + slope * terms.sum(axis=1)).sum() - true, -500, 500)
    model = UNCALIBRATED.scaled(np.full(len(TERMS), slope), level)
    return model.model_copy(update={"judged_by": "kb", "judgements": len(correct)})


def _default_terms(db: Database, table: str) -> Weights:
    ids, columns = db.arrays(f"SELECT id FROM {table} ORDER BY id")["id"], term_values(db)
    return np.column_stack([term.weight * columns[name][ids] for name, term in TERMS.items()])


def _held_out_loss(rows: sparse.csr_array, correct: Flags, fold: Indices, freedom: float) -> float:
    loss = 0.0
    for number in np.unique(fold):
        held = fold == number
        intercept, learnt = _regress(rows[~held], correct[~held], freedom)
        log_odds = rows[held] @ learnt + intercept
        loss += np.logaddexp(0, np.where(correct[held], -log_odds, log_odds)).sum()
    return round(loss, 4)


def _regress(rows: sparse.csr_array, correct: Flags, freedom: float) -> tuple[float, Weights]:
    """The intercept and the weights. The first column must be the default log-odds times SLOPE_SPREAD."""
    from sklearn.linear_model import LogisticRegression

    anchors = np.zeros((2 * len(ANCHORS), rows.shape[1]))
    anchors[:, 0] = SLOPE_SPREAD * np.tile(ANCHORS, 2)
    fitted = LogisticRegression(C=freedom, solver="newton-cg", tol=1e-7).fit(
        sparse.vstack([rows, sparse.csr_array(anchors)], format="csr"),
        np.r_[correct, np.repeat([True, False], len(ANCHORS))],
        sample_weight=np.r_[np.ones(len(correct)), ANCHOR_WEIGHT * chance(np.r_[ANCHORS, -ANCHORS])],
    )
    return fitted.intercept_[0], fitted.coef_[0]
