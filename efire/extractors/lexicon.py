"""What is known of words beyond the corpus: their classes in WordNet, and their vectors in the spaCy model."""

import logging
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from efire.extractors import wordnet
from efire.extractors.base import Matrix
from efire.extractors.instances import Word
from efire.text.parsing import language

logger = logging.getLogger(__name__)

SHORTEST_NOUN, LONGEST_NOUN = 4, 30


class Lexicon(NamedTuple):
    """A trained model keeps this, and asks for the same resources wherever it runs."""

    spacy_model: str
    has_wordnet: bool
    has_vectors: bool

    @classmethod
    def available(cls, spacy_model: str, *, generalise: bool = True) -> Self:
        nlp = language(spacy_model)
        wants_wordnet = generalise and nlp.lang == "en"
        if wants_wordnet and not wordnet.is_installed():
            logger.warning("Training without WordNet, which makes the model less accurate. %s", wordnet.REMEDY)
        return cls(spacy_model, wants_wordnet and wordnet.is_installed(), generalise and nlp.vocab.vectors_length > 0)

    def senses(self, word: Word, pos: str = "") -> list[tuple[str, ...]]:
        if not self.has_wordnet:
            return []
        known = wordnet.open_wordnet()
        return known.senses(word.lemma, pos or word.pos) or known.senses(word.text.lower(), pos or word.pos)

    def type_classes(self, entity_type: str) -> tuple[str, ...]:
        """The classes of the noun that a type's name ends in: a MusicalArtist is an artist, and so a person."""
        if not self.has_wordnet:
            return ()
        known = wordnet.open_wordnet()
        return next((sense for ending in _endings(entity_type) for sense in known.senses(ending, "NOUN")), ())

    def type_word(self, entity_type: str) -> str:
        """The longest word with a vector that a type's name ends in. Beside WordNet's classes, it adds nothing."""
        if self.has_wordnet or not self.has_vectors:
            return ""
        return next(filter(language(self.spacy_model).vocab.has_vector, _endings(entity_type)), entity_type)

    def vectors(self, texts: Sequence[str]) -> Matrix:
        """Of length 1, or 0 for an unknown word. Without vectors there are no columns."""
        table = language(self.spacy_model).vocab.vectors
        if not self.has_vectors or not texts:
            return np.zeros((len(texts), table.shape[1] * self.has_vectors), np.float32)
        lower, exact = table.find(keys=[text.lower() for text in texts]), table.find(keys=texts)
        rows = np.where(lower < 0, exact, lower)
        return unit_rows(table.data[rows] * (rows >= 0)[:, None])


def _endings(entity_type: str) -> list[str]:
    name = entity_type.lower()[-LONGEST_NOUN:]
    return [name[start:] for start in range(len(name) - SHORTEST_NOUN + 1)]


def unit_rows(matrix: Matrix) -> Matrix:
    return np.asarray(matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9))
