"""Maximum entropy: multinomial logistic regression on lexical and entity features, after Mintz et al. (2009)."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from efire.errors import InputError
from efire.extractors.base import Matrix, Parameters, Report
from efire.extractors.pairs import PairClassifier
from efire.extractors.settings import TrainSettings
from efire.text.corpus import NA, Mention

MAX_PATH = 8
WINDOW = 4

# The slots that an entity fills in the training facts, each with its partner there if it has only one.
Slots = dict[str, dict[str, str | None]]


@dataclass
class MaxEnt(PairClassifier):
    relations: list[str]
    columns: dict[str, int]
    slots: Slots
    weights: Matrix
    intercepts: Matrix

    @classmethod
    def fit(cls, mentions: Sequence[Mention], settings: TrainSettings, report: Report) -> Self:
        from sklearn.linear_model import LogisticRegression

        if settings.word_vectors:
            raise InputError("maxent has no use for word vectors. Leave them out, or choose a neural model.")
        slots = known_slots(mentions)
        columns = _shared_features(mentions, slots)
        # Each fact weighs the same, or the model would learn the few famous pairs by heart.
        repeats = Counter((mention.pair, mention.relation) for mention in mentions)
        fitted = LogisticRegression(solver="newton-cg").fit(
            _design_matrix(mentions, slots, columns),
            [mention.relation for mention in mentions],
            sample_weight=[1 / repeats[mention.pair, mention.relation] for mention in mentions],
        )
        # With two classes, scikit-learn leaves out the first one's row, which is all zeros.
        missing = len(fitted.classes_) - len(fitted.coef_)
        weights, intercepts = np.pad(fitted.coef_.T, ((0, 0), (missing, 0))), np.pad(fitted.intercept_, (missing, 0))
        return cls(fitted.classes_.tolist(), columns, slots, np.ascontiguousarray(weights), intercepts)

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        arrays, names = parameters
        columns = {feature: column for column, feature in enumerate(names["features"])}
        return cls(names["relations"], columns, names["slots"], arrays["weights"], arrays["intercepts"])

    def parameters(self) -> Parameters:
        names = {"relations": self.relations, "features": list(self.columns), "slots": self.slots}
        return Parameters({"weights": self.weights, "intercepts": self.intercepts}, names)

    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        logits = _design_matrix(mentions, self.slots, self.columns) @ self.weights + self.intercepts
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))


def features(mention: Mention, slots: Slots) -> list[str]:
    head, tail, tokens = mention.head, mention.tail, mention.tokens
    order, first, second = (">", head, tail) if head.start <= tail.start else ("<", tail, head)
    path = tokens[first.end : second.start]
    found = [f"{order}gap {min(len(path), 4 + len(path).bit_length())}"]
    if len(path) <= MAX_PATH:
        found.append(f"{order}path {' '.join(path)}")
        found += [f"{order}word {word}" for word in path]
        found += [f"{order}words {one} {two}" for one, two in pairwise(path)]
    for role, (entity, start, end, entity_type), other in (("head", head, tail), ("tail", tail, head)):
        before, after = tokens[max(start - WINDOW, 0) : start], tokens[end : end + WINDOW]
        found += [
            f"{role} type {entity_type}",
            f"{role} length {end - start}",
            f"{role} ending {tokens[end - 1][-3:]}",
            f"{order}{role} follows {' '.join(before[-1:])}",
            f"{order}{role} follows {' '.join(before[-2:])}",
            f"{order}{role} precedes {' '.join(after[:1])}",
            f"{order}{role} precedes {' '.join(after[:2])}",
        ]
        found += [f"{role} word {word}" for word in tokens[start:end]]
        found += [f"{role} near {word}" for word in before + after]
        # A slot known only through this very pair would give the label away.
        found += [f"{role} is {slot}" for slot, partner in slots.get(entity, {}).items() if partner != other.entity]
    return found


def known_slots(mentions: Sequence[Mention]) -> Slots:
    slots: Slots = defaultdict(dict)
    for mention in mentions:
        if mention.relation != NA:
            subject, object_ = mention.pair
            for entity, side, partner in ((subject, "subject", object_), (object_, "object", subject)):
                slot = f"{side} of {mention.relation}"
                if slots[entity].setdefault(slot, partner) != partner:
                    slots[entity][slot] = None
    return slots


def _shared_features(mentions: Sequence[Mention], slots: Slots) -> dict[str, int]:
    """A column for each feature that two pairs have: one that belongs to a single pair says nothing of others."""
    first_pair: dict[str, tuple[str, str]] = {}
    shared = set()
    for mention in mentions:
        pair = mention.pair
        shared.update([name for name in features(mention, slots) if first_pair.setdefault(name, pair) != pair])
    return {feature: column for column, feature in enumerate(sorted(shared))}


def _design_matrix(mentions: Sequence[Mention], slots: Slots, columns: dict[str, int]) -> csr_array:
    """Unknown features land in a last column, which is cut off."""
    indices, offsets = array("i"), array("i", [0])
    for mention in mentions:
        indices.fromlist(list(set(map(columns.get, features(mention, slots), repeat(len(columns))))))
        offsets.append(len(indices))
    return csr_array((np.ones(len(indices), np.float32), indices, offsets), (len(mentions), len(columns) + 1))[:, :-1]
