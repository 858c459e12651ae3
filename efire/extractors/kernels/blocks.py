"""A block of instances in the forms that the kernels compare, and the similarity of two blocks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from efire.extractors.base import Matrix
from efire.extractors.feature_space import FeatureSpace, embeddings, valued
from efire.extractors.instances import Instance, Word
from efire.extractors.kernels.phrases import MOST_WORDS, path_enclosed_tree
from efire.extractors.kernels.sequences import PATTERN_WORDS, Segments, path_kernel, relation_kernel
from efire.extractors.kernels.trees import forests, tree_kernel
from efire.extractors.pair_features import SENSES

# What makes two words alike, and two arcs. These and the kernels' constants were chosen on SemEval's training set.
WORD_SHARES = {"lemma": 0.3, "tags": 0.2, "classes": 0.5, "type": 1.0, "direction": 0.8, "label": 0.2}
VECTOR_SHARE = 0.4
# A column that more than this share of all pairs of rows have in common is multiplied faster as a dense one.
DENSE = 1e-3
# It has so many columns that features keep their own, and blocks need no dictionary of words in common.
HASHER = FeatureHasher(2**31 - 1, input_type="pair", dtype=np.float32, alternate_sign=False)


class Rows(NamedTuple):
    """Features by name, and word vectors beside them."""

    named: csr_array
    vectors: Matrix

    def products(self, other: "Rows") -> Matrix:
        _, columns = np.unique(np.r_[self.named.indices, other.named.indices], return_inverse=True)
        width = columns.max(initial=0) + 1
        one, two = (
            csr_array((rows.data, indices, rows.indptr), (rows.shape[0], width)).tocsc()
            for rows, indices in zip((self.named, other.named), np.split(columns, [self.named.nnz]), strict=True)
        )
        dense = np.diff(one.indptr) * np.diff(two.indptr) > DENSE * one.shape[0] * two.shape[0]
        products = (one[:, ~dense] @ two[:, ~dense].T).toarray(order="C")
        products += np.c_[one[:, dense].toarray(), self.vectors] @ np.c_[two[:, dense].toarray(), other.vectors].T
        return np.asarray(products)


class Block:
    """`weights` gives each kernel's part in the sum."""

    def __init__(self, instances: Sequence[Instance], space: FeatureSpace, weights: Mapping[str, float]) -> None:
        self.instances, self.lexicon, self.weights = instances, space.lexicon, weights
        self._symbols: dict[Word | str, int] = {}
        if "subsequence" in weights:
            self.segments = [self._segments(each) for each in instances]
        if "path" in weights:
            self.paths = [[self._word(each, place) for place in each.path[0]] for each in instances]
            self.arcs = [[self._symbol(arc) for arc in each.path[1] or ["="]] for each in instances]
        if "tree" in weights:
            self.trees = forests([path_enclosed_tree(each, partial(self._word, each)) for each in instances])
        if "features" in weights:
            self.features = Rows(space.named_features(instances), embeddings(instances, space.lexicon))
        self.symbols = self._symbol_rows()

    def similarity(self, other: "Block") -> Matrix:
        """The weighted sum of the kernels, each normalised so that an instance's likeness to itself is 1."""
        total = np.zeros((len(self.instances), len(other.instances)), np.float32)
        for name, gram in self._grams(other).items():
            total += self.weights[name] * gram / np.outer(self._norms[name], other._norms[name])
        return total

    def _grams(self, other: "Block") -> dict[str, Matrix]:
        alike = self.symbols.products(other.symbols)
        return {name: KERNELS[name](self, other, alike) for name in self.weights}

    @cached_property
    def _norms(self) -> dict[str, Matrix]:
        return {name: np.sqrt(gram.diagonal()) for name, gram in self._grams(self).items()}

    def _segments(self, instance: Instance) -> Segments:
        def words(places: Iterable[int]) -> list[int]:
            return [self._word(instance, place) for place in places]

        between = list(instance.between)
        del between[MOST_WORDS // 2 : -MOST_WORDS // 2]
        first, second = words([instance.first.root, instance.second.root])
        around = PATTERN_WORDS - 1
        return Segments(words(instance.before(around)), first, words(between), second, words(instance.after(around)))

    def _word(self, instance: Instance, place: int) -> int:
        word = instance.words[place]._replace(dependency="", parent=0)
        for entity in (instance.subject, instance.object):
            if place == entity.root:
                word = word._replace(pos="NOUN", entity_type=entity.type)
        return self._symbol(word)

    def _symbol(self, symbol: Word | str) -> int:
        return self._symbols.setdefault(symbol, len(self._symbols))

    def _symbol_rows(self) -> Rows:
        """Of length 1. Words that differ still match in part (Plank and Moschitti, 2013)."""
        named = HASHER.transform(valued(self._groups(symbol), WORD_SHARES) for symbol in self._symbols)
        vectors = self.lexicon.vectors([each.text if isinstance(each, Word) else "" for each in self._symbols])
        shares = np.float32(VECTOR_SHARE) * vectors.any(1, keepdims=True)
        return Rows(csr_array(normalize(named).multiply(np.sqrt(1 - shares))), vectors * np.sqrt(shares))

    def _groups(self, symbol: Word | str) -> dict[str, list[str]]:
        if isinstance(symbol, str):
            return {"direction": [f"direction {symbol[0]}"], "label": [f"label {symbol}"]}
        classes = dict.fromkeys(name for sense in self.lexicon.senses(symbol)[:SENSES] for name in sense)
        return {
            "lemma": [f"lemma {symbol.lemma}"],
            "tags": [f"tag {symbol.tag}", f"pos {symbol.pos}"],
            "classes": list(classes) or [f"class {symbol.lemma}"],
            "type": [
                f"type {name}" for name in (symbol.entity_type, *self.lexicon.type_classes(symbol.entity_type)) if name
            ],
        }


def _subsequence(one: Block, other: Block, alike: Matrix) -> Matrix:
    same_order = np.equal.outer(*([each.order == ">" for each in block.instances] for block in (one, other)))
    return np.asarray(same_order * relation_kernel(one.segments, other.segments, (alike + 0.1) / 4, decay=0.9))


def _path(one: Block, other: Block, alike: Matrix) -> Matrix:
    return path_kernel(one.paths, other.paths, (alike + 0.3) / 1.3) * path_kernel(one.arcs, other.arcs, alike)


def _tree(one: Block, other: Block, alike: Matrix) -> Matrix:
    return tree_kernel(one.trees, other.trees, 4 * alike, decay=0.2)


def _features(one: Block, other: Block, alike: Matrix) -> Matrix:
    """Zhang et al.'s polynomial expansion, which matches every two features together."""
    return (one.features.products(other.features) + 0.3) ** 2


KERNELS: dict[str, Callable[[Block, Block, Matrix], Matrix]] = {
    "subsequence": _subsequence,
    "path": _path,
    "tree": _tree,
    "features": _features,
}
