"""A stretch of a parsed document, with the places of each of its entities."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from efire.extractors.instances import Entity, Instance, Word, words_of
from efire.text.corpus import Argument
from efire.text.documents import Document

if TYPE_CHECKING:
    from spacy.tokens import Span

# Pairs grow with the square of these, so a longer document is read in parts.
MOST_WORDS, MOST_PLACES = 600, 150


@dataclass
class Passage:
    words: list[Word]
    # The number of each word's sentence, and the text of each sentence.
    sentence: list[int]
    texts: list[str]
    # Each entity's places, in words. Entities are in the order in which they first appear.
    entities: dict[str, list[Entity]]

    @cached_property
    def marks(self) -> list[str]:
        return marks_of(self.words, (place for places in self.entities.values() for place in places))

    def nearest(self, subject: str, object_: str) -> Instance:
        def distance(pair: tuple[Entity, Entity]) -> tuple[int, int]:
            one, other = pair
            return abs(self.sentence[one.start] - self.sentence[other.start]), abs(one.start - other.start)

        pairs = ((one, other) for one in self.entities[subject] for other in self.entities[object_])
        return Instance(self.words, *min(pairs, key=distance))


def passages(document: Document) -> Iterator[Passage]:
    """Those that have two entities or more."""
    doc = document.parse
    starting: dict[int, list[tuple[Argument, int]]] = {}
    for each in document.entities or ():
        if span := doc.char_span(each.start, each.end, alignment_mode="expand"):
            starting.setdefault(span.start, []).append((each, span.end))
    cuts, words, places = [0], 0, 0
    for sentence in doc.sents:
        own = sum(len(starting.get(token.i, ())) for token in sentence)
        if words and (words + len(sentence) > MOST_WORDS or places + own > MOST_PLACES):
            cuts, words, places = [*cuts, sentence.start], 0, 0
        words, places = words + len(sentence), places + own
        if words > MOST_WORDS or places > MOST_PLACES:
            cuts += range(sentence.start + MOST_PLACES, sentence.end, MOST_PLACES)
    for start, end in pairwise([*cuts, len(doc)]):
        text = words_of(doc[start:end])
        entities: dict[str, list[Entity]] = {}
        for at in range(start, end):
            for each, stop in starting.get(at, ()):
                place = entity_at(text, at - start, min(stop, end) - start, each.type or "")
                entities.setdefault(each.entity, []).append(place)
        if len(entities) > 1:
            parts = sentences_in(doc[start:end])
            numbers = [number for number, part in enumerate(parts) for _ in range(len(part))]
            yield Passage(text, numbers, [part.text.strip() for part in parts], entities)


def sentences_in(span: "Span") -> list["Span"]:
    starts = [at for at, token in enumerate(span) if token.is_sent_start or not at]
    return [span[start:end] for start, end in pairwise([*starts, len(span)])]


def entity_at(words: Sequence[Word], start: int, end: int, kind: str) -> Entity:
    roots = [place for place in range(start, end) if not start <= words[place].parent < end]
    return Entity(start, end, roots[-1] if roots else end - 1, kind)


def marks_of(words: Sequence[Word], places: Iterable[Entity]) -> list[str]:
    """The words, with each entity as its type in angle brackets and then blanks: a pattern holds for any names."""
    marks = [word.text.lower() for word in words]
    for start, end, _, kind in sorted(places):
        marks[start:end] = [f"<{kind}>", *[""] * (end - start - 1)]
    return marks
