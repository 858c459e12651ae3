"""The features of a pair of candidate entities."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np

from efire.extractors.frozen import Reading
from efire.extractors.instances import Instance, Word
from efire.extractors.joint.tags import Candidates
from efire.extractors.lexicon import Lexicon
from efire.extractors.linear import Floats
from efire.extractors.pair_features import feature_groups
from efire.extractors.passages import entity_at, marks_of
from efire.extractors.patterns import patterns

# A pair is scored if both spans together are entities with this chance.
LEAST_CHANCE = 0.01


class Text(NamedTuple):
    words: Sequence[Word]
    reading: Reading | None

    @property
    def vectors(self) -> Floats:
        return np.zeros((len(self.words), 0), np.float32) if self.reading is None else self.reading.vectors


def pairs_of(found: Candidates) -> list[tuple[int, int]]:
    chance = found.chances.sum(1)
    return [
        (left, right)
        for left, right in combinations(range(len(found.spans)), 2)
        if found.spans[left][1] <= found.spans[right][0] and chance[left] * chance[right] >= LEAST_CHANCE
    ]


def named(words: Sequence[Word], found: Candidates, lexicon: Lexicon) -> Iterator[list[str]]:
    entities = [
        entity_at(words, *span, str(chances.argmax())) for span, chances in zip(found.spans, found.chances, strict=True)
    ]
    marks = marks_of(words, compress(entities, found.chances.sum(1) > 0.5))
    for left, right in pairs_of(found):
        instance = Instance(words, entities[left], entities[right])
        groups = feature_groups(instance, lexicon)
        yield [*(name for names in groups.values() for name in names), *patterns(marks, instance)]
