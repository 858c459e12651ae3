"""Kernels on sequences: Bunescu and Mooney's generalised subsequences (2005) and shortest dependency paths (2005).

A sequence is a list of numbers, each standing for a word. `common[x, y]` is how many features x and y share.
Sequences of one length are stacked, so that each step of a recursion is one operation on all their pairs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Words = Sequence[int]
Cells = tuple[NDArray[np.intp], ...]
# Bunescu and Mooney's patterns hold at most four words besides the two entities.
PATTERN_WORDS = 4
# Few enough words for a stack's pairs to stay in the processor's cache.
STACK_WORDS = 384


class Segments(NamedTuple):
    """A sentence, cut at its two entities."""

    fore: Words
    first: int
    between: Words
    second: int
    after: Words


def path_kernel(left: Sequence[Words], right: Sequence[Words], common: Matrix) -> Matrix:
    """The product of the features shared at each place, or 0 for paths of different lengths."""
    gram = np.zeros((len(left), len(right)), np.float32)
    for cells, shared in _stack_pairs(left, right, common, equally_long=True):
        gram[cells] = shared.diagonal(axis1=0, axis2=1).prod(-1)
    return gram


def subsequence_kernel(
    left: Sequence[Words], right: Sequence[Words], common: Matrix, longest: int, decay: float, *, to_end: bool = False
) -> Matrix:
    """K_n for n = 1 to `longest`: the shared subsequences of n features, each decayed by the words that it spans.

    With `to_end` it is K'_n, in which the span runs on to the end of the sequence.
    """
    gram = np.zeros((longest, len(left), len(right)), np.float32)
    for cells, shared in _stack_pairs(left, right, common):
        height, width = shared.shape[:2]
        shared *= decay * decay
        ending = shared  # The subsequences of the current length that end at each two places.
        for length in range(min(longest, height, width)):
            if length:
                ending = shared[length:, length:] * _decayed_sums(ending[:-1, :-1].copy(), decay)
            gram[length][cells] = _decayed_sums(ending.copy(), decay)[-1, -1] if to_end else ending.sum((0, 1))
    return gram


def relation_kernel(left: Sequence[Segments], right: Sequence[Segments], common: Matrix, decay: float) -> Matrix:
    """The sum of the fore-between, between, between-after and modifier kernels.

    Every pattern holds a feature of each entity, and is decayed by all the words from its first to its last.
    """
    fore, firsts, between, seconds, after = zip(*left, strict=True)
    fore2, firsts2, between2, seconds2, after2 = zip(*right, strict=True)
    inside = subsequence_kernel(between, between2, common, PATTERN_WORDS, 1)
    outside = subsequence_kernel(fore, fore2, common, PATTERN_WORDS - 1, decay, to_end=True)
    backwards = [words[::-1] for words in after], [words[::-1] for words in after2]
    outside += subsequence_kernel(*backwards, common, PATTERN_WORDS - 1, decay, to_end=True)
    patterns = inside.sum(0) + (inside[:-1] * outside.cumsum(0)[::-1]).sum(0)
    gaps, gaps2 = (np.array([len(words) for words in side], np.float32) for side in (between, between2))
    patterns += np.outer(gaps == 0, gaps2 == 0)
    entities = common[np.ix_(firsts, firsts2)] * common[np.ix_(seconds, seconds2)]
    return np.asarray(patterns * entities * np.outer(decay ** (gaps + 2), decay ** (gaps2 + 2)))


def _decayed_sums(values: Matrix, decay: float) -> Matrix:
    """In place: each cell becomes the sum of those up to it on the first two axes, decayed by their distance."""
    for view in (values, values.swapaxes(0, 1)):
        for place in range(1, len(view)):
            view[place] += view[place - 1] if decay == 1 else decay * view[place - 1]
    return values


def _stack_pairs(
    left: Sequence[Words], right: Sequence[Words], common: Matrix, *, equally_long: bool = False
) -> Iterator[tuple[Cells, Matrix]]:
    """For each two stacks: their cells in the matrix, and `common` by [place, place, sequence, sequence]."""
    stacks = list(_stacks(right))
    for rows, words in _stacks(left):
        of_words = common[words]
        for columns, others in stacks:
            if not equally_long or len(words) == len(others):
                yield np.ix_(rows, columns), of_words.take(others, axis=2).transpose(0, 2, 1, 3).copy()


def _stacks(sequences: Sequence[Words]) -> Iterator[tuple[list[int], NDArray[np.intp]]]:
    by_length = defaultdict(list)
    for number, words in enumerate(sequences):
        if words:
            by_length[len(words)].append(number)
    for length, numbers in by_length.items():
        size = max(STACK_WORDS // length, 1)
        for start in range(0, len(numbers), size):
            chosen = numbers[start : start + size]
            yield chosen, np.array([sequences[number] for number in chosen]).T
