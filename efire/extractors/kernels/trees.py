"""The convolution kernel on trees (Collins and Duffy, 2001), in which words may match in part."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from efire.extractors.kernels.sequences import Matrix

# Comparing two forests takes memory for every two of their nodes.
FOREST_SIZE = 250


class Tree(NamedTuple):
    """A phrase has children. A part of speech has the number of its word instead."""

    label: str
    children: tuple["Tree", ...] = ()
    word: int = -1


Production = tuple[str, ...]


class Forest:
    """Trees in which equal subtrees are one node, and so are compared once. Children come before their parents."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.numbers: dict[tuple[str, tuple[int, ...]], int] = {}
        self.heights: list[int] = []
        # For each production, a row for each of its nodes: the node, then its children or its word.
        rows: dict[Production, list[tuple[int, ...]]] = defaultdict(list)
        nodes: list[int] = []
        offsets = [0]
        for tree in trees:
            self._add(tree, rows, nodes)
            offsets.append(len(nodes))
        self.productions = {production: np.array(found) for production, found in rows.items()}
        self.counts = csr_array((np.ones(len(nodes), np.float32), nodes, offsets), (len(trees), len(self.heights)))

    def _add(self, tree: Tree, rows: dict[Production, list[tuple[int, ...]]], nodes: list[int]) -> int:
        children = tuple(self._add(child, rows, nodes) for child in tree.children)
        # A word's number is negated, so as not to be taken for a child's.
        number = self.numbers.setdefault((tree.label, children or (~tree.word,)), len(self.heights))
        if number == len(self.heights):
            self.heights.append(1 + max((self.heights[child] for child in children), default=0))
            rows[tree.label, *(child.label for child in tree.children)].append((number, *(children or [tree.word])))
        nodes.append(number)
        return number


def forests(trees: Sequence[Tree]) -> list[Forest]:
    return [Forest(trees[start : start + FOREST_SIZE]) for start in range(0, len(trees), FOREST_SIZE)]


def tree_kernel(left: Sequence[Forest], right: Sequence[Forest], similarity: Matrix, decay: float) -> Matrix:
    """The fragments that two trees share, each decayed by its productions and weighed by its words' similarity."""
    return np.block([[_shared(one, other, similarity, decay) for other in right] for one in left])


def _shared(one: Forest, other: Forest, similarity: Matrix, decay: float) -> Matrix:
    heights = np.array(one.heights)
    levels = [
        (height, production, rows[heights[rows[:, 0]] == height])
        for production, rows in one.productions.items()
        if production in other.productions
        for height in set(heights[rows[:, 0]])
    ]
    rooted = np.zeros((len(one.heights), len(other.heights)), np.float32)  # C(n1, n2)
    for _, production, rows in sorted(levels, key=lambda level: level[:2]):
        columns = other.productions[production]
        nodes, *parts = (np.ix_(mine, theirs) for mine, theirs in zip(rows.T, columns.T, strict=True))
        if len(production) == 1:
            rooted[nodes] = decay * similarity[parts[0]]
        else:
            rooted[nodes] = decay * np.prod([1 + rooted[part] for part in parts], axis=0)
    return np.asarray(one.counts @ rooted @ other.counts.T)
