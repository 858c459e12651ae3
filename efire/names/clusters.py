"""Names that have been found to be one, and the steps that joined them."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from efire.names.graph import Ids, Merge, Names


class Clusters:
    """Starts from a person's verdicts. Beyond those, no cluster takes a second known name, or one kept out of it."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.root: Ids = np.arange(len(names))
        self.known = names.known.copy()
        self.steps: list[Merge] = []
        self._members: dict[int, list[int]] = {}
        self._apart: dict[int, set[int]] = defaultdict(set)
        for name, other in names.apart:
            self._apart[name].add(other)
            self._apart[other].add(name)
        for merge in names.same:
            if self.root[merge.name] != self.root[merge.other]:
                self.join(merge)

    def members(self, name: int) -> list[int]:
        root = int(self.root[name])
        return self._members.get(root) or [root]

    def may_join(self, name: int, other: int) -> bool:
        one, two = int(self.root[name]), int(self.root[other])
        return one != two and not (self.known[one] and self.known[two]) and not self.kept_apart(one, two)

    def kept_apart(self, name: int, other: int) -> bool:
        return any(self.root[each] == self.root[other] for each in self._apart.get(int(self.root[name]), ()))

    def join(self, step: Merge) -> None:
        small, large = sorted((self.members(step.name), self.members(step.other)), key=len)
        gone, root = int(self.root[small[0]]), int(self.root[large[0]])
        self.root[small] = root
        self.known[root] |= self.known[gone]
        large += small
        self._members[root] = large
        self._members.pop(gone, None)
        if gone in self._apart:
            self._apart[root] |= self._apart.pop(gone)
        self.steps.append(step)

    def merges(self, preference: Callable[[int], Any]) -> list[Merge]:
        """Each name into the one that its cluster keeps, as sure as the weakest step between them."""
        steps = defaultdict(list)
        for step in self.steps:
            steps[step.name].append(step)
            steps[step.other].append(step)
        chosen = {merge.other for merge in self.names.same} - {merge.name for merge in self.names.same}
        merges = []
        for members in self._members.values():
            kept = min(members, key=lambda name: (not self.names.known[name], name not in chosen, preference(name)))
            reached = [Merge(kept, kept, 1.0, "")]
            for near in reached:
                for step in steps.pop(near.name):
                    if (name := step.name + step.other - near.name) in steps:
                        through = "" if near.name == kept else f'through "{self.names.text[near.name]}": '
                        sure = min(step.confidence, near.confidence)
                        reached.append(Merge(name, kept, sure, through + step.reason, step.reversed != near.reversed))
            merges += reached[1:]
        return merges
