"""Linear scorers on named features, trained by AdaGrad under any loss that can state its gradient."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from efire.extractors.base import Parameters

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]
# Given some rows and their logits: the derivative of the loss by each logit.
Gradient = Callable[[Rows, Floats], Floats]

BIAS = "bias"
STEPS = 40  # An epoch has this many steps or more, so that a small corpus is learnt too.
BATCH_SIZE = 256
FOLDS = 4


class Vocabulary(dict[str, int]):
    """The column of each feature."""

    @classmethod
    def of(cls, names: Iterable[str]) -> "Vocabulary":
        return cls((name, column) for column, name in enumerate(names))

    @classmethod
    def shared(
        cls, examples: Iterable[Iterable[str]], owners: Sequence[Hashable], least: int = 2
    ) -> tuple["Vocabulary", csr_array]:
        """The features that several owners have, and the examples' matrix: one of a single owner is learnt by heart."""
        every = _Growing({BIAS: 0})
        matrix = _matrix((map(every.__getitem__, names) for names in examples), every)
        owner = np.fromiter(map(_Growing().__getitem__, owners), np.int32)
        owning = csr_array((np.ones(len(owner), np.float32), (owner, np.arange(len(owner), dtype=np.int32))))
        kept = np.bincount((owning @ matrix).indices, minlength=len(every) + 1) >= least
        kept[0] = True
        return cls.of(name for name, keep in zip(every, kept, strict=False) if keep), matrix[:, kept]

    def matrix(self, examples: Iterable[Iterable[str]]) -> csr_array:
        """Unknown features land in a last column, which is cut off."""
        return _matrix((map(self.get, names, repeat(len(self))) for names in examples), self)[:, :-1]


class _Growing(dict[Any, int]):
    def __missing__(self, key: Any) -> int:
        return self.setdefault(key, len(self))


def _matrix(rows: Iterable[Iterable[int]], columns: dict[Any, int]) -> csr_array:
    indices, offsets = array("i"), array("i", [0])
    for row in rows:
        indices.fromlist(sorted({0, *row}))
        offsets.append(len(indices))
    return csr_array((np.ones(len(indices), np.float32), indices, offsets), (len(offsets) - 1, len(columns) + 1))


class Examples(NamedTuple):
    """Named features, and measured ones such as an encoder's vectors."""

    named: csr_array
    measured: Floats | None = None

    @classmethod
    def measured_alone(cls, measured: Floats) -> "Examples":
        return cls(csr_array(np.ones((len(measured), 1), np.float32)), measured)

    def take(self, rows: Rows) -> "Examples":
        return Examples(self.named[rows], None if self.measured is None else self.measured[rows])

    def thinned(self, share: float, random: np.random.Generator) -> "Examples":
        """Dropout: without a share of the features, so that none is relied on alone."""

        def thin(values: Floats) -> Floats:
            return values * (random.random(values.shape, np.float32) >= share) / np.float32(1 - share)

        named = csr_array((thin(self.named.data), self.named.indices, self.named.indptr), self.named.shape)
        return Examples(named, None if self.measured is None else thin(self.measured))

    def logits(self, weights: Floats) -> Floats:
        named = self.named.shape[1]
        logits: Floats = self.named @ weights[:named]
        return logits if self.measured is None else logits + self.measured @ weights[named:]


