"""Extractors that classify a pair of entities in a sentence."""

import logging
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np

from efire.errors import InputError
from efire.extractors.base import Extractor, Found, Matrix, Report, batches
from efire.extractors.scope import Scope
from efire.text.corpus import Mention, read_corpus
from efire.text.documents import Document

logger = logging.getLogger(__name__)

# Mentions, and documents, at a time.
BATCH_SIZE, DOCUMENTS = 4096, 256
MIN_SCORE = 1e-4  # Smaller scores are left out, and so count as NA.


class PairClassifier(Extractor):
    """It learns from a corpus in OpenNRE's format, and scores every ordered pair of each sentence."""

    entities = True
    learns_from_unlabelled = False
    relations: list[str]

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: Any, report: Report) -> Self:
        raise NotImplementedError

    @abstractmethod
    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        """A row for each mention, a column for each of `relations`. Rows sum to 1."""

    @classmethod
    def train(cls, corpus: Path, settings: Any, report: Report) -> Self:
        mentions = list(read_corpus(corpus, labelled=not cls.learns_from_unlabelled))
        relations = {mention.relation for mention in mentions} - {None}
        if len(relations) < 2 or len({mention.pair for mention in mentions}) < 2:
            raise InputError(
                f"{corpus} has too little to learn from. It needs two pairs and two labels, of which NA may be one."
            )
        logger.info("Training %s on %s mentions with %d labels", settings.model, f"{len(mentions):,}", len(relations))
        trained = cls.fit(mentions, settings, report)
        trained.scope = Scope.of(mentions)
        return trained

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        for batch in [list(documents)] if self.whole_corpus else batches(documents, DOCUMENTS):
            # A pair with two labels has two lines in a corpus, but its sentence is evidence only once.
            is_given = {place_of(each): (each, bool(one.pairs)) for one in batch for each in one.mentions()}
            if not is_given:
                continue
            mentions, given = zip(*is_given.values(), strict=True)
            asked = [each if is_own else self.scope.retyped(each) for each, is_own in is_given.values()]
            scores = np.vstack([*map(self.distributions, [asked] if self.whole_corpus else batches(asked, BATCH_SIZE))])
            if not all(given):
                scores = np.where(np.c_[list(given)], scores, self.scope.narrowed(mentions, self.relations, scores))
            for mention, row in zip(mentions, scores, strict=True):
                if kept := {self.relations[each]: float(row[each]) for each in np.flatnonzero(row >= MIN_SCORE)}:
                    yield found_in(mention, kept)


@runtime_checkable
class PairRanker(Protocol):
    """An extractor that also judges a pair from all its sentences together."""

    relations: list[str]

    def rank_pairs(self, mentions: Sequence[Mention]) -> tuple[list[tuple[str, str]], Matrix]: ...


def place_of(mention: Mention) -> Hashable:
    return mention.sentence, mention.document, mention.head, mention.tail


def found_in(mention: Mention, scores: dict[str, float]) -> Found:
    head, tail = mention.head, mention.tail
    sentence = mention.quoted or mention.sentence
    return Found(head.entity, tail.entity, scores, mention.document or "", sentence, head.type, tail.type)
