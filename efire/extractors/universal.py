"""Universal schema (Riedel et al., 2013): text patterns and KB relations are the columns of a matrix of pairs.

A cell's score is the sum of that paper's three models: the pair's other cells (N), its latent vector (F), and the
vectors of its two entities (E). A row's vector follows from its cells, so a new pair needs no training.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from efire.extractors import linear
from efire.extractors.bags import BagClassifier, Bags
from efire.extractors.base import Parameters, Report
from efire.extractors.linear import Examples, Floats, Vocabulary
from efire.extractors.maxent import MAX_PATH, features, known_slots
from efire.text.corpus import NA, Argument, Mention

RANK = 64
# The length of a row of patterns, and of an entity's vector: the longer, the less their weights are held back.
ROW_LENGTH, VECTOR_LENGTH = 6.0, 3.0
PENALTY = 0.5
# The log-odds of a cell before any training.
PRIOR = -4.0
ARRAYS = "pair_factors", "entity_factors", "weights"


@dataclass
class UniversalSchema(BagClassifier):
    relations: list[str]
    facts: list[tuple[str, str, str]]
    slots: dict[str, dict[str, str | None]]
    patterns: Vocabulary
    contexts: Vocabulary
    # A latent vector for each column of the pairs' matrix, and for each of the entities'.
    pair_factors: Floats
    entity_factors: Floats
    weights: Floats

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: Any, report: Report) -> Self:
        bags, slots, random = Bags(mentions), known_slots(mentions), np.random.default_rng(settings.seed)
        facts = sorted({(*each.pair, str(each.relation)) for each in mentions if each.relation != NA})
        patterns, found = Vocabulary.shared((features(each, slots) for each in mentions), bags.bag.tolist())
        entities = _contexts(mentions)
        contexts, profiles = Vocabulary.shared(entities.values(), list(entities))
        text = _unit(bags.members @ found)
        model = cls(bags.relations, facts, slots, patterns, contexts, *[np.zeros(0)] * 3)
        known = model._known(bags)
        model.pair_factors = _factors(hstack([text, csr_array(known, dtype=np.float32)], "csr"), settings.seed)
        model.entity_factors = _factors(_unit(profiles), settings.seed)
        report(0.5)
        # Each pair is seen as a new one is, without its facts; and a known one again, with some of them given.
        given = known & (random.random(known.shape) < 0.5)
        again = np.flatnonzero(given.any(1))
        rows = np.r_[: len(bags.pairs), again]
        given = np.r_[np.zeros_like(known), given[again]]
        examples = model._examples(text[rows], given, model._entity_vectors(bags, entities, profiles)[rows])
        truth, hidden = bags.facts[rows], ~given[:, : len(bags.relations)]
        model.weights = linear.fit(
            examples,
            len(bags.relations),
            lambda rows, logits: (expit(logits + PRIOR) - truth[rows]) * hidden[rows],
            seed=settings.seed,
            penalty=PENALTY,
        )
        return model

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays, names = parameters
        vocabularies = Vocabulary.of(names["patterns"]), Vocabulary.of(names["contexts"])
        return cls(
            names["relations"], names["facts"], names["slots"], *vocabularies, *(arrays[name] for name in ARRAYS)
        )

    def parameters(self) -> Parameters:
        arrays = {name: getattr(self, name) for name in ARRAYS}
        names = {"relations": self.relations, "facts": self.facts, "slots": self.slots}
        return Parameters(arrays, names | {"patterns": list(self.patterns), "contexts": list(self.contexts)})

    def judge(self, bags: Bags) -> tuple[Floats, Floats]:
        found = self.patterns.matrix(features(each, self.slots) for each in bags.mentions)
        text, known, entities = _unit(bags.members @ found), self._known(bags), _contexts(bags.mentions)
        vectors = self._entity_vectors(bags, entities, self.contexts.matrix(entities.values()))
        blind, informed = (
            self._examples(text, given, vectors).logits(self.weights) for given in (known & False, known)
        )
        # A fact of the KB is no evidence of itself.
        logits = np.where(known[:, : len(self.relations)], blind, informed)
        alone = ROW_LENGTH * _unit(found) @ self.weights[: found.shape[1]]
        return expit(logits + PRIOR), np.exp(alone - bags.greatest(alone)[bags.bag])

    def _known(self, bags: Bags) -> NDArray[np.bool_]:
        """The KB's cells in each pair's row: its relations, then those of its reverse."""
        column, width = Vocabulary.of(self.relations), len(self.relations)
        known = np.zeros((len(bags.pairs), 2 * width), bool)
        for subject, object_, relation in self.facts:
            for pair, offset in (((subject, object_), 0), ((object_, subject), width)):
                if pair in bags.number:
                    known[bags.number[pair], offset + column[relation]] = True
        return known

    def _entity_vectors(self, bags: Bags, entities: Iterable[str], profiles: csr_array) -> Floats:
        row, vectors = Vocabulary.of(entities), _unit(profiles) @ self.entity_factors
        vectors *= VECTOR_LENGTH / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
        return np.hstack([vectors[[row[entity] for entity in side]] for side in zip(*bags.pairs, strict=True)])

    def _examples(self, text: csr_array, given: NDArray[np.bool_], entities: Floats) -> Examples:
        cells = hstack([ROW_LENGTH * text, ROW_LENGTH / 2 * csr_array(given, dtype=np.float32)], "csr")
        return Examples(cells, np.c_[cells @ self.pair_factors, entities])


def _contexts(mentions: Sequence[Mention]) -> dict[str, list[str]]:
    """The columns of each entity's row: all that the corpus says around it, with whichever partner."""
    contexts: dict[str, set[str]] = defaultdict(set)
    for mention in mentions:
        first, second = sorted((mention.head, mention.tail), key=lambda side: side.start)
        path = mention.tokens[first.end : second.start]
        for place, side in (("first", first), ("second", second)):
            contexts[side.entity].update(_around(side, mention.tokens))
            if len(path) <= MAX_PATH:
                contexts[side.entity].add(f"{place} in {' '.join(path)}")
    return {entity: sorted(own) for entity, own in contexts.items()}


def _around(side: Argument, tokens: list[str]) -> Iterator[str]:
    yield f"type {side.type}"
    yield from (f"word {word}" for word in tokens[side.start : side.end])
    for width in (1, 2):
        yield f"follows {' '.join(tokens[max(side.start - width, 0) : side.start])}"
        yield f"precedes {' '.join(tokens[side.end : side.end + width])}"


def _unit(counts: csr_array) -> csr_array:
    from sklearn.preprocessing import normalize

    return csr_array(normalize(counts.sqrt()))


def _factors(matrix: csr_array, seed: int) -> Floats:
    from sklearn.utils.extmath import randomized_svd

    return np.ascontiguousarray(randomized_svd(matrix, min(RANK, *matrix.shape), n_iter=2, random_state=seed)[2].T)
