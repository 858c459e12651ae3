"""Two entities in a sentence, with the words around and between them, for methods that compare contexts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from efire.extractors.premises import is_listed, joining, life_event
from efire.text.corpus import Mention
from efire.text.documents import Document
from efire.text.kinds import PEOPLE, PLACES
from efire.text.modality import path_between
from efire.text.parsing import Parsed, parse_mentions

if TYPE_CHECKING:
    from spacy.tokens import Token

MAX_PATH = 7
# How much of the likeness of two contexts rests on each part.
SHARES = {"middle": 0.15, "path": 0.3, "arcs": 0.25, "role": 0.25, "around": 0.05}


class Occurrence(NamedTuple):
    """Other entities stand as their types. The `signature` is the two types, and which comes first."""

    mention: Mention
    signature: str
    middle: tuple[str, ...]
    # The lemmas of the dependency path, its grammar, and the part that the object plays in its phrase.
    path: tuple[str, ...]
    arcs: tuple[str, ...]
    role: tuple[str, ...]
    around: tuple[str, ...]


def occurrences(documents: Iterable[Document]) -> Iterator[Occurrence]:
    """Not of two items of a list, whose pattern would fit every list."""
    for document in documents:
        mentions = list(document.mentions())
        for mention, parsed in zip(mentions, parse_mentions(mentions), strict=True):
            unparsed, path = mention._replace(parse=None), joining(parsed)
            types = ["place" if each.type in PLACES else str(each.type) for each in (mention.head, mention.tail)]
            signature = (" before " if parsed.head.start < parsed.tail.start else " after ").join(types)
            if mention.head.type in PEOPLE and (event := life_event(parsed)):
                yield Occurrence(unparsed, signature, *[(event,)] * len(SHARES))
            elif len(path) <= MAX_PATH and not is_listed(path):
                yield Occurrence(unparsed, signature, *_context(parsed, path))


def context_vectors(found: Sequence[Occurrence]) -> csr_array:
    """Rows of length 1, whose product is 0 unless they have one signature."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    parts = []
    for part, share in SHARES.items():
        terms = [[f"{each.signature} {term}" for term in _terms(getattr(each, part))] for each in found]
        parts.append(TfidfVectorizer(analyzer=list, use_idf=False, dtype=np.float32).fit_transform(terms) * share**0.5)
    return csr_array(hstack(parts, "csr"))


def _context(parsed: Parsed, path: list["Token"]) -> list[tuple[str, ...]]:
    sentence, head, tail = parsed
    first, second = sorted((head, tail), key=lambda span: span.start)
    doc, middle = sentence.doc, _words(sentence.doc[first.end : second.start])
    left, right = doc[max(first.start - 1, sentence.start) : first.start], doc[second.end : sentence.end][:1]
    around = (*(f"<{each}" for each in _words(left)), *(f">{each}" for each in _words(right)))
    lemmas = tuple(each.ent_type_ or each.lemma_.lower() or each.lower_ for each in path[1:-1])
    steps = pairwise(path_between(head.root, tail.root))
    arcs = [f"^{one.dep_}" if one.head == other else f"v{other.dep_}" for one, other in steps]
    arcs = [each for each in arcs if each[1:] not in ("conj", "compound")] + [
        each.lower_ for each in path if each.pos_ == "ADP"
    ]
    root = tail.root
    role = f"{root.head.head.lemma_} {root.head.lower_}" if root.dep_ == "pobj" else root.dep_
    # Where one hangs on the other, the path has no word, and only punctuation tells how they are related.
    return [middle, lemmas or middle, (" ".join(arcs),), (role,), around]


def _words(tokens: Iterable["Token"]) -> tuple[str, ...]:
    return tuple(each.ent_type_ or each.lower_ for each in tokens if each.ent_iob_ != "I" and not each.is_space)


def _terms(words: Sequence[str]) -> list[str]:
    return [*words, " ".join(words)]
