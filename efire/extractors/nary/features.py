"""A sentence's entities as the nodes of a graph, and the features of its edges and cliques."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from efire.extractors.instances import Entity, Instance, Word
from efire.extractors.lexicon import Lexicon
from efire.extractors.linear import Floats
from efire.extractors.pair_features import feature_groups
from efire.extractors.patterns import patterns
from efire.text.corpus import tokenize

Clique = tuple[int, ...]
KINDS = ("lexical", "context", "dependency")
STEM = 6
NEAR = 6


@dataclass
class Scene:
    """A sentence, with its entities in order."""

    text: str
    words: Sequence[Word]
    marks: Sequence[str]
    names: Sequence[str]
    places: Sequence[Entity]
    # The sentences around it, each with a mark in place of these entities' names.
    context: Sequence[Sequence[str]]
    edge_vectors: Floats

    @cached_property
    def edges(self) -> dict[tuple[int, int], int]:
        """The number of each."""
        return {edge: number for number, edge in enumerate(combinations(range(len(self.places)), 2))}

    @cached_property
    def keys(self) -> list[str]:
        """The marks of the entities in `context`."""
        return [f"<{name.lower()}>" for name in self.names]


def marked(text: str, names: Sequence[str]) -> list[list[str]]:
    """The tokens of each sentence that names one of these."""
    parts = re.split(
        f"({'|'.join(map(re.escape, sorted({name.lower() for name in names}, key=len, reverse=True)))})", text.lower()
    )
    sentences: list[list[str]] = [[]]
    for number, part in enumerate(parts):
        for token in [f"<{part}>"] if number % 2 else tokenize(part)[0]:
            sentences[-1].append(token)
            if token == "." and not "".join(sentences[-1][-2:-1]).isdigit():
                sentences.append([])
    return sentences


def edge_features(scene: Scene) -> Iterator[list[str]]:
    keys, count = scene.keys, len(scene.keys)
    stems = [f"says {word[:STEM]}" for word in scene.marks if word.isalpha()]
    for left, right in scene.edges:
        instance = Instance(scene.words, scene.places[left], scene.places[right])
        groups = feature_groups(instance, Lexicon("", False, False))
        pair = {keys[left], keys[right]}
        found = [*(name for kind in KINDS for name in groups[kind]), *patterns(scene.marks, instance), *stems]
        found += [f"among {min(count, 6)}", f"skips {min(right - left, 4)} of {min(count, 5)}", f"names {len(pair)}"]
        found += [f"named again between {not pair.isdisjoint(keys[left + 1 : right])}"]
        found += [f"named before {keys[left] in keys[:left]} {keys[right] in keys[:left]}"]
        found += [f"named after {keys[left] in keys[right + 1 :]} {keys[right] in keys[right + 1 :]}"]
        found += [f"name {key}" for key in sorted(pair)] + [f"both {sorted(pair)}"]
        joints = [_joint(scene, at) for at in range(left, right)]
        found += [f"joint {joint}" for joint in joints] + [f"joints {sorted(set(joints))}"]
        found += [f"outer {_joint(scene, left - 1)} [", f"outer ] {_joint(scene, right)}"]
        yield found + list(_elsewhere(scene, pair))


def _joint(scene: Scene, left: int) -> str:
    """The little words between an entity and the next, outside brackets."""
    if not 0 <= left < len(scene.places) - 1:
        return "none"
    depth, kept = 0, []
    for word in scene.words[scene.places[left].end : scene.places[left + 1].start]:
        depth += word.text in "(["
        if depth <= 0 and word.pos not in ("NUM", "NOUN", "PROPN", "DET", "SYM"):
            kept.append(word.lemma)
        depth -= word.text in ")]"
    return " ".join(kept) if len(kept) <= 3 else "far"


def _elsewhere(scene: Scene, pair: set[str]) -> Iterator[str]:
    together = [sentence for sentence in scene.context if pair.issubset(sentence)]
    yield f"together {min(len(together), 4)}"
    for sentence in together:
        for one, other in pairwise(at for at, token in enumerate(sentence) if token in pair):
            if sentence[one] != sentence[other] and other - one <= NEAR:
                between = ["<>" if token.startswith("<") else token for token in sentence[one + 1 : other]]
                yield from (f"elsewhere {between}", f"elsewhere after {sentence[max(one - 2, 0) : one]}")
                yield from (f"elsewhere by {token}" for token in [*between, *sentence[other + 1 : other + 2]])


def class_features(scene: Scene, clique: Clique) -> list[str]:
    """What the sentence says, and what its context says of these entities and in conclusion."""
    keys = {scene.keys[node] for node in clique}
    stems = [mark[:STEM] if mark.isalpha() else "" for mark in scene.marks if mark]
    found = [f"says {stem}" for stem in stems] + [f"says {one} {two}" for one, two in pairwise(stems)]
    first, last = scene.places[clique[0]], scene.places[clique[-1]]
    found += [f"before {mark[:STEM]}" for mark in scene.marks[max(first.start - NEAR, 0) : first.start]]
    found += [f"after {mark[:STEM]}" for mark in scene.marks[last.end : last.end + NEAR]]
    found += [f"inside {mark[:STEM]}" for mark in scene.marks[first.end : last.start]]
    found += [f"size {min(len(clique), 4)}", f"others {min(len(scene.places) - len(clique), 3)}"]
    together = [sentence for sentence in scene.context if keys.issubset(sentence)]
    found += [
        f"together {min(len(together), 4)}",
        f"in title {bool(scene.context) and keys.issubset(scene.context[0])}",
    ]
    for name, sentences in (("context", scene.context), ("of them", together), ("ends", scene.context[-3:])):
        found += [f"{name} {token[:STEM]}" for sentence in sentences for token in sentence if token.isalpha()]
    return found


def shape(clique: Clique, chances: Floats) -> list[float]:
    """How a clique stands in its graph: the chance of its edges, and of those that would join it to others."""
    inside = np.log([chances[edge] for edge in combinations(clique, 2)])
    others = np.delete(chances[list(clique)], clique, 1)
    log_not = np.log1p(-others.clip(max=0.99))
    return [
        inside.mean(),
        inside.min(),
        np.exp(inside.mean()),
        np.exp(inside.min()),
        np.exp(inside.max()),
        others.max(initial=0),
        others.min(0).max(initial=0),
        others.mean(0).max(initial=0),
        log_not.mean(0).sum(),
        np.log(len(clique)),
        float(len(clique) == 2),
    ]
