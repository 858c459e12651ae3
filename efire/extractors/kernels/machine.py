"""The extractors that judge a pair by its likeness to their examples."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import ClassVar, Self

import numpy as np
from scipy.special import softmax

from efire.extractors.base import Matrix, Parameters, Report, batches
from efire.extractors.catalog.supervised import KernelSettings
from efire.extractors.feature_space import FeatureSpace
from efire.extractors.instances import Entity, Instance, Word, instances
from efire.extractors.kernels.blocks import Block
from efire.extractors.kernels.least_squares import solve_by_landmarks, solve_exactly
from efire.extractors.lexicon import Lexicon
from efire.extractors.margins import numbered_labels, softmax_scale
from efire.extractors.pairs import PairClassifier
from efire.text.corpus import Mention

BLOCK_SIZE = 1000
# A similarity that all instances share, which gives each relation an intercept.
BIAS = 0.05


@dataclass
class KernelMachine(PairClassifier):
    relations: list[str]
    lexicon: Lexicon
    landmarks: list[Instance]
    # A row for each landmark.
    weights: Matrix

    kernels: ClassVar[dict[str, float]]
    parses = True

    def __post_init__(self) -> None:
        self.spacy_model = self.lexicon.spacy_model

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: KernelSettings, report: Report) -> Self:
        lexicon = Lexicon.available(settings.spacy_model, generalise=settings.generalise)
        relations, labels = numbered_labels(mentions)
        targets = np.eye(len(relations), dtype=np.float32)
        shuffled = np.random.default_rng(settings.seed).permutation(len(mentions)).tolist()
        kept, rest = shuffled[: settings.landmarks], sorted(shuffled[settings.landmarks :])
        landmarks = list(instances([mentions[number] for number in kept], settings.spacy_model))
        machine = cls(relations, lexicon, landmarks, np.zeros(0, np.float32))
        gram = machine.gram(lambda share: report(share * len(kept) / len(mentions)))

        def others() -> Iterator[tuple[Matrix, Matrix]]:
            for done, numbers in enumerate(batches(rest, BLOCK_SIZE)):
                report((len(kept) + done * BLOCK_SIZE) / len(mentions))
                yield machine.similarity([mentions[number] for number in numbers]), targets[labels[numbers]]

        wanted = targets[labels[kept]]
        weights, left_out = solve_by_landmarks(gram, wanted, others()) if rest else solve_exactly(gram, wanted)
        # A pair with a second sentence is not truly left out.
        repeats = Counter(mention.pair for mention in mentions)
        counts = np.array([repeats[mentions[number].pair] for number in kept[: len(left_out)]])
        unseen = np.flatnonzero(counts <= np.quantile(counts, 0.1))
        machine.weights = weights * softmax_scale(left_out[unseen], labels[kept][unseen])
        return machine

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays, names = parameters
        try:
            stored = json.loads(zlib.decompress(arrays["landmarks"].tobytes()))
        except zlib.error as error:
            raise ValueError(error) from None
        landmarks = [
            Instance([Word(*word) for word in words], Entity(*one), Entity(*two)) for words, one, two in stored
        ]
        return cls(names["relations"], Lexicon(**names["lexicon"]), landmarks, arrays["weights"])

    def parameters(self) -> Parameters:
        stored = zlib.compress(
            json.dumps([(each.words, each.subject, each.object) for each in self.landmarks]).encode()
        )
        return Parameters(
            {"weights": np.ascontiguousarray(self.weights), "landmarks": np.frombuffer(stored, np.uint8)},
            {"relations": self.relations, "lexicon": self.lexicon._asdict()},
        )

    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        margins = [self.similarity(batch) @ self.weights.astype(float) for batch in batches(mentions, BLOCK_SIZE)]
        return np.asarray(softmax(np.vstack([np.empty((0, len(self.relations))), *margins]), 1), np.float32)

    def similarity(self, mentions: Sequence[Mention]) -> Matrix:
        block = Block(list(instances(mentions, self.spacy_model)), self._space, self.kernels)
        return np.hstack([block.similarity(other) + BIAS for other in self._blocks])

    def gram(self, report: Report) -> Matrix:
        gram = np.empty((len(self.landmarks),) * 2, np.float32)
        tiles = list(combinations_with_replacement(range(len(self._blocks)), 2))
        for done, (one, other) in enumerate(tiles, 1):
            rows, columns = (slice(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE) for block in (one, other))
            gram[rows, columns] = tile = self._blocks[one].similarity(self._blocks[other]) + BIAS
            gram[columns, rows] = tile.T
            report(done / len(tiles))
        return gram

    @cached_property
    def _space(self) -> FeatureSpace:
        return FeatureSpace.of(self.landmarks if "features" in self.kernels else [], self.lexicon)

    @cached_property
    def _blocks(self) -> list[Block]:
        return [Block(batch, self._space, self.kernels) for batch in batches(self.landmarks, BLOCK_SIZE)]


class SubsequenceKernel(KernelMachine):
    kernels: ClassVar = {"subsequence": 1}


class PathKernel(KernelMachine):
    kernels: ClassVar = {"path": 1}


class TreeKernel(KernelMachine):
    kernels: ClassVar = {"tree": 1}


class CompositeKernel(KernelMachine):
    kernels: ClassVar = {"features": 0.75, "tree": 0.15, "subsequence": 0.1}
