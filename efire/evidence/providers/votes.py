"""Which sources give a triple, how far each is to be trusted on its relation, and which of them say the same anyway."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from efire.engine.steps import Work, step
from efire.evidence.graph.lookup import totals
from efire.evidence.provider import Provider, Term, save_terms
from efire.evidence.support import gather_support
from efire.solver.arrays import Indices, Weights

# Dependence is sought among this many of the largest sources.
MOST_COMPARED = 200
# Imagined triples at the usual rate keep a small source, or a source's rare relation, from an extreme.
SOURCE_PRIOR, RELATION_PRIOR = 20, 100
# What the agreement of a mere copy is still worth.
COPY = 0.1


@step(reads="support source_scales standings", writes="terms votes source_weights")
def count_votes(work: Work) -> None:
    """Give each source one vote on a triple. Sources that depend on each other share one."""
    db = work.db
    db.run("evidence/ballots", comparable=db.value("SELECT comparable FROM source_scales"))
    triple, source, topic, relation = db.arrays("SELECT id, voter, topic, relation FROM ballots").values()
    topic = np.unique(topic, return_inverse=True)[1]
    copies = _copies(triple, source, topic)
    others = np.bincount(triple)[triple] - 1 - (1 - COPY) * copies
    trust, reliability = _reliability(source, relation, others / (1 + copies))
    weight = np.round(reliability / (1 + copies), 9)
    present = np.diff(sparse.csr_array((np.ones(len(triple)), (topic, source))).indptr)[topic]
    db.show("ballot_weights", trust=trust, weight=weight, present=present)
    db.run("evidence/votes")
    work.save("votes", "source_weights")
    save_terms(work, "vote_terms")


def _copies(triple: Indices, source: Indices, topic: Indices) -> Weights:
    """For each ballot, how many of the triple's others merely repeat it.

    Two sources depend on each other as far as, on the topics that both cover, their triples overlap more than those
    of the less alike pairs do.
    """
    sizes = np.bincount(source)
    if len(sizes) < 3:
        return np.zeros(len(triple))
    largest = np.argsort(-sizes, kind="stable")[:MOST_COMPARED]
    gives = sparse.csr_array((np.ones(len(triple)), (triple, source)))[:, largest]
    shared: NDArray[np.float64] = (gives.T @ gives).toarray()
    covers = sparse.csr_array((np.ones(len(triple)), (topic, source)))[:, largest]
    offered = (covers.T @ covers.minimum(1)).toarray()
    overlap = shared / (np.maximum(offered + offered.T - shared, shared) + SOURCE_PRIOR)
    met = overlap[np.triu(offered > 0, 1)]
    np.fill_diagonal(overlap, 0)
    usual = np.quantile(met, 0.25, method="lower") if len(met) else 0
    dependence = np.clip((overlap - usual) / (1 - usual), 0, 1)
    column = np.full(len(sizes), -1)
    column[largest] = np.arange(len(largest))
    copies, rows = np.zeros(len(triple)), np.flatnonzero(column[source] >= 0)
    ballot, other = gives[triple[rows]].nonzero()
    copies[rows] = np.bincount(ballot, dependence[column[source[rows]][ballot], other], len(rows))
    return copies


def _reliability(source: Indices, relation: Indices, agreement: Weights) -> tuple[Weights, Weights]:
    """For each ballot, how often others bear its source out, against the mean source: in all, and on its relation."""

    def mean(group: Indices, values: Weights, prior: Weights | float, weight: int) -> Weights:
        return np.asarray((totals(group, values) + weight * prior) / (np.bincount(group)[group] + weight))

    rate = (agreement + 0.01) / (np.mean(np.bincount(source, agreement) / np.bincount(source)) + 0.01)
    trust = mean(source, rate, 1, SOURCE_PRIOR)
    # Against the relation's other sources, so that a hard relation costs all alike.
    ease = mean(relation, rate / trust, 1, RELATION_PRIOR)
    pair = np.unique(source.astype(np.int64) * (relation.max() + 1) + relation, return_inverse=True)[1]
    return trust, mean(pair, rate / ease, trust, RELATION_PRIOR)


PROVIDER = Provider(
    count_votes,
    {
        "votes": Term(
            2.1,
            "the sources that give it, each weighted by how often independent ones bear it out",
            "few of the sources give it",
        ),
        "unanimity": Term(
            1.5,
            "how few of the sources that read its document, or speak of its subject, lack it",
            "few of the sources give it",
        ),
    },
    switch="votes",
    applies=lambda run: run.reports(gather_support)[-1]["sources"] > 1,
)
