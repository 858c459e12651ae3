"""How noisy the input is. A true graph is full of odd facts, so being odd tells little unless errors are common."""

import numpy as np

from efire.constraints.conflicts import Triples
from efire.engine.database import Arrays, Database
from efire.solver.arrays import Flags, Weights

# Up to the first, circumstantial evidence only orders the facts. From the second, it counts in full.
CLEAN, NOISY = 0.12, 0.25
# The most log-odds that it can take in clean input: too little to bring a plain statement under the cut.
MOST_TAKEN = 1.0
# What a mention says outright. All other terms are circumstantial.
DIRECT = ("base", "confidence", "repeats", "consistency", "invention")
UNSURE = 0.75
# Imagined sound candidates, so that one conflict does not make a small input noisy.
PRIOR = 5


def noise_of(db: Database, triples: Triples, values: Arrays, eligible: Flags, implausible: float) -> float:
    """The largest share of the candidates that any one sign of error marks."""
    ids = np.flatnonzero(eligible)
    unsure = db.value("SELECT count(DISTINCT id) FILTER (peak < ? AND NOT unscored) FROM support", UNSURE)
    invented = np.count_nonzero(values["invention"][ids])
    disagreement = db.value("SELECT disagreement FROM source_scales")
    noise = max(max(unsure, invented) / (len(ids) + PRIOR), disagreement, implausible)
    # Of two candidates in conflict, one may be right, so conflicts mark half at most.
    if noise < 0.5:
        noise = max(noise, np.count_nonzero(triples.problem.opposed(eligible)[ids]) / 2 / (len(ids) + PRIOR))
    return float(min(noise, 1))


def credence(noise: float) -> float:
    """How far circumstantial evidence may decide, from 0 to 1."""
    return float(np.interp(noise, [CLEAN, NOISY], [0, 1]))


def leniency(terms: Arrays, credence: float) -> Weights:
    """What a candidate gets back of the circumstantial evidence against it."""
    against = np.maximum(-sum((values for name, values in terms.items() if name not in DIRECT), 0 * terms["base"]), 0)
    return np.asarray((1 - credence) * (against - MOST_TAKEN * against / (MOST_TAKEN + against)))
