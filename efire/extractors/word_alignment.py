"""Which words translate which, learnt from parallel sentences alone.

IBM model 2 with the diagonal prior of Dyer et al. (2013), in both directions, trained to agree (Liang et al., 2006).
Words that are spelt alike start out as likely translations, which is what lets a few hundred sentences suffice.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

ROUNDS = 6
# How sharply a word's translation is expected at the same share of the other sentence.
TENSION = 3.0
# The weight of having no translation, beside a translation's probability times its place's.
UNALIGNED = 1e-5
# Imagined counts: for any two words that meet, and for two that are spelt the same.
SMOOTHING, SAME_SPELLING = 1e-3, 1.0

Sentence = Sequence[str]


def align_words(sources: Sequence[Sentence], targets: Sequence[Sentence]) -> list[NDArray[np.float64]]:
    """For each two sentences, the strength from 0 to 1 of the link between each source word and each target word."""
    shapes = [(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]
    # A cell is a source token with a target token of the same line. Tokens are numbered through the whole text.
    starts = np.cumsum([(0, 0), *shapes], axis=0)
    grids = [np.indices(shape, np.int32).reshape(2, -1) for shape in shapes]
    tokens = np.hstack([grid + start[:, None].astype(np.int32) for grid, start in zip(grids, starts, strict=False)])
    nearness = np.concatenate(
        [
            np.exp(-TENSION * abs((row + 0.5) / height - (column + 0.5) / width))
            for (row, column), (height, width) in zip(grids, shapes, strict=True)
        ]
    )
    (source_words, source_ids), (target_words, target_ids) = _numbered(sources), _numbered(targets)
    codes, entry = np.unique(source_ids[tokens[0]] * len(target_words) + target_ids[tokens[1]], return_inverse=True)
    words = np.divmod(codes, len(target_words))
    alike = cpdist(source_words[words[0]], target_words[words[1]], scorer=Indel.normalized_similarity)
    imagined = SMOOTHING + SAME_SPELLING * np.clip(2 * alike - 1, 0, 1) ** 2
    counts = imagined
    for _ in range(ROUNDS):
        links = np.ones(len(entry))
        for given, explained in zip(words, tokens[::-1], strict=True):
            weight = _shares(counts, given)[entry] * _shares(nearness, explained)
            links *= _shares(weight, explained, UNALIGNED)
        counts = imagined + np.bincount(entry, links)
    parts = np.split(np.sqrt(links), np.cumsum([height * width for height, width in shapes])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def _numbered(sentences: Sequence[Sentence]) -> tuple[NDArray[np.object_], NDArray[np.int64]]:
    numbers: dict[str, int] = {}
    ids = [numbers.setdefault(word.casefold(), len(numbers)) for sentence in sentences for word in sentence]
    return np.array(list(numbers), object), np.array(ids, np.int64)


def _shares(values: NDArray[np.float64], groups: NDArray[np.integer], spare: float = 0) -> NDArray[np.float64]:
    return np.asarray(values / (np.bincount(groups, values) + spare)[groups])
