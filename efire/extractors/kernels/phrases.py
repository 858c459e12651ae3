"""Phrase trees from a dependency parse: each word heads a phrase that holds the phrases of its dependents."""

from collections import defaultdict
from collections.abc import Callable

from efire.extractors.instances import Instance
from efire.extractors.kernels.trees import Tree

# Counts of shared fragments multiply, so a much larger tree is like no other, and its count would overflow.
MOST_WORDS = 20


def path_enclosed_tree(instance: Instance, number: Callable[[int], int]) -> Tree:
    """The part of the tree between the entities, under their lowest common phrase (Zhang et al., 2006).

    An entity is its head word under a node that names its role. `number` gives the number of the word at a place.
    """
    words, (up, down) = instance.words, instance.climbs
    roles = {instance.object.root: "E2", instance.subject.root: "E1"}
    kept = {*up, *down, *instance.between}
    if len(kept) > MOST_WORDS:
        kept = {*up[: MOST_WORDS // 2], *down[: MOST_WORDS // 2], up[-1], down[-1]}
    # A phrase's head need not lie between the entities: then the phrase is kept, and the word is not.
    enclosed = range(min(roles), max(roles) + 1)
    below: dict[int | None, list[int]] = defaultdict(list)
    for place in kept:
        above = instance.ancestors(place)[1:] if place not in (up[-1], down[-1]) else []
        below[next((each for each in above if each in kept), None)].append(place)

    def phrase(head: int) -> Tree:
        leaf = Tree(words[head].pos or words[head].tag, word=number(head))
        if head not in roles and not below[head]:
            return leaf
        parts = {place: phrase(place) for place in below[head]}
        if head in enclosed:
            parts[head] = Tree(roles[head], (leaf,)) if head in roles else leaf
        return Tree(words[head].phrase, tuple(parts[place] for place in sorted(parts)))

    tops = tuple(phrase(place) for place in sorted(below[None]))
    return tops[0] if len(tops) == 1 else Tree("S", tops)
