"""Extractors that classify a pair of entities in a sentence."""

import logging
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

from efire.errors import InputError
from efire.extractors.base import Extractor, Found, Matrix, Report, batches
from efire.text.corpus import Mention, read_corpus
from efire.text.documents import Document

logger = logging.getLogger(__name__)

BATCH_SIZE = 4096
MIN_SCORE = 1e-4  # Smaller scores are left out, and so count as NA.


class PairClassifier(Extractor):
    """It learns from a corpus in OpenNRE's format, and scores every ordered pair of each sentence."""

    entities = True
    relations: list[str]

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: Any, report: Report) -> Self:
        raise NotImplementedError

    @abstractmethod
    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        """A row for each mention, a column for each of `relations`. Rows sum to 1."""

    @classmethod
    def train(cls, corpus: Path, settings: Any, report: Report) -> Self:
        return cls.fit(labelled_mentions(corpus, settings), settings, report)

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        for batch in batches((mention for document in documents for mention in document.mentions()), BATCH_SIZE):
            for mention, row in zip(batch, self.distributions(batch).tolist(), strict=True):
                scores = {name: score for name, score in zip(self.relations, row, strict=True) if score >= MIN_SCORE}
                yield found_in(mention, scores)


@runtime_checkable
class PairRanker(Protocol):
    """An extractor that also judges a pair from all its sentences together."""

    relations: list[str]

    def rank_pairs(self, mentions: Sequence[Mention]) -> tuple[list[tuple[str, str]], Matrix]: ...


def labelled_mentions(corpus: Path, settings: Any) -> list[Mention]:
    mentions = list(read_corpus(corpus, labelled=True))
    relations = {mention.relation for mention in mentions}
    if len(relations) < 2 or len({mention.pair for mention in mentions}) < 2:
        raise InputError(
            f"{corpus} has too little to learn from. It needs two pairs and two labels, of which NA may be one."
        )
    logger.info("Training %s on %s mentions with %d labels", settings.model, f"{len(mentions):,}", len(relations))
    return mentions


def found_in(mention: Mention, scores: dict[str, float]) -> Found:
    head, tail = mention.head, mention.tail
    return Found(head.entity, tail.entity, scores, mention.document or "", mention.sentence, head.type, tail.type)
