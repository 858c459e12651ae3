"""A relation instance: a parsed sentence and two entities in it, as the features and the kernels see them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from efire.text.corpus import Mention
from efire.text.parsing import parse_mentions

if TYPE_CHECKING:
    from spacy.tokens import Span

PHRASES = {"NOUN": "NP", "PROPN": "NP", "PRON": "NP", "NUM": "NP", "VERB": "VP", "AUX": "VP", "ADP": "PP"}
MENTION_LEVELS = {"PROPN": "name", "PRON": "pronoun"}


class Word(NamedTuple):
    text: str
    lemma: str
    tag: str
    pos: str
    dependency: str
    # The root is its own parent.
    parent: int
    entity_type: str

    @property
    def phrase(self) -> str:
        """The label of the phrase that it heads."""
        return PHRASES.get(self.pos, f"{self.pos}P")


class Entity(NamedTuple):
    start: int
    end: int
    # Its head word.
    root: int
    type: str


@dataclass(frozen=True)
class Instance:
    words: Sequence[Word]
    subject: Entity
    object: Entity

    @property
    def first(self) -> Entity:
        return min(self.subject, self.object)

    @property
    def second(self) -> Entity:
        return max(self.subject, self.object)

    @property
    def order(self) -> str:
        return ">" if self.subject <= self.object else "<"

    @property
    def between(self) -> range:
        return range(self.first.end, self.second.start)

    def before(self, count: int) -> range:
        return range(max(self.first.start - count, 0), self.first.start)

    def after(self, count: int) -> range:
        return range(self.second.end, min(self.second.end + count, len(self.words)))

    def ancestors(self, place: int) -> list[int]:
        """From the word itself up to the root."""
        found = [place]
        while self.words[found[-1]].parent != found[-1]:
            found.append(self.words[found[-1]].parent)
        return found

    @cached_property
    def climbs(self) -> tuple[list[int], list[int]]:
        """From each entity up to their lowest common ancestor, or to its own root where there is no parse."""
        one, other = self.ancestors(self.subject.root), self.ancestors(self.object.root)
        above = set(sorted(set(one) & set(other), key=one.index)[1:])
        return [place for place in one if place not in above], [place for place in other if place not in above]

    @cached_property
    def path(self) -> tuple[list[int], list[str]]:
        """The words on the shortest dependency path from the subject, and the arcs, which point at the governor."""
        up, down = self.climbs
        if up[-1] != down[-1]:
            return [up[0], down[0]], ["-"]
        arcs = [f">{self.words[place].dependency}" for place in up[:-1]]
        return up + down[-2::-1], arcs + [f"<{self.words[place].dependency}" for place in down[-2::-1]]


def instances(mentions: Sequence[Mention], spacy_model: str) -> Iterator[Instance]:
    known: dict[str, list[Word]] = {}
    for mention, (sentence, head, tail) in zip(mentions, parse_mentions(mentions, spacy_model), strict=True):
        if len(known.get(mention.sentence, ())) != len(sentence):
            known[mention.sentence] = words_of(sentence)
        words = known[mention.sentence]
        yield Instance(words, _entity(head, mention.head.type, sentence), _entity(tail, mention.tail.type, sentence))


def words_of(sentence: "Span") -> list[Word]:
    return [
        Word(
            token.text,
            (token.lemma_ or token.text).lower(),
            token.tag_ or token.shape_,  # For a language that spaCy has no tagger for.
            token.pos_,
            token.dep_,
            (token.head.i if sentence.start <= token.head.i < sentence.end else token.i) - sentence.start,
            token.ent_type_,
        )
        for token in sentence
    ]


def _entity(span: "Span", given_type: str | None, sentence: "Span") -> Entity:
    start, end, root = (place - sentence.start for place in (span.start, span.end, span.root.i))
    return Entity(start, end, root, given_type or span.root.ent_type_)
