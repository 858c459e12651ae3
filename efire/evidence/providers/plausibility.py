"""How well a triple fits the KB, and the graph that the run's surest facts make with it."""

from typing import TypedDict

import numpy as np

from efire.engine.database import Database, constant
from efire.engine.steps import Work, step
from efire.evidence.graph.features import WORDINGS
from efire.evidence.graph.graph import Facts
from efire.evidence.graph.judge import Judge
from efire.evidence.graph.tables import Numbering
from efire.evidence.provider import Provider, Term, save_terms
from efire.solver.problem import Flags

# A smaller graph has nothing to teach.
LEAST_FACTS = 100
SURE = 0.25
# A feature that takes this much off the log-odds is worth a note.
TELLING = 0.5
# A graph can be a poor guide to what it lacks, so this is the most that it adds or takes.
MOST = 4
# Only candidates whose entities the KB knows this well can be compared with its facts, and it takes this many.
WELL_KNOWN, LEAST_COMPARED = 5, 100

GRAPHS = {"kb_fit": "by the KB", "graph_fit": "by the surest facts"}


class PlausibilityReport(TypedDict):
    # The share of the candidates that fit the KB worse than its own facts do.
    implausible: float


@step(reads="beliefs entities relations kb_names kb_facts", writes="terms", summarised=True)
def judge_plausibility(work: Work) -> PlausibilityReport:
    """Learn what the graph's facts look like, and compare each candidate with them."""
    db, implausible = work.db, 0.0
    db.execute("CREATE TABLE judged AS SELECT id, 0 AS kb_fit, 0 AS graph_fit FROM beliefs ORDER BY id")
    if db.value("SELECT count(*) + (SELECT count(*) FROM kb_facts) FROM beliefs") >= LEAST_FACTS:
        numbering = Numbering.load(db)
        candidates = numbering.facts(db, "SELECT subject, relation, object, round(belief, 6) FROM beliefs ORDER BY id")
        kb = numbering.facts(db, "SELECT *, 1 FROM kb_facts ORDER BY ALL")
        new = numbering.graph(kb).weight_of(candidates) == 0
        sure = candidates.take(new & (candidates.weight > SURE))
        implausible = _add_term(db, "kb_fit", numbering, kb, candidates, new)
        _add_term(db, "graph_fit", numbering, Facts.joined(kb, sure), candidates, new)
    save_terms(work, "judged")
    return {"implausible": implausible}


def _add_term(db: Database, term: str, numbering: Numbering, facts: Facts, candidates: Facts, new: Flags) -> float:
    """Add the term's columns to `judged`. Return the share of the candidates that are implausible."""
    if np.isin(facts.relation, candidates.relation).sum() < LEAST_FACTS:
        return 0
    graph = numbering.graph(facts)
    judge = Judge(graph, numbering.words, np.unique(candidates.relation))
    features = judge.describe(candidates)
    scorer = judge.learn(features[new], candidates.weight[new])
    parts = scorer.parts(features)
    fit = parts.sum(axis=1)
    # Against the likely candidates that are new, which the KB may know far less well than it does its own facts.
    parts -= np.average(parts, axis=0, weights=new * candidates.weight + 1e-9)
    value = np.round(np.clip(parts.sum(axis=1), -MOST, MOST), 6)
    db.load("fits", value=value, worst=np.where(value < -TELLING, parts.argmin(axis=1) + 1, 0))
    wordings = constant([f"{GRAPHS[term]}, {words}" for words in WORDINGS])
    db.execute(
        f"CREATE OR REPLACE TABLE judged AS "
        f"SELECT judged.* REPLACE (value AS {term}), {wordings}[worst] AS {term}_note FROM judged POSITIONAL JOIN fits"
    )

    degree = graph.seats.sum(axis=1)
    compared = np.minimum(degree[candidates.subject], degree[candidates.object]) >= WELL_KNOWN
    like = np.minimum(degree[judge.hidden.subject], degree[judge.hidden.object]) > WELL_KNOWN
    if min(compared.sum(), like.sum()) < LEAST_COMPARED:
        return 0
    # Wrong candidates seldom beat the median fact, and half of the right ones do.
    right = 2 * np.mean(fit[compared] >= np.median(scorer.of_facts[like]))
    return float(max(1 - right, 0) * compared.mean())


PROVIDER = Provider(
    judge_plausibility,
    {
        "kb_fit": Term(
            0.55,
            "how like the KB's facts it is, by its entities' values, paths and names",
            "it is unlike the KB's facts",
        ),
        "graph_fit": Term(
            0.3, "how like the graph's surest facts it is, in the same ways", "it is unlike the graph's surest facts"
        ),
    },
    switch="plausibility",
)
