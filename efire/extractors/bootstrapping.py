"""From a few facts to patterns, and from those to more facts.

DIPRE is Brin's (1998), and Snowball is Agichtein and Gravano's (2000). Here both score a pattern as Snowball does.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, hstack

from efire.extractors.base import Extractor, Found
from efire.extractors.occurrences import Occurrence, context_vectors, occurrences
from efire.extractors.pairs import found_in
from efire.extractors.relations import Relation
from efire.text.documents import Document

Triple = tuple[str, str, str]
Rows = NDArray[np.intp]
# Gives those of the mentions' triples that the constraints reject.
Judge = Callable[[list[Found]], Collection[Triple]]

ROUNDS = 5
# A fact becomes a seed at this confidence, and each round adds at most this many for each that there was.
TRUSTED, GROWTH = 0.5, 2
LEAST_SCORE = 0.1
# A fact that was found, or rejected, says less of a pattern than a seed does. A pair of which nothing is known counts
# a little against it, and so does the doubt that one match leaves.
FOUND_WEIGHT, UNKNOWN_WEIGHT, DOUBT = 0.3, 0.003, 0.5


@dataclass
class Bootstrapper(Extractor):
    seeds: Collection[Triple]
    relations: Sequence[Relation] = ()
    judge: Judge | None = None
    rounds: int = ROUNDS
    # The seeds whose two entities share a sentence.
    met: set[Triple] = field(default_factory=set)

    parses = entities = whole_corpus = True

    @abstractmethod
    def matcher(self, found: Sequence[Occurrence]) -> Callable[[Rows], csc_array]:
        """From the occurrences of a relation's facts, a column for each pattern: how well each occurrence fits it."""

    def extract(self, documents: Iterable[Document]) -> Iterator[Found]:
        found = list(occurrences(documents))
        if not found:
            return
        pairs: dict[tuple[str, str], int] = {}
        pair_of = np.array([pairs.setdefault(each.mention.pair, len(pairs)) for each in found])
        self.met = {seed for seed in self.seeds if seed[::2] in pairs}
        match, schema = self.matcher(found), {each.name: each for each in self.relations}
        learners = [
            _Learner(name, found, pairs, pair_of, self.met, schema.get(name))
            for name in sorted({r for _, r, _ in self.met})
        ]
        named = {name for pair in pairs for name in pair}
        given = [Found(s, o, {relation: 1.0}) for s, relation, o in sorted(self.seeds) if s in named or o in named]
        mentions: list[Found] = []
        for remaining in reversed(range(self.rounds)):
            mentions = [mention for each in learners for mention in each.mentions(match)]
            if not remaining:
                break
            rejected = self.judge([*given, *mentions]) if self.judge and mentions else ()
            if not sum(each.grow(rejected) for each in learners):
                break
        yield from mentions


