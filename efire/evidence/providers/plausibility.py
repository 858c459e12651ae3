"""How well a triple fits the graph: the KB, with the run's surest facts where they add much to it."""

from typing import TypedDict

import numpy as np

from efire.engine.database import constant
from efire.engine.steps import Work, step
from efire.evidence.graph.features import WORDINGS
from efire.evidence.graph.graph import Facts
from efire.evidence.graph.judge import Judge
from efire.evidence.graph.tables import Numbering
from efire.evidence.provider import Provider, Term, save_arrays
from efire.solver.arrays import Weights

# A smaller graph has nothing to teach.
LEAST_FACTS = 100
SURE = 0.25
# The surest facts join the KB if they are this many against its own. Fewer would bring more mistakes than news.
LEAST_ADDED = 0.25
# What the run learns from itself alone partly repeats its own evidence.
SELF_TAUGHT = 0.5
# A feature that takes this much off the log-odds is worth a note.
TELLING = 0.5
# A graph can be a poor guide to what it lacks, so this is the most that it adds or takes.
MOST = 4
# Only candidates whose entities the KB knows this well can be compared with its facts, and it takes this many.
WELL_KNOWN, LEAST_COMPARED = 5, 100


class PlausibilityReport(TypedDict):
    # The share of the candidates that fit the KB worse than its own facts do.
    implausible: float


@step(reads="beliefs entities relations kb_names kb_facts", may_write="terms", summarised=True)
def judge_plausibility(work: Work) -> PlausibilityReport:
    """Learn what the graph's facts look like, and compare each candidate with them."""
    db, numbering = work.db, Numbering.load(work.db)
    candidates, kb = numbering.candidates(db).facts, numbering.kb(db)
    new = ~db.arrays("SELECT in_kb FROM beliefs")["in_kb"]
    sure, known = candidates.take(new & (candidates.weight > SURE)), np.isin(kb.facts.relation, candidates.relation)
    alone = known.sum() >= LEAST_FACTS and len(sure.weight) < LEAST_ADDED * known.sum()
    graph = kb if alone else numbering.graph(Facts.joined(kb.facts, sure))
    relevant = np.isin(graph.facts.relation, candidates.relation)
    if relevant.sum() < LEAST_FACTS:
        return {"implausible": 0}
    taught = known.sum() >= LEAST_FACTS
    judge = Judge(graph, numbering.words(db), relevant, np.arange(len(relevant)) < len(known) * taught)

    features = judge.describe(candidates)
    scorer = judge.learn(features, candidates.weight, new)
    # Against the likely candidates that are new, which the KB may know far less well than it does its own facts.
    typical = np.einsum("i,ij", shares := new * candidates.weight + 1e-9, features) / shares.sum()
    fit = features @ scorer.weights
    value = np.clip(fit - typical @ scorer.weights, -MOST, MOST) * (1 if taught else SELF_TAUGHT)
    features -= typical
    features *= scorer.weights
    worst = np.where(value < -TELLING, features.argmin(axis=1) + 1, 0)
    origin = "the KB" if alone else "the KB and the surest facts" if len(known) else "the surest facts"
    wordings = constant([f"by {origin}, {words}" for words in WORDINGS])
    save_arrays(work, f"id, fit, {wordings}[worst] AS fit_note", fit=value, worst=worst)
    degree = kb.seats.sum(axis=1)
    compared = np.minimum(degree[candidates.subject], degree[candidates.object]) >= WELL_KNOWN
    like = np.minimum(degree[judge.hidden.subject], degree[judge.hidden.object]) > WELL_KNOWN
    return {
        "implausible": _wrong_share(fit[compared], scorer.facts[like] @ scorer.weights) * compared.mean()
        if taught
        else 0
    }


def _wrong_share(candidates: Weights, facts: Weights) -> float:
    """Wrong candidates seldom beat the median fact, and half of the right ones do."""
    if min(len(candidates), len(facts)) < LEAST_COMPARED:
        return 0
    return float(max(1 - 2 * np.mean(candidates >= np.median(facts)), 0))


PROVIDER = Provider(
    judge_plausibility,
    {
        "fit": Term(
            0.65,
            "how like the facts of the KB, or the surest ones, it is: by its entities' values, paths and names",
            "it is unlike the graph's facts",
        ),
    },
    switch="plausibility",
)
