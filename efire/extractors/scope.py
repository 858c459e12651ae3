"""Keep a classifier to the kinds of pair that it was taught.

A corpus seldom shows that a date is born nowhere, or that a city was not born in a person. Running text has all such
pairs, and a classifier gives them whatever the words between suggest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from efire.text.corpus import NA, Argument, Mention
from efire.text.kinds import LABELS, VALUES, labels_for

# A relation holds both ways if this share of its pairs do.
MUTUAL = 0.1


class Scope(NamedTuple):
    # spaCy's tags that each relation's subject and object may have.
    tags: dict[str, list[list[str]]]
    one_way: list[str]
    # The corpus's commonest type for each tag.
    types: dict[str, str]

    @classmethod
    def of(cls, mentions: Iterable[Mention]) -> Self:
        seen: dict[str, tuple[set[tuple[str, bool]], ...]] = defaultdict(lambda: (set(), set()))
        pairs, counts = defaultdict(set), Counter[str]()
        for each in mentions:
            if each.relation not in (None, NA):
                pairs[each.relation].add(each.pair)
                for kinds, side in zip(seen[str(each.relation)], (each.head, each.tail), strict=True):
                    kinds.add((side.type or "", any(word[:1].isdigit() for word in each.tokens[side.start : side.end])))
                    counts[side.type or ""] += 1
        tags = {name: [sorted({tag for kind in own for tag in _tags(*kind)}) for own in seen[name]] for name in seen}
        one_way = [str(name) for name, own in pairs.items() if sum(p[::-1] in own for p in own) < MUTUAL * len(own)]
        return cls(
            tags, one_way, {tag: name for name, _ in counts.most_common()[::-1] for tag in sorted(labels_for(name))}
        )

    def retyped(self, mention: Mention) -> Mention:
        def own(side: Argument) -> Argument:
            return side._replace(type=self.types.get(side.type or "", side.type))

        return mention._replace(head=own(mention.head), tail=own(mention.tail))

    def narrowed(
        self, mentions: Sequence[Mention], relations: Sequence[str], scores: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        """A relation keeps its score where the types fit and, unless it is mutual, in its likelier direction."""
        fits = {kinds: [self._fits(name, kinds) for name in relations] for kinds in set(map(_kinds, mentions))}
        is_kept = np.array([fits[_kinds(each)] for each in mentions])
        # Odds, since both directions' probabilities may round to 1.
        odds = is_kept * scores / (scores @ (1 - np.eye(len(relations))) + 1e-30)
        rows = {(each.document, each.sentence, each.pair): row for row, each in enumerate(mentions)}
        reverse = [rows.get((each.document, each.sentence, each.pair[::-1]), n) for n, each in enumerate(mentions)]
        return np.asarray(scores * (is_kept & ((odds >= odds[reverse]) | ~np.isin(relations, self.one_way))))

    def _fits(self, relation: str, kinds: tuple[str | None, ...]) -> bool:
        """A type that the user gave is none of spaCy's tags, and is left to the classifier."""
        return all(
            kind in own or kind not in LABELS for kind, own in zip(kinds, self.tags.get(relation, ()), strict=False)
        )


def _kinds(mention: Mention) -> tuple[str | None, ...]:
    return mention.head.type, mention.tail.type


def _tags(kind: str, is_number: bool) -> Iterable[str]:
    """spaCy may give any tag to a name whose type it does not know."""
    return labels_for(kind) or (LABELS if is_number else LABELS - VALUES)
