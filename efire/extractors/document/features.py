"""The features of a passage's entities, and of each ordered pair of them."""

from collections.abc import Iterator
from itertools import pairwise, permutations

from efire.extractors.instances import Entity, Instance
from efire.extractors.passages import Passage

WINDOW = 3
NEAR = 10
PLACES = 4
SKIPPED = ("conj", "appos", "compound")


def entity_features(passage: Passage) -> Iterator[list[str]]:
    for order, (name, places) in enumerate(passage.entities.items()):
        kind, parts = places[0].type, name.lower().split()
        found = [f"type {kind}", f"name {name.lower()}", f"last {parts[-1]}", f"ending {kind} {name[-3:]}"]
        found += [f"order {kind} {min(order, 4)}", f"places {kind} {min(len(places), 4)}"]
        found += [f"length {kind} {min(len(parts), 4)}", f"sentence {min(passage.sentence[places[0].start], 3)}"]
        found += [f"word {part}" for part in parts]
        for place in places[:PLACES]:
            found += _around(passage, place)
        if not order:
            found += [
                f"topic {word.lemma}" for word in passage.words[: places[0].end + 30] if word.dependency == "attr"
            ]
        yield found


def _around(passage: Passage, place: Entity) -> Iterator[str]:
    words, root = passage.words, passage.words[place.root]
    before = [mark for mark in passage.marks[max(place.start - 12, 0) : place.start] if mark][-WINDOW:]
    after = [mark for mark in passage.marks[place.end : place.end + 12] if mark][:WINDOW]
    yield from (f"tagged {place.type} {root.entity_type}", f"role {root.dependency} {root.tag}")
    for size in range(1, WINDOW + 1):
        yield from (f"follows {before[-size:]} {place.type}", f"precedes {after[:size]} {place.type}")
    yield from (f"near {mark}" for mark in before + after)
    above = _above(passage, place)
    yield from (f"under {place.type} {above[:size]}" for size in (1, 2, 3))
    yield from (f"below {lemma}" for lemma in above[:4])
    yield from (
        f"over {word.lemma}" for word in words[max(place.start - 5, 0) : place.end + 8] if word.parent == place.root
    )


def _above(passage: Passage, place: Entity) -> list[str]:
    """The lemmas up to the root. A member of a list hangs where the first does."""
    climb = Instance(passage.words, place, place).ancestors(place.root)
    steps = [upper for lower, upper in pairwise(climb) if passage.words[lower].dependency not in SKIPPED]
    return [_lemma(passage, at) for at in steps]


def _lemma(passage: Passage, at: int) -> str:
    mark = passage.marks[at]
    return passage.words[at].lemma if mark and not mark.startswith("<") else "<>"


def pair_features(passage: Passage) -> Iterator[list[str]]:
    """In the order of `permutations`."""
    names, topic = list(passage.entities), next(iter(passage.entities))
    sentences = {name: {passage.sentence[place.start] for place in places} for name, places in passage.entities.items()}
    # A sentence whose subject is a pronoun or a common noun is often about the entity that the passage opens with.
    subjects = {
        passage.sentence[at]: word.lemma if word.pos == "PRON" else _lemma(passage, at) == "<>"
        for at, word in enumerate(passage.words)
        if word.dependency.startswith("nsubj") and passage.words[word.parent].dependency == "ROOT"
    }
    for subject, object_ in permutations(names, 2):
        pair = passage.nearest(subject, object_)
        types, order = f"{pair.subject.type} {pair.object.type}", pair.order
        apart = passage.sentence[pair.second.start] - passage.sentence[pair.first.start]
        found = [
            f"types {types} {subject == topic} {object_ == topic}",
            f"apart {types} {order} {min(apart, 3)}",
            f"gap {order} {len(pair.between).bit_length()}",
            f"together {min(len(sentences[subject] & sentences[object_]), 3)}",
            *(f"{types} {each}" for each in _likeness(subject.lower(), object_.lower())),
        ]
        if not apart:
            found += _within(passage, pair, types)
        if topic in (subject, object_):
            other = pair.object if subject == topic else pair.subject
            side = f"{subject == topic} {types}"
            found += [
                f"about {side} {subjects.get(passage.sentence[other.start])}",
                f"of topic {side} {_above(passage, other)[:2]}",
            ]
        yield found


def _likeness(one: str, other: str) -> Iterator[str]:
    if one in other or other in one:
        yield f"inside {one in other}"
    if one.split()[-1] == other.split()[-1]:
        yield "same last word"
    if one[:4] == other[:4]:
        yield f"same start {len(one) > len(other)}"


def _within(passage: Passage, pair: Instance, types: str) -> Iterator[str]:
    order, (places, arcs) = pair.order, pair.path
    between = [mark for mark in passage.marks[pair.first.end : pair.second.start] if mark]
    via = [_lemma(passage, at) for at in places[1:-1]]
    yield from (f"via {lemma}" for lemma in via)
    yield from (f"route {types} {via}", f"route {order} {via}", f"route to {via[-2:]}", f"route from {via[:2]}")
    yield from (f"arcs {[arc for arc in arcs if arc[1:] not in SKIPPED]}", f"links {order} {min(len(arcs), 7)}")
    yield f"others {types} {order} {[mark for mark in between if mark.startswith('<')][:3]}"
    for size in (1, 2):
        yield from (f"opens {order} {between[:size]}", f"closes {order} {between[-size:]}")
    if len(between) <= NEAR:
        yield from (f"pattern {order} {between}", f"pattern {types} {order} {between}")
        yield from (f"between {order} {mark}" for mark in between)
