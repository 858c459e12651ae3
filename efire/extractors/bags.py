"""Distant supervision labels a pair, not its sentences. A pair's sentences are its bag."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from efire.extractors.base import Extractor, Found, Matrix, Report
from efire.extractors.linear import Examples, Floats, Rows, Vocabulary
from efire.extractors.maxent import MaxEnt, features, known_slots
from efire.extractors.pairs import MIN_SCORE, found_in, labelled_mentions
from efire.text.corpus import NA, Mention
from efire.text.documents import Document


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
        rows = np.array(list({_place(mention): row for row, mention in enumerate(self.mentions)}.values()))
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


def _place(mention: Mention) -> Hashable:
    return mention.sentence, mention.document, mention.head, mention.tail


class SentenceModel(MaxEnt):
    """The features and the form of `maxent`, for weights that are learnt in another way."""

    @classmethod
    def untrained(cls, bags: Bags) -> tuple[Self, Examples]:
        slots = known_slots(bags.mentions)
        columns, matrix = Vocabulary.shared((features(each, slots) for each in bags.mentions), bags.bag.tolist())
        return cls(bags.relations, columns, slots, np.zeros(0, np.float32), np.zeros(0, np.float32)), Examples(matrix)

    def adopt(self, weights: Floats) -> None:
        self.weights, self.intercepts = weights, weights[0].copy()


class BagClassifier(Extractor):
    """It judges a pair by all its sentences, and so holds the corpus in memory."""

    entities = whole_corpus = True
    # NA is the first.
    relations: list[str]

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: Any, report: Report) -> Self:
        raise NotImplementedError

    @classmethod
    def train(cls, corpus: Path, settings: Any, report: Report) -> Self:
        return cls.fit(labelled_mentions(corpus, settings), settings, report)

    @abstractmethod
    def judge(self, bags: Bags) -> tuple[Floats, Floats]:
        """The probability of each relation for each pair, and how well each sentence speaks for it."""

    def rank_pairs(self, mentions: Sequence[Mention]) -> tuple[list[tuple[str, str]], Matrix]:
        bags = Bags(mentions)
        return bags.pairs, self.judge(bags)[0]

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        """The sentence that speaks best for a relation gets its pair's whole score, and the others a share."""
        mentions = {_place(mention): mention for document in documents for mention in document.mentions()}
        if not mentions:
            return
        bags, relations = Bags(list(mentions.values())), self.relations
        scores, stated = self.judge(bags)
        scores = (scores / bags.greatest(stated).clip(1e-30))[bags.bag] * stated
        scores[:, 0] = 0
        scores /= scores.sum(1, keepdims=True).clip(1)
        scores[:, 0] = 1 - scores.sum(1)
        for mention, row in zip(bags.mentions, scores, strict=True):
            yield found_in(mention, {relations[each]: float(row[each]) for each in np.flatnonzero(row >= MIN_SCORE)})