def fit(
    examples: Examples,
    width: int,
    gradient: Gradient,
    *,
    seed: int,
    groups: Sequence[Rows] | None = None,
    epochs: int = 8,
    penalty: float = 1.0,
    rate: float = 0.2,
    dropout: float = 0.0,
) -> Floats:
    """Minimise the loss plus `penalty` times half the squared weights. A step sees `groups` of rows whole."""
    count, named = examples.named.shape
    size = named + (0 if examples.measured is None else examples.measured.shape[1])
    weights = np.zeros((size, width), np.float32)
    squares = np.full_like(weights, 0.1)
    random, batches = np.random.default_rng(seed), []
    for rows in _batches(list(np.arange(count)[:, None]) if groups is None else groups, random):
        part = examples.named[rows]
        columns, compact = np.unique(part.indices, return_inverse=True)
        part = csr_array((part.data, compact.astype(np.int32), part.indptr), (len(rows), len(columns)))
        batches.append((rows, part, np.r_[columns, named:size]))
    if not batches:
        return weights
    # A weight pays its penalty in equal parts, at the steps that use it. The bias pays none.
    shrink = (penalty / np.bincount(np.concatenate([used for *_, used in batches])).clip(1)).astype(np.float32)
    shrink[0] = 0
    for epoch in range(epochs):
        pace = rate * min(1, 2 * (1 - epoch / epochs))
        for rows, part, used in batches:
            batch = Examples(part, None if examples.measured is None else examples.measured[rows])
            batch, current = batch.thinned(dropout, random) if dropout else batch, weights[used]
            errors = gradient(rows, batch.logits(current)).astype(np.float32)
            step = batch.named.T @ errors
            if batch.measured is not None:
                step = np.r_[step, batch.measured.T @ errors]
            step += shrink[used, None] * current
            squares[used] = seen = squares[used] + step * step
            weights[used] = current - pace * step / np.sqrt(seen)
    return weights


def cross_fit(
    examples: Examples, width: int, gradient: Gradient, owner: Rows, count: int, options: dict[str, Any]
) -> tuple[Floats, list[Floats]]:
    """The weights from the rows of all `count` owners, and each one's logits from the others'. Rows are by owner."""
    rows = np.split(np.arange(len(owner)), np.searchsorted(owner, np.arange(1, count)))
    logits = np.zeros((len(owner), width), np.float32)
    for fold in range(FOLDS + 1):
        groups = [each for number, each in enumerate(rows) if len(each) and number % FOLDS != fold]
        weights = fit(examples, width, gradient, groups=groups, **options)
        held = np.flatnonzero(owner % FOLDS == fold)
        logits[held] = examples.take(held).logits(weights)
    return weights, [logits[each] for each in rows]


def _batches(groups: Sequence[Rows], random: np.random.Generator) -> list[Rows]:
    shuffled = [groups[number] for number in random.permutation(len(groups))]
    size = max(1, min(BATCH_SIZE, len(groups) // STEPS))
    return [np.concatenate(shuffled[first : first + size]) for first in range(0, len(groups), size)]


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def cross_entropy(labels: Rows, weights: Floats | None = None, offsets: Floats | None = None) -> Gradient:
    """For one right label a row. `offsets` are added to the logits, and are not learnt."""

    def gradient(rows: Rows, logits: Floats) -> Floats:
        errors = softmax(logits if offsets is None else logits + offsets[rows])
        errors[np.arange(len(rows)), labels[rows]] -= 1
        return errors if weights is None else errors * weights[rows, None]

    return gradient


class Space(NamedTuple):
    """Turns features into examples. Measured ones are centred, and scaled to a common `length`."""

    columns: Vocabulary
    mean: Floats
    scale: Floats

    @classmethod
    def of(
        cls, named: Iterable[Iterable[str]], measured: Floats, owners: Sequence[Hashable], length: float
    ) -> tuple["Space", Examples]:
        columns, matrix = Vocabulary.shared(named, owners)
        spread = measured.std(0).clip(1e-3) * measured.shape[1] ** 0.5
        space = cls(columns, measured.mean(0), (length / spread).astype(np.float32))
        return space, space._examples(matrix, measured)

    def examples(self, named: Iterable[Iterable[str]], measured: Floats) -> Examples:
        return self._examples(self.columns.matrix(named), measured)

    def _examples(self, named: csr_array, measured: Floats) -> Examples:
        return Examples(named, (measured - self.mean) * self.scale if len(self.mean) else None)

    def parameters(self, name: str) -> Parameters:
        return Parameters({f"{name}.mean": self.mean, f"{name}.scale": self.scale}, {name: list(self.columns)})

    @classmethod
    def restore(cls, parameters: Parameters, name: str) -> "Space":
        arrays, names = parameters
        return cls(Vocabulary.of(names[name]), arrays[f"{name}.mean"], arrays[f"{name}.scale"])
