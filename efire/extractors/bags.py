"""Distant supervision labels a pair, not its sentences. A pair's sentences are its bag."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from efire.extractors.base import Matrix
from efire.extractors.linear import Examples, Floats, Rows, Vocabulary
from efire.extractors.maxent import MaxEnt, features, known_slots
from efire.extractors.pairs import PairClassifier, place_of
from efire.text.corpus import NA, Mention


class Bags:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.mentions = mentions
        self.pairs = list(dict.fromkeys(mention.pair for mention in mentions))
        self.number = {pair: number for number, pair in enumerate(self.pairs)}
        self.bag: Rows = np.array([self.number[mention.pair] for mention in mentions], np.intp)
        self.sizes = np.bincount(self.bag)

    @cached_property
    def rows(self) -> list[Rows]:
        return np.split(np.argsort(self.bag, kind="stable"), self.sizes.cumsum()[:-1])

    @cached_property
    def relations(self) -> list[str]:
        """NA comes first, even if no line has it: a sentence may always state nothing."""
        return [NA, *sorted({str(mention.relation) for mention in self.mentions} - {NA})]

    @cached_property
    def labels(self) -> Rows:
        column = Vocabulary.of(self.relations)
        return np.array([column[str(mention.relation)] for mention in self.mentions])

    @cached_property
    def facts(self) -> NDArray[np.bool_]:
        """The relations of each pair. NA is none."""
        facts = np.zeros((len(self.pairs), len(self.relations)), bool)
        facts[self.bag, self.labels] = self.labels > 0
        return facts

    @cached_property
    def weights(self) -> Floats:
        """Of each line. Each fact weighs the same, or a model would learn the few famous pairs by heart."""
        return np.asarray((self.facts.sum(1).clip(1) / self.sizes)[self.bag], np.float32)

    @cached_property
    def members(self) -> csr_array:
        """Multiplying by this adds up the rows of each bag. A sentence that has a line for each label counts once."""
        rows = np.array(list({place_of(mention): row for row, mention in enumerate(self.mentions)}.values()))
        return csr_array((np.ones(len(rows), np.float32), (self.bag[rows], rows)), (len(self.pairs), len(self.bag)))

    @cached_property
    def reversal(self) -> csr_array:
        """Multiplying by this gives each pair the row of its reverse, or zeros."""
        other = np.array([self.number.get(pair[::-1], -1) for pair in self.pairs])
        rows, count = np.flatnonzero(other >= 0), len(other)
        return csr_array((np.ones(len(rows), np.float32), (rows, other[rows])), (count, count))

    def greatest(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values[np.argsort(self.bag, kind="stable")], self.sizes.cumsum() - self.sizes)

    def folds(self, count: int, seed: int) -> Rows:
        """A fold for each line. A pair shares it with its reverse."""
        both_ways = Vocabulary.of(dict.fromkeys("\0".join(sorted(pair)) for pair in self.pairs))
        fold = np.random.default_rng(seed).permutation(len(both_ways)) % count
        return fold[[both_ways["\0".join(sorted(pair))] for pair in self.pairs]][self.bag]


class SentenceModel(MaxEnt):
    """The features and the form of `maxent`, for weights that are learnt in another way."""

    @classmethod
    def untrained(cls, bags: Bags) -> tuple[Self, Examples]:
        slots = known_slots(bags.mentions)
        columns, matrix = Vocabulary.shared((features(each, slots) for each in bags.mentions), bags.bag.tolist())
        return cls(bags.relations, columns, slots, np.zeros(0, np.float32), np.zeros(0, np.float32)), Examples(matrix)

    def adopt(self, weights: Floats) -> None:
        self.weights, self.intercepts = weights, weights[0].copy()


class BagClassifier(PairClassifier):
    """It judges a pair by all its sentences, and so holds the corpus in memory. NA is its first relation."""

    whole_corpus = True

    @abstractmethod
    def judge(self, bags: Bags) -> tuple[Floats, Floats]:
        """The probability of each relation for each pair, and how well each sentence speaks for it."""

    def rank_pairs(self, mentions: Sequence[Mention]) -> tuple[list[tuple[str, str]], Matrix]:
        bags = Bags(mentions)
        return bags.pairs, self.judge(bags)[0]

    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        """The sentence that speaks best for a relation gets its pair's whole score, and the others a share."""
        bags = Bags(mentions)
        scores, stated = self.judge(bags)
        scores = (scores / bags.greatest(stated).clip(1e-30))[bags.bag] * stated
        scores[:, 0] = 0
        scores /= scores.sum(1, keepdims=True).clip(1)
        scores[:, 0] = 1 - scores.sum(1)
        return np.asarray(scores)
