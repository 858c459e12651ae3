"""Add up each candidate's terms, and say which are believed, and which can outweigh a learnt constraint."""

from dataclasses import replace
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from efire.constraints.conflicts import Triples
from efire.constraints.slots import DECLARED, Slots
from efire.engine.database import Arrays, Database
from efire.engine.steps import SETTING, Work, step
from efire.evidence.model import UNCALIBRATED, load_model
from efire.evidence.noise import NOISY, credence, leniency, noise_of
from efire.evidence.terms import DOUBTS, TERMS, term_values
from efire.solver.arrays import Flags, Weights

# The default log-odds below which a candidate is doubtful.
CUT = -1.5
# A probability of a third. The best F1 comes of cutting at half of that F1, and that is seldom far off.
LABELLED_CUT = float(np.log(1 / 2))
# Breaking a uniqueness this strong or weaker costs no more than `rivals` has already charged.
WEAK_STRENGTH, FIRMEST_STRENGTH = 0.82, 0.99
# How far above the cut a candidate of noisy input must be, to stand against a learnt constraint.
MARGIN = 1.5
LIKELY_ENOUGH, SHORT_OF = -0.9, 0.9
FIELDS = ("base", *TERMS, "leniency", "implied")


class BeliefReport(TypedDict):
    noise: float
    cut: float


@step(
    reads="standings beliefs terms support source_scales triples entities relations slots.npz",
    may_read="model.json periods votes",
    writes="candidates",
    summarised=True,
)
def weigh_evidence(work: Work, implausible: float, *, soft_constraints: bool = SETTING) -> BeliefReport:
    """Add up each candidate's terms. It has a probability if there is a model."""
    db, slots = work.db, Slots.load(work.file("slots.npz"))
    model = load_model(work.file("model.json")) if work.files["model.json"] else UNCALIBRATED
    pinned, contending, correct, eligible = db.arrays(
        "SELECT status = 'pinned', status IN ('open', 'blocked'), correct IS TRUE, eligible FROM standings"
    ).values()
    values = term_values(db)
    unexcused = Triples.from_table(db, "(SELECT *, false AS overrules FROM standings)", slots)
    noise = noise_of(db, unexcused, values, eligible, implausible)
    terms, own_odds = model.terms(db, values), values["confidence"] + values["repeats"]
    del values
    if model.is_labelled:
        trust, cut = 1.0, LABELLED_CUT
        terms["leniency"] = np.zeros(len(pinned))
    else:
        trust, cut = credence(noise), model.rescaled(CUT)
        terms["leniency"] = leniency(terms, trust)
    log_odds = np.round(sum(terms.values()), 9)
    if implausible > NOISY and not model.is_labelled:
        # The KB has told how many are wrong. The best of those mix with right ones, so the cut stops short.
        cut = max(cut, float(np.quantile(log_odds[eligible], SHORT_OF * implausible)))
    # Whatever its mentions say, a fact of the KB is not in doubt.
    lifted = np.zeros(len(pinned))
    known = db.arrays("SELECT id FROM beliefs WHERE in_kb")["id"]
    lifted[known] = np.maximum(cut + 1e-6 - log_odds[known], 0)
    terms["known"], log_odds = terms.get("known", 0) + lifted, np.round(log_odds + lifted, 9)
    # Being of the right type is no help against a rival, which is too.
    spare = log_odds - cut - trust * np.maximum(terms.get("kb_type", 0), 0)
    strong = _worth_an_exception(unexcused, eligible, own_odds, spare, trust) & soft_constraints

    # A candidate that a pin blocked through a learnt constraint is open again if it is strong.
    triples = replace(unexcused, overrules=correct | (contending & strong))
    barred = triples.self_conflicting | (triples.problem.opposed(pinned) if pinned.any() else False)
    db.show(
        "weighted",
        overrules=triples.overrules,
        barred=barred,
        log_odds=log_odds,
        doubt=_worst(terms, model.intercept),
        **terms,
    )
    fields = ", ".join(f"{name}: {name if name in terms else '0::DOUBLE'}" for name in FIELDS)
    db.execute(
        f"CREATE VIEW weighed AS SELECT overrules, barred, log_odds, doubt, {{{fields}}} AS packed FROM weighted"
    )
    _join_notes(db)
    db.run("decide/weighed_triples", doubts=list(DOUBTS.values()), cut=cut)
    db.execute(f"CREATE VIEW candidates AS SELECT * {'EXCLUDE (probability)' * (model is UNCALIBRATED)} FROM verdicts")
    work.save("candidates")
    return {"noise": round(noise, 4), "cut": round(cut, 4)}


def _worst(terms: Arrays, intercept: float) -> NDArray[np.int8]:
    """Which of DOUBTS, whose first is `base`, weighs most against each triple."""
    lowest, worst = terms["base"] - intercept, np.zeros(len(terms["base"]), np.int8)
    for number, name in enumerate(DOUBTS):
        if number and name in terms:
            worst[terms[name] < lowest] = number
            lowest = np.minimum(lowest, terms[name])
    return worst


def _join_notes(db: Database) -> None:
    """Make `notes`: the screen's on each triple, then its terms'. An aggregate of text could not spill to disk."""
    noted = db.values("SELECT DISTINCT term FROM terms WHERE note IS NOT NULL")
    rows, notes = "standings", "standings.note"
    for term in filter(noted.__contains__, TERMS):
        rows += f" LEFT JOIN (FROM terms WHERE term = '{term}' AND note IS NOT NULL) of_{term} USING (id)"
        notes += f", of_{term}.note"
    db.execute(f"CREATE TABLE notes AS SELECT nullif(concat_ws('; ', {notes}), '') AS note FROM {rows} ORDER BY id")


def _worth_an_exception(triples: Triples, eligible: Flags, own_odds: Weights, spare: Weights, trust: float) -> Flags:
    """Whether a candidate can stand against a learnt constraint. It has log-odds to `spare` above the cut.

    Either those pay for the exception, or its own scores leave it likely enough at the rate of the KB's exceptions.
    """
    spans = triples.problem.spans
    fact, place, _ = spans.listed
    contested = spans.contested(eligible)
    firmness = np.zeros(len(spare))
    np.maximum.at(firmness, fact[contested], triples.slots.firmness.diagonal()[spans.slot[place[contested]]])
    strength = np.clip(firmness % DECLARED / (DECLARED - 1), WEAK_STRENGTH, FIRMEST_STRENGTH)
    cost = MARGIN + np.log(strength / (1 - strength) * (1 - WEAK_STRENGTH) / WEAK_STRENGTH)
    exceptions = 1 - np.where(firmness % DECLARED > 0, strength, FIRMEST_STRENGTH)
    sure = own_odds + np.log(exceptions) > LIKELY_ENOUGH
    return np.asarray((spare > trust * cost) | (sure & (spare > 0)))
