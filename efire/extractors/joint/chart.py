"""All that the scorers say of one sentence, which is all that a decoder sees."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from efire.extractors.linear import Floats

NONE = 0


class Labelling(NamedTuple):
    """A type for each span, and a label for each pair (left, right) that has one."""

    types: tuple[int, ...]
    links: dict[tuple[int, int], int]


@dataclass
class Chart:
    """A labelling scores the sum of its log-odds. Type 0 is no entity, and label 0 no relation: both score nothing.

    A label is a relation and a direction. It must fit the types of its spans, and entities must not overlap.
    """

    spans: list[tuple[int, int]]
    # By span and type; by left span, right span and label; by label, left type and right type.
    entities: Floats
    relations: Floats
    fits: NDArray[np.bool_]
    # Of each type but 0, by the scorer of entities alone.
    chances: Floats

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def overlaps(self) -> NDArray[np.bool_]:
        start, end = np.reshape(self.spans, (-1, 2)).T
        return np.asarray((start[:, None] < end) & (start < end[:, None]) & ~np.eye(len(self), dtype=bool))

    @cached_property
    def options(self) -> list[list[int]]:
        return [np.flatnonzero(np.isfinite(scores)).tolist() for scores in self.entities]

    @cached_property
    def successors(self) -> list[int]:
        """For each span, the first that starts after it. Spans are in order."""
        return [bisect_left(self.spans, (end,)) for _, end in self.spans]

    @cached_property
    def prospects(self) -> list[float]:
        """The most that entities alone can score, from each span on."""
        best = [0.0] * (len(self) + 1)
        for span in reversed(range(len(self))):
            best[span] = max(best[span + 1], self.entities[span].max() + best[self.successors[span]])
        return best

    def pair_scores(self, combine: np.ufunc) -> Floats:
        """By left span, right span and their types: the labels that fit, combined by maximum or by logaddexp."""
        scores = np.zeros((len(self), len(self), *self.fits.shape[1:]))
        for label, left, right in np.argwhere(self.fits[1:]):
            scores[:, :, left, right] = combine(scores[:, :, left, right], self.relations[:, :, label + 1])
        scores[self.overlaps, 1:, 1:] = -np.inf
        return scores

    def completed(self, types: Sequence[int]) -> Labelling:
        """Once the types are fixed, each pair takes its best label."""
        kinds = np.array(types, np.intp)
        best = np.where(np.moveaxis(self.fits, 0, -1)[kinds[:, None], kinds], self.relations, -np.inf).argmax(2)
        return Labelling(tuple(kinds.tolist()), {(i, j): int(best[i, j]) for i, j in np.argwhere(best).tolist()})

    def score(self, labelling: Labelling) -> float:
        types, links = labelling
        real = np.array(types, bool)
        if self.overlaps[real][:, real].any() or not all(
            self.fits[label, types[i], types[j]] for (i, j), label in links.items()
        ):
            return -np.inf
        entities = sum(self.entities[span, kind] for span, kind in enumerate(types))
        return float(entities + sum(self.relations[(*pair, label)] for pair, label in links.items()))
