"""Beam search over the table of spans (Miwa and Sasaki, 2014), with global features (Li and Ji, 2014)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from efire.extractors.joint.chart import NONE, Chart, Labelling

BEAM = 24
# No global feature will make up for log-odds below this.
HOPELESS = -5.0
EPOCHS = 2
RATE = 0.02


class _State(NamedTuple):
    score: float
    # The first span that overlaps none of its entities.
    free: int
    labelling: Labelling


def search(chart: Chart, weights: Mapping[str, float]) -> Labelling:
    """Fill in each span's type, and then its relations with the entities before it, the nearest first."""

    def promise(state: _State) -> float:
        """Without what is yet to come, a long name would push out the two short ones that it overlaps."""
        return state.score + chart.prospects[state.free]

    beam = [_State(0, 0, Labelling((), {}))]
    for right, kinds in enumerate(chart.options):
        beam = [
            _State(
                score + chart.entities[right, kind],
                max(free, right + 1) if kind == NONE else chart.successors[right],
                Labelling((*types, kind), links),
            )
            for score, free, (types, links) in beam
            for kind in kinds
            if kind == NONE or free <= right
        ]
        for left in reversed(range(right)):
            labels = (np.flatnonzero(chart.relations[left, right, 1:] > HOPELESS) + 1).tolist()
            beam += [
                _State(
                    score
                    + chart.relations[left, right, label]
                    + sum(weights.get(name, 0) for name in _features(links, left, right, label)),
                    free,
                    Labelling(types, links | {(left, right): label}),
                )
                for label in labels
                for score, free, (types, links) in beam
                if chart.fits[label, types[left], types[right]]
            ]
            beam = nlargest(2 * BEAM, beam, promise) if labels else beam
        beam = nlargest(BEAM, beam, promise)
    return beam[0].labelling


def _features(links: Mapping[tuple[int, int], int], left: int, right: int, label: int) -> Iterator[str]:
    """What a new link makes with those before it: two that share an entity or cross, and triangles."""
    for (one, other), earlier in links.items():
        if other == right:
            yield f"{label} ends with {earlier}"
            if third := links.get((left, one)):
                yield f"{label} spans {third} {earlier}"
        elif one == left:
            yield f"{label} starts with {earlier}"
        elif other == left:
            yield f"{label} continues {earlier}"
        elif one < left < other:
            yield "crossing"


def _all_features(labelling: Labelling) -> Counter[str]:
    links: dict[tuple[int, int], int] = {}
    counts: Counter[str] = Counter()
    for left, right in sorted(labelling.links, key=lambda pair: (pair[1], -pair[0])):
        counts.update(_features(links, left, right, labelling.links[left, right]))
        links[left, right] = labelling.links[left, right]
    return counts


def _lesson(chart: Chart, truth: Labelling) -> tuple[Chart, Counter[str]]:
    """With the true types, and without links that no search would find: weights would grow in vain to reach those."""
    entities = np.where(np.eye(chart.entities.shape[1], dtype=bool)[list(truth.types)], 0, -np.inf)
    links = {pair: label for pair, label in truth.links.items() if chart.relations[(*pair, label)] > HOPELESS}
    return replace(chart, entities=entities), _all_features(truth._replace(links=links))


def learn(charts: Sequence[Chart], truths: Iterable[Labelling]) -> dict[str, float]:
    """The weights of the global features, by an averaged structured perceptron. The charts' own scores stay."""
    weights: dict[str, float] = {}
    averages: dict[str, float] = {}
    steps = EPOCHS * [_lesson(chart, truth) for chart, truth in zip(charts, truths, strict=True)]
    for step, (chart, wanted) in enumerate(steps):
        errors = wanted.copy()
        errors.subtract(_all_features(search(chart, weights)))
        for name, error in errors.items():
            weights[name] = weights.get(name, 0) + RATE * error
            averages[name] = averages.get(name, 0) + RATE * error * (1 - step / len(steps))
    return averages