class _Learner:
    """What is known of one relation, for each pair of entities that share a sentence."""

    def __init__(
        self,
        relation: str,
        found: Sequence[Occurrence],
        pairs: dict[tuple[str, str], int],
        pair_of: Rows,
        seeds: set[Triple],
        schema: Relation | None,
    ) -> None:
        self.relation, self.found, self.pairs, self.pair_of = relation, found, pairs, pair_of
        self.right, self.wrong, self.confidence = np.zeros((3, len(pairs)))
        # The pairs of other relations, and its own turned round, count against a pattern unless they are its seeds too.
        against = [(s, o) if r != relation else (o, s) for s, r, o in seeds]
        self.wrong[[pairs[pair] for pair in against if pair in pairs]] = 1
        self.right[[pairs[s, o] for s, r, o in seeds if r == relation]] = 1
        self.wrong[self.right > 0] = 0
        self.rejected = np.zeros(len(pairs), bool)
        self.fits = np.array(
            [not schema or schema.admits(each.mention.head.type, each.mention.tail.type) for each in found]
        )

    def mentions(self, match: Callable[[Rows], csc_array]) -> list[Found]:
        right, wrong = self.right[self.pair_of], np.maximum(self.wrong, FOUND_WEIGHT * self.rejected)[self.pair_of]
        fit = csc_array(match(np.flatnonzero(right)).multiply((self.fits | (right == 1))[:, None]))
        # Each pair counts once for a pattern, however often it is stated.
        counts = np.bincount(self.pair_of)[self.pair_of] ** 0.5
        good, bad, unknown = (fit.T @ (each / counts) for each in (right, wrong, (right == 0) & (wrong == 0)))
        precision = good / (good + bad + UNKNOWN_WEIGHT * unknown + DOUBT)
        scores = fit.multiply(precision).max(1).toarray().ravel() if fit.shape[1] else np.zeros(len(right))
        self.confidence = 1 - np.exp(np.bincount(self.pair_of, np.log1p(-scores)))
        scores = np.where(right == 1, np.maximum(scores, 0.9), scores)
        return [
            found_in(self.found[row].mention, {self.relation: scores[row]})
            for row in np.flatnonzero(scores >= LEAST_SCORE).tolist()
        ]

    def grow(self, rejected: Collection[Triple]) -> int:
        """Take back what the constraints rejected, and trust the surest of the rest. Returns the number of changes."""
        before, self.rejected = self.right.copy(), np.zeros(len(self.pairs), bool)
        self.rejected[[self.pairs[s, o] for s, r, o in rejected if r == self.relation and (s, o) in self.pairs]] = True
        self.rejected[self.right == 1] = False
        self.right[self.rejected] = 0
        fresh = np.flatnonzero((self.confidence >= TRUSTED) & (self.right == 0) & (self.wrong == 0) & ~self.rejected)
        surest = fresh[np.argsort(-self.confidence[fresh], kind="stable")][: GROWTH * np.count_nonzero(self.right)]
        self.right[surest] = FOUND_WEIGHT
        return int(np.count_nonzero(before != self.right))


class Dipre(Bootstrapper):
    """A pattern is the order of two entities, their types and the very words between them."""

    MAX_MIDDLE: ClassVar = 8

    def matcher(self, found: Sequence[Occurrence]) -> Callable[[Rows], csc_array]:
        alike = defaultdict(list)
        for row, each in enumerate(found):
            alike[each.signature, each.middle].append(row)

        def match(known: Rows) -> csc_array:
            short = (found[row] for row in known if len(found[row].middle) <= self.MAX_MIDDLE)
            columns = [alike[pattern] for pattern in dict.fromkeys((each.signature, each.middle) for each in short)]
            rows, offsets = [row for each in columns for row in each], np.cumsum([0, *map(len, columns)])
            return csc_array((np.ones(len(rows)), np.array(rows, np.intp), offsets), (len(found), len(columns)))

        return match


class Snowball(Bootstrapper):
    """A pattern is the centre of a cluster of contexts, and others fit it by degrees."""

    SIMILAR: ClassVar = 0.55
    # A large KB has more, and a sample of them has all the common patterns.
    MAX_CONTEXTS: ClassVar = 2000

    def matcher(self, found: Sequence[Occurrence]) -> Callable[[Rows], csc_array]:
        vectors = context_vectors(found)
        by_term = vectors.tocsc()

        def match(known: Rows) -> csc_array:
            columns = []
            for members in self._clusters(known[:: len(known) // self.MAX_CONTEXTS + 1], vectors):
                centre = vectors[members].sum(0)
                terms = np.flatnonzero(centre)
                fit = by_term[:, terms] @ (centre[terms] / np.linalg.norm(centre))
                columns.append(csc_array(np.where(fit >= self.SIMILAR, np.minimum(fit, 1), 0)[:, None]))
            return hstack(columns, "csc")

        return match

    def _clusters(self, known: Rows, vectors: csc_array) -> Iterator[Rows]:
        """In one pass: each context joins the first that it is like."""
        while len(known):
            is_like = vectors[known] @ vectors[known[:1]].toarray()[0] >= self.SIMILAR
            is_like[0] = True
            yield known[is_like]
            known = known[~is_like]
