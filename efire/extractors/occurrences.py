"""Two entities in a sentence, with the words around and between them, for methods that compare contexts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from efire.extractors.premises import is_listed, joining
from efire.text.corpus import Mention
from efire.text.documents import Document
from efire.text.kinds import PLACES
from efire.text.parsing import Parsed, parse_mentions

if TYPE_CHECKING:
    from spacy.tokens import Token

MAX_PATH = 6
# How much of the likeness of two contexts rests on each part.
SHARES = {"middle": 0.3, "path": 0.6, "around": 0.1}


class Occurrence(NamedTuple):
    """Other entities stand as their types. The `signature` is the two types, and which comes first."""

    mention: Mention
    signature: str
    middle: tuple[str, ...]
    path: tuple[str, ...]
    around: tuple[str, ...]


def occurrences(documents: Iterable[Document]) -> Iterator[Occurrence]:
    """Not of two items of a list, whose pattern would fit every list."""
    for document in documents:
        mentions = list(document.mentions())
        for mention, parsed in zip(mentions, parse_mentions(mentions), strict=True):
            if len(path := joining(parsed)) <= MAX_PATH and not is_listed(path):
                yield _occurrence(mention._replace(parse=None), parsed, path)


def context_vectors(found: Sequence[Occurrence]) -> csr_array:
    """Rows of length 1, whose product is 0 unless they have one signature. A rare word weighs more."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    parts = []
    for part, share in SHARES.items():
        terms = [[f"{each.signature} {term}" for term in _terms(getattr(each, part))] for each in found]
        parts.append(TfidfVectorizer(analyzer=list, dtype=np.float32).fit_transform(terms) * share**0.5)
    return csr_array(hstack(parts, "csr"))


def _occurrence(mention: Mention, parsed: Parsed, path: list["Token"]) -> Occurrence:
    sentence, head, tail = parsed
    first, second = sorted((head, tail), key=lambda span: span.start)
    doc, middle = sentence.doc, _words(sentence.doc[first.end : second.start])
    left, right = doc[max(first.start - 1, sentence.start) : first.start], doc[second.end : sentence.end][:1]
    types = ["place" if each.type in PLACES else str(each.type) for each in (mention.head, mention.tail)]
    link = "before" if first is head else "after"
    inner = _words(token for token in path if token not in head and token not in tail)
    around = (*(f"<{each}" for each in _words(left)), *(f">{each}" for each in _words(right)))
    # Where one hangs on the other, the path has no word, and only punctuation tells how they are related.
    return Occurrence(mention, f" {link} ".join(types), middle, inner or middle, around)


def _words(tokens: Iterable["Token"]) -> tuple[str, ...]:
    return tuple(each.ent_type_ or each.lower_ for each in tokens if each.ent_iob_ != "I" and not each.is_space)


def _terms(words: Sequence[str]) -> list[str]:
    return [*words, " ".join(words)]
