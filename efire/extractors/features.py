"""A linear SVM, one relation against the rest, on lexical, entity, chunk, dependency and WordNet features."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from efire.extractors.base import Matrix, Parameters, Report
from efire.extractors.catalog.supervised import FeatureSettings
from efire.extractors.feature_space import FeatureSpace
from efire.extractors.instances import instances
from efire.extractors.lexicon import Lexicon
from efire.extractors.margins import numbered_labels, softmax_scale
from efire.extractors.pairs import PairClassifier
from efire.text.corpus import Mention

COST = 1.2
FOLDS = 3


@dataclass
class Features(PairClassifier):
    relations: list[str]
    space: FeatureSpace
    # A row for each column of the space, and a last one for the intercepts.
    weights: Matrix

    parses = True

    def __post_init__(self) -> None:
        self.spacy_model = self.space.lexicon.spacy_model

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: FeatureSettings, report: Report) -> Self:
        lexicon = Lexicon.available(settings.spacy_model, generalise=settings.generalise)
        found = list(instances(mentions, settings.spacy_model))
        report(0.7)
        space = FeatureSpace.of(found, lexicon)
        return cls.fit_rows(mentions, space, space.matrix(found), settings.seed)

    @classmethod
    def fit_rows(cls, mentions: Sequence[Mention], space: FeatureSpace, rows: csr_array, seed: int) -> Self:
        """For training many times on mentions whose `rows` in the space are known."""
        relations, labels = numbered_labels(mentions)
        # Each fact weighs the same, or the model would learn the few famous pairs by heart.
        repeats = Counter((mention.pair, mention.relation) for mention in mentions)
        importance = np.array([1 / repeats[mention.pair, mention.relation] for mention in mentions])

        def trained(chosen: NDArray[np.bool_]) -> Matrix:
            return _svm(rows[chosen], labels[chosen], importance[chosen], len(relations), seed)

        # A pair stays in one fold, so that the scores are calibrated for pairs that the model has not seen.
        pairs: dict[tuple[str, str], int] = {}
        folds = np.array([pairs.setdefault(mention.pair, len(pairs)) % FOLDS for mention in mentions])
        held_out = np.zeros((len(mentions), len(relations)), np.float32)
        for fold in set(folds):
            held_out[folds == fold] = _margins(rows[folds == fold], trained(folds != fold))
        return cls(relations, space, trained(folds >= 0) * softmax_scale(held_out, labels))

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays, names = parameters
        return cls(
            names["relations"], FeatureSpace.named(Lexicon(**names["lexicon"]), names["features"]), arrays["weights"]
        )

    def parameters(self) -> Parameters:
        space = {"lexicon": self.space.lexicon._asdict(), "features": list(self.space.columns)}
        return Parameters({"weights": self.weights}, {"relations": self.relations, **space})

    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        return self.row_distributions(self.space.matrix(list(instances(mentions, self.spacy_model))))

    def row_distributions(self, rows: csr_array) -> Matrix:
        return np.asarray(softmax(_margins(rows, self.weights), 1))


def _margins(rows: csr_array, weights: Matrix) -> Matrix:
    return np.asarray(rows @ weights[:-1] + weights[-1])


def _svm(rows: csr_array, labels: NDArray[np.intp], importance: NDArray[np.float64], count: int, seed: int) -> Matrix:
    from sklearn.svm import LinearSVC

    weights, present = np.zeros((rows.shape[1] + 1, count), np.float32), np.unique(labels)
    weights[-1] = -1  # The margin of a relation that has no example.
    if len(present) == 1 or not rows.shape[1]:
        weights[-1, present] = 1
        return weights
    svm = LinearSVC(C=COST, dual=True, tol=0.02, random_state=seed).fit(rows, labels, importance)
    fitted = np.vstack([svm.coef_.T, svm.intercept_])
    weights[:, present] = np.hstack([-fitted, fitted]) if len(present) == 2 else fitted
    return weights
