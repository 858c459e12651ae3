"""Instances as rows of a matrix, in which the product of two rows is their similarity."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from efire.extractors.base import Matrix
from efire.extractors.instances import Instance
from efire.extractors.lexicon import Lexicon, unit_rows
from efire.extractors.pair_features import Groups, feature_groups

# Each kind's share of the similarity, however many features it has. Chosen on SemEval and CrossRE.
SHARES = {
    "lexical": 0.25,
    "context": 0.075,
    "chunk": 0.125,
    "dependency": 0.25,
    "verbs": 0.075,
    "entity": 0.125,
    "types": 0.125,
    "classes": 0.25,
    "files": 0.25,
    "wordnet": 0.25,
}
# The same for the mean vectors of the subject, the object, the path, the words between and the words around, and
# for those of the two types' names, which carry most from one domain to another.
VECTOR_SHARES = (0.25, 0.25, 0.175, 0.175, 0.075, 0.25, 0.25)
WINDOW = 4


@dataclass
class FeatureSpace:
    lexicon: Lexicon
    columns: dict[str, int]

    @classmethod
    def of(cls, instances: Sequence[Instance], lexicon: Lexicon, kinds: Collection[str] = tuple(SHARES)) -> Self:
        """A column for each feature of these kinds that two instances have."""
        counts: Counter[str] = Counter()
        for instance in instances:
            groups = feature_groups(instance, lexicon)
            counts.update(name for kind in kinds for name in groups[kind])
        return cls.named(lexicon, [name for name, count in counts.items() if count > 1])

    @classmethod
    def named(cls, lexicon: Lexicon, features: Sequence[str]) -> Self:
        return cls(lexicon, {name: column for column, name in enumerate(features)})

    def matrix(self, instances: Sequence[Instance]) -> csr_array:
        """The named features, then the word vectors."""
        return hstack([self.named_features(instances), csr_array(embeddings(instances, self.lexicon))], "csr")

    def named_features(self, instances: Sequence[Instance]) -> csr_array:
        values, indices, offsets = array("f"), array("i"), array("i", [0])
        for instance in instances:
            for name, value in valued(feature_groups(instance, self.lexicon), SHARES):
                if name in self.columns:
                    indices.append(self.columns[name])
                    values.append(value)
            offsets.append(len(indices))
        return csr_array((values, indices, offsets), (len(instances), len(self.columns)))


def valued(groups: Groups, shares: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    """Each feature with its value: the squares of a kind's values sum to its share."""
    for kind, names in groups.items():
        yield from zip(names, repeat((shares[kind] / max(len(names), 1)) ** 0.5))


def embeddings(instances: Sequence[Instance], lexicon: Lexicon) -> Matrix:
    """Word vectors as features (Nguyen and Grishman, 2014). Without vectors there are no columns."""
    numbers: dict[str, int] = {}
    columns, offsets = array("i"), array("i", [0])
    type_word = cache(lexicon.type_word)
    for each in instances:
        around = [*each.before(WINDOW), *each.after(WINDOW)]
        for places in ([each.subject.root], [each.object.root], each.path[0][1:-1], each.between, around):
            columns.extend(numbers.setdefault(each.words[place].text, len(numbers)) for place in places)
            offsets.append(len(columns))
        for entity in (each.subject, each.object):
            columns.append(numbers.setdefault(type_word(entity.type), len(numbers)))
            offsets.append(len(columns))
    bags = csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(offsets) - 1, len(numbers)))
    means = unit_rows(bags @ lexicon.vectors(list(numbers)))
    means *= np.tile(np.sqrt(VECTOR_SHARES), len(instances))[:, None]
    return means.reshape(len(instances), len(VECTOR_SHARES) * means.shape[1])
