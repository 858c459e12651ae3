"""Features of a pair from the words around it, in which other entities stand as their types."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from efire.extractors.instances import Instance

LONGEST_PATTERN = 7


def patterns(marks: Sequence[str], instance: Instance) -> Iterator[str]:
    """`marks` are the words, with an entity as its type in angle brackets, followed by blanks."""
    first, second = instance.first, instance.second
    kinds = f"<{first.type}>", f"<{second.type}>"
    before, between, after = (
        [mark for mark in part if mark]
        for part in (marks[: first.start], marks[first.end : second.start], marks[second.end :])
    )
    others = [mark for mark in between if mark.startswith("<")]
    yield f"others {' '.join(others[:4])}"
    yield f"alike between {[min(others.count(kind), 2) for kind in kinds]}"
    yield f"alike anywhere {[kind in before + between + after for kind in kinds]}"
    yield from (f"marks {one} {two}" for one, two in pairwise(["[", *between, "]"]))
    for size in (1, 2, 3):
        yield from (f"opens {between[:size]}", f"closes {between[-size:]}")
        yield from (f"led by {before[-size:]}", f"trailed by {after[:size]}")
    if len(between) <= LONGEST_PATTERN:
        yield from (f"pattern {between}", f"pattern {before[-1:]} {between}", f"pattern {between} then {after[:1]}")
        yield f"skeleton {[mark if mark.startswith('<') or len(mark) < 3 else '' for mark in between]}"
    places, arcs = instance.path
    kept = [arc for arc in arcs if arc[1:] not in ("conj", "appos", "compound")]
    via = [marks[place] or "<>" for place in places[1:-1]]
    yield from (f"bare arcs {kept}", f"route {via}", f"route to {via[-2:]}", f"route from {via[:2]}")
