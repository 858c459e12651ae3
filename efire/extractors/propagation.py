"""Label propagation (Chen, Ji, Tan and Niu, 2006): labels spread from a few sentences to those that are like them.

The paper starts the unlabelled sentences from nothing. Here they start from a classifier's guess, which does better.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack
from sklearn.preprocessing import normalize

from efire.extractors.base import Matrix, Parameters, Report
from efire.extractors.catalog.supervised import FeatureSettings
from efire.extractors.feature_space import FeatureSpace
from efire.extractors.features import Features
from efire.extractors.instances import instances
from efire.extractors.lexicon import Lexicon
from efire.extractors.pairs import PairClassifier
from efire.text.corpus import Mention

NEIGHBOURS = 10
# The share of a sentence's labels that comes from its neighbours.
SPREAD = 0.3
ROUNDS = 10
# The graph holds a sample of a larger corpus, so that time grows with the corpus and not with its square.
MAX_UNLABELLED = 10_000


@dataclass
class LabelPropagation(PairClassifier):
    classifier: Features
    # The graph's sentences, each a row of features weighted by rarity, and the labels that they ended with.
    rarity: Matrix
    nodes: csr_array
    labels: Matrix

    parses = learns_from_unlabelled = True

    def __post_init__(self) -> None:
        self.relations, self.spacy_model = self.classifier.relations, self.classifier.spacy_model

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: FeatureSettings, report: Report) -> Self:
        mentions = graph_sample(mentions, settings.seed)
        found = list(instances(mentions, settings.spacy_model))
        report(0.7)
        space = FeatureSpace.of(found, Lexicon.available(settings.spacy_model, generalise=settings.generalise))
        return cls.fit_rows(mentions, space, space.matrix(found), settings.seed)

    @classmethod
    def fit_rows(cls, mentions: Sequence[Mention], space: FeatureSpace, rows: csr_array, seed: int) -> Self:
        known = [row for row, each in enumerate(mentions) if each.relation is not None]
        classifier = Features.fit_rows([mentions[row] for row in known], space, rows[known], seed)
        rarity = np.log1p(len(mentions) / ((rows != 0).sum(0) + 1)).astype(np.float32)
        nodes, guess = _weighted(rows, rarity), classifier.row_distributions(rows)
        given = np.array([mentions[row].relation for row in known])[:, None] == classifier.relations
        graph, labels = nearest(nodes, nodes, NEIGHBOURS + 1), guess.copy()
        graph = graph - diags_array(graph.diagonal())
        for _ in range(ROUNDS):
            labels[known] = given
            labels = _mixed(guess, graph + graph.T, labels)
        labels[known] = given
        return cls(classifier, rarity, nodes, labels)

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays = parameters.arrays
        shape = len(arrays["labels"]), len(arrays["rarity"])
        nodes = csr_array((arrays["values"], arrays["columns"], arrays["offsets"]), shape)
        return cls(Features.restore(parameters), arrays["rarity"], nodes, arrays["labels"])

    def parameters(self) -> Parameters:
        arrays, names = self.classifier.parameters()
        nodes = {"values": self.nodes.data, "columns": self.nodes.indices, "offsets": self.nodes.indptr}
        return Parameters(arrays | nodes | {"rarity": self.rarity, "labels": self.labels}, names)

    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        return self.row_distributions(self.classifier.space.matrix(list(instances(mentions, self.spacy_model))))

    def row_distributions(self, rows: csr_array) -> Matrix:
        links = nearest(_weighted(rows, self.rarity), self.nodes, NEIGHBOURS)
        return _mixed(self.classifier.row_distributions(rows), links, self.labels)


def graph_sample(mentions: Sequence[Mention], seed: int) -> list[Mention]:
    """All that are labelled, and as many of the rest as the graph holds. A sample's own sample is itself."""
    unlabelled = [each for each in mentions if each.relation is None]
    drawn = random.Random(seed).sample(unlabelled, MAX_UNLABELLED) if len(unlabelled) > MAX_UNLABELLED else unlabelled
    return [*(each for each in mentions if each.relation is not None), *drawn]


def _weighted(rows: csr_array, rarity: Matrix) -> csr_array:
    return csr_array(normalize(rows.multiply(rarity).tocsr()))


def nearest(rows: csr_array, nodes: csr_array, count: int) -> csr_array:
    """Each row's likeness to its nearest nodes, cubed so that the very nearest count most."""

    def blocks() -> Iterator[csr_array]:
        for start in range(0, rows.shape[0], 256):
            likeness = (rows[start : start + 256] @ turned).toarray().clip(0)
            least = np.partition(likeness, -kept, 1)[:, [-kept]]
            yield csr_array(np.where(likeness >= least, likeness**3, 0))

    turned, kept = nodes.T.tocsr(), min(count, nodes.shape[0])
    return csr_array(vstack(list(blocks()), "csr"))


def _mixed(guess: Matrix, links: csr_array, labels: Matrix) -> Matrix:
    mixed = (1 - SPREAD) * guess + SPREAD * (links @ labels) / links.sum(1).clip(1e-9)[:, None]
    return np.asarray(mixed / mixed.sum(1, keepdims=True), np.float32)
