"""The scorer of entities and the scorer of relations, which together fill a sentence's chart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from efire.extractors import linear
from efire.extractors.base import Report
from efire.extractors.frozen import pair_vectors
from efire.extractors.joint import links, tags
from efire.extractors.joint.chart import NONE, Chart, Labelling
from efire.extractors.joint.links import Text
from efire.extractors.joint.tags import Candidates
from efire.extractors.lexicon import Lexicon
from efire.extractors.linear import Floats, Space

WORD_TRAINING = {"penalty": 0.7}
PAIR_TRAINING = {"penalty": 8.0, "rate": 0.06, "epochs": 6}
WORD_LENGTH, PAIR_LENGTH = 6.0, 8.0
LEAST_CHANCE = 0.002
# Added to each relation's log-odds: F1 is highest at a cut below even odds.
LEANING = 0.7
# Entities' scores count for more than they would alone, or a span would become one for the sake of many weak relations.
ENTITY_WEIGHT = 1.25


class Truth(NamedTuple):
    """The type of each span, and the label of each pair of spans."""

    types: dict[tuple[int, int], int]
    links: dict[tuple[tuple[int, int], tuple[int, int]], int]

    def among(self, spans: Sequence[tuple[int, int]]) -> Labelling:
        place = {span: number for number, span in enumerate(spans)}
        found = {(place[i], place[j]): label for (i, j), label in self.links.items() if i in place and j in place}
        return Labelling(tuple(self.types.get(span, NONE) for span in spans), found)


@dataclass
class Scorers:
    lexicon: Lexicon
    fits: NDArray[np.bool_]
    words: Space
    word_weights: Floats
    pairs: Space
    pair_weights: Floats

    @classmethod
    def fit(
        cls,
        texts: Sequence[Text],
        truths: Sequence[Truth],
        fits: NDArray[np.bool_],
        lexicon: Lexicon,
        seed: int,
        report: Report,
    ) -> tuple[Self, list[Chart]]:
        """Also gives each sentence's chart by scorers that did not see it, with the faults that new text will have."""
        sizes = [len(text.words) for text in texts]
        sentence, places = np.repeat(np.arange(len(texts)), sizes), np.concatenate([np.arange(size) for size in sizes])
        named = chain.from_iterable(tags.word_features(text.words) for text in texts)
        words, examples = Space.of(
            named, np.concatenate([text.vectors for text in texts]), sentence.tolist(), WORD_LENGTH
        )
        wanted = [
            tags.tags_of(size, [(*span, kind - 1) for span, kind in truth.types.items()])
            for size, truth in zip(sizes, truths, strict=True)
        ]
        gradient = tags.gradient(np.concatenate(wanted), places)
        word_weights, logits = linear.cross_fit(
            examples, 4 * fits.shape[1] - 3, gradient, sentence, len(texts), WORD_TRAINING | {"seed": seed}
        )
        found = list(map(tags.candidates, logits))
        report(0.5)

        labels, offsets, owners = [], [], []
        for number, (each, truth) in enumerate(zip(found, truths, strict=True)):
            for left, right in links.pairs_of(each):
                labels.append(truth.links.get((each.spans[left], each.spans[right]), NONE))
                offsets.append(log_fit(fits, each.chances[left], each.chances[right]))
                owners.append(number)
        pairs, examples = Space.of(*_pair_features(texts, found, lexicon), owners, PAIR_LENGTH)
        # With these offsets a relation's score is learnt as it will be used: beside the entities' scores.
        gradient = linear.cross_entropy(np.array(labels), offsets=np.array(offsets))
        pair_weights, logits = linear.cross_fit(
            examples, len(fits), gradient, np.array(owners), len(texts), PAIR_TRAINING | {"seed": seed}
        )
        scorers = cls(lexicon, fits, words, word_weights, pairs, pair_weights)
        return scorers, list(map(scorers._chart, found, logits))

    def chart(self, text: Text) -> Chart:
        found = tags.candidates(
            self.words.examples(tags.word_features(text.words), text.vectors).logits(self.word_weights)
        )
        examples = self.pairs.examples(*_pair_features([text], [found], self.lexicon))
        return self._chart(found, examples.logits(self.pair_weights))

    def _chart(self, found: Candidates, logits: Floats) -> Chart:
        count = len(found.spans)
        entities = np.c_[
            np.zeros(count), np.where(found.chances >= LEAST_CHANCE, ENTITY_WEIGHT * found.log_odds, -np.inf)
        ]
        relations = np.full((count, count, len(self.fits)), -np.inf)
        for pair, row in zip(links.pairs_of(found), logits, strict=True):
            relations[pair] = row - row[NONE] + LEANING
        relations[..., NONE] = 0
        return Chart(found.spans, entities, relations, self.fits, found.chances)


def log_fit(fits: NDArray[np.bool_], left: Floats, right: Floats) -> Floats:
    """For each label, the log of the chance that two spans have types that it takes."""
    return np.append(0, np.log((fits[1:, 1:, 1:] @ right @ left).clip(1e-4)))


def _pair_features(
    texts: Sequence[Text], found: Sequence[Candidates], lexicon: Lexicon
) -> tuple[Iterator[list[str]], Floats]:
    both = list(zip(texts, found, strict=True))
    named = chain.from_iterable(links.named(text.words, each, lexicon) for text, each in both)
    measured = [
        pair_vectors(text.reading, [range(*span) for span in each.spans], links.pairs_of(each)) for text, each in both
    ]
    return named, np.concatenate(measured)
