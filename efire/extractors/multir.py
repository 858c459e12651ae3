"""MultiR (Hoffmann et al., 2011): each fact of a pair is stated by one of its sentences or more."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.optimize import linear_sum_assignment

from efire.extractors import linear
from efire.extractors.bags import Bags, SentenceModel
from efire.extractors.base import Report
from efire.extractors.linear import Floats, Rows
from efire.text.corpus import Mention

# The log-odds by which NA must lead before a sentence of a fact's bag is taken to state nothing.
MARGIN = 2.0


class MultiR(SentenceModel):
    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: Any, report: Report) -> Self:
        bags = Bags(mentions)
        model, examples = cls.untrained(bags)

        def gradient(rows: Rows, logits: Floats) -> Floats:
            labels = cover(logits - MARGIN * (np.arange(logits.shape[1]) == 0), bags.bag[rows], bags.facts)
            return linear.cross_entropy(labels, bags.weights[rows])(np.arange(len(rows)), logits)

        model.adopt(linear.fit(examples, len(bags.relations), gradient, seed=settings.seed, groups=bags.rows))
        return model


def cover(scores: Floats, bag: Rows, facts: np.ndarray) -> Rows:
    """The best label for each sentence, such that those of a bag give all its facts and no others. Label 0 is NA."""
    wanted = facts[bag]
    scores = np.where(wanted | (np.arange(facts.shape[1]) == 0), scores, -np.inf)
    labels: Rows = scores.argmax(1)
    numbers, local = np.unique(bag, return_inverse=True)
    missing = facts[numbers]
    missing[local, labels] = False
    for number in numbers[missing.any(1)]:
        # An edge cover of greatest weight: each fact takes the sentence that loses least by stating it.
        rows, relations = np.flatnonzero(bag == number), np.flatnonzero(facts[number])
        row, relation = linear_sum_assignment(scores[rows].max(1, keepdims=True) - scores[rows][:, relations])
        labels[rows[row]] = relations[relation]
    return labels
