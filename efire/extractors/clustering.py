"""Group relations with no labels: by the words around their pairs (Hasegawa, Sekine and Grishman, 2004), and by
what fills their two slots (DIRT: Lin and Pantel, 2001)."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import hstack

from efire.text.corpus import tokenize

NEIGHBOURS = 15
# Comparing phrases takes time with the square of their number. Rarer ones than these stay as they are.
MAX_PHRASES = 10_000


class Context(NamedTuple):
    """The terms by which a relation is known."""

    phrase: list[str]
    between: list[str]
    sentence: list[str]
    types: list[str]
    fillers: list[str]


WEIGHTS = (1, 0.5, 0.7, 0.5, 1)


def context_of(phrase: list[str], between: list[str], sentence: list[str], *sides: tuple[str, str | None]) -> Context:
    """The sides are the subject and the object, each with its type."""
    types = [f"{side} {kind}" for side, (_, kind) in enumerate(sides)]
    fillers = [f"{side} {word}" for side, (name, _) in enumerate(sides) for word in tokenize(name)[0]]
    return Context(phrase, between, sentence, [*types, " ".join(types)], fillers)


def cluster(contexts: Sequence[Context], count: int, seed: int = 0) -> NDArray[np.intp]:
    """Spectral clustering of the nearest neighbours. On FewRel it does far better than the paper's agglomeration."""
    from sklearn.cluster import SpectralClustering
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    if len(contexts) <= count or count == 1:
        return np.arange(len(contexts)) % count
    parts = []
    for terms, weight in zip(zip(*contexts, strict=True), WEIGHTS, strict=True):
        if any(times > 1 for times in Counter(term for each in terms for term in set(each)).values()):
            parts.append(weight * TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True).fit_transform(terms))
    if not parts:
        return np.arange(len(contexts))
    neighbours = min(NEIGHBOURS, max(len(contexts) // count, 2))
    method = SpectralClustering(
        count, affinity="nearest_neighbors", n_neighbors=neighbours, assign_labels="cluster_qr", random_state=seed
    )
    with warnings.catch_warnings(action="ignore"):  # that the graph is in pieces, which is what clusters are
        return np.asarray(method.fit_predict(normalize(hstack(parts, "csr"))))


def group_phrases(uses: Iterable[tuple[str, str, str, str | None, str | None, str]], count: int) -> dict[str, str]:
    """From each phrase's subjects, objects, their types and its sentences, the commonest phrase of its group."""
    contexts: dict[str, Context] = defaultdict(lambda: Context([], [], [], [], []))
    times: Counter[str] = Counter()
    for phrase, subject, object_, subject_type, object_type, sentence in uses:
        times[phrase] += 1
        words = [word for word in tokenize(sentence)[0] if word.isalpha()]
        one = context_of(phrase.split(), [], words, (subject, subject_type), (object_, object_type))
        for terms, more in zip(contexts[phrase], one, strict=True):
            terms.extend(more)
    phrases, names = [phrase for phrase, _ in times.most_common(MAX_PHRASES)], dict[int, str]()
    groups = cluster([contexts[phrase] for phrase in phrases], count)
    return {phrase: names.setdefault(group, phrase) for phrase, group in zip(phrases, groups, strict=True)}
