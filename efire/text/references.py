"""What "she", "it" and "the company" stand for, by the salience of what was named before (Lappin and Leass, 1994)."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from efire.text.corpus import Argument
from efire.text.first_names import usual_gender
from efire.text.kinds import PEOPLE, VALUES, labels_for

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "sb")
# A place in the text counts for less with each sentence, and for more as a subject than inside a phrase.
FADING = 0.6
SALIENCE = {"subject": 3.0, "topic": 0.6, "other": 0.6}
FORGOTTEN = 0.3
# In "Ada and her sister", Ada gains this much, if she is within so many tokens.
PARTNER, LONGEST_PARTNER = 10.0, 15
# The types that a tagger confuses. A type that the user gave is none of its guesses, and stays.
GUESSES = ("PERSON", "ORG", "GPE", "LOC", "WORK_OF_ART", "FAC", "PRODUCT", "EVENT")


class _Discourse:
    """What has been said of each entity so far."""

    def __init__(self) -> None:
        self.salience: dict[str, float] = defaultdict(float)
        self.types: dict[str, str | None] = {}
        self.genders: dict[str, str] = {}
        self.nouns: dict[str, str] = {}
        self.subjects: set[str] = set()
        self.described: set[str] = set()
        self.topic = ""

    def next_sentence(self) -> None:
        kept = ((name, weight * FADING) for name, weight in self.salience.items())
        self.salience = defaultdict(float, {name: weight for name, weight in kept if weight > FORGOTTEN})
        if self.topic:
            self.salience[self.topic] += SALIENCE["topic"]

    def hear(self, entity: Argument, token: "Token") -> None:
        if entity.type in VALUES or entity.type == "NORP":
            return
        name, is_subject = entity.entity, token.dep_ in SUBJECTS
        self.types.setdefault(name, entity.type)
        self.salience[name] += SALIENCE["subject" if is_subject else "other"]
        if is_subject:
            self.subjects.add(name)
            self.topic = self.topic or name
            self.nouns |= {token.lower_: name} if token.pos_ == "PROPN" else {}
        for noun in _descriptions(token):
            self.nouns[noun] = name
            if (labels := labels_for(noun)) and name not in self.described and not labels & VALUES:
                self.described.add(name)
                if self.types[name] not in labels and self.types[name] in (None, *GUESSES):
                    self.types[name] = next(label for label in (*GUESSES, *sorted(labels)) if label in labels)

    def pronoun(self, token: "Token", partner: str | None) -> str | None:
        """`partner` is the Ada of "Ada and her sister"."""
        [gender] = token.morph.get("Gender", [""])[:1]
        if gender == "Neut":
            fitting = [name for name in self.salience if name in self.subjects and not self.is_person(name)]
            return None if _is_empty(token) else max(fitting, key=self.salience.__getitem__, default=None)
        is_untold = self.topic not in self.described and self.types.get(self.topic) not in ("GPE", "EVENT")
        people = (name for name in self.salience if self.is_person(name) or (is_untold and name == self.topic))
        fitting = [name for name in people if gender and self.genders.get(name, gender) == gender]

        def weight(name: str) -> float:
            return self.salience[name] + PARTNER * (name == partner)

        best = max(fitting, key=weight, default=None)
        # A list of first names errs for many a Nikita or Li, so it needs a second name that fits to overrule the text.
        if best and self.gender(best) not in ("", gender):
            is_firm = token.dep_ in SUBJECTS or best == self.topic
            others = (name for name in fitting if self.gender(name) == gender)
            best = max(others, key=weight, default=best if is_firm else None)
        if best is None:
            return None
        self.genders[best] = gender
        if best not in self.described and self.types[best] in (None, *GUESSES):
            self.types[best] = "PERSON"
        return best

    def description(self, noun: "Token") -> str | None:
        """That which was called so, or else a subject of the fitting type."""
        word = noun.lemma_.lower()
        fitting = (name for name in self.salience if name in self.subjects and self.types[name] in labels_for(word))
        return self.nouns.get(word) or max(fitting, key=self.salience.__getitem__, default=None)

    def gender(self, name: str) -> str:
        return self.genders.get(name) or usual_gender(name)

    def is_person(self, name: str) -> bool:
        return self.types[name] in PEOPLE


def with_references(doc: "Doc", named: list[Argument]) -> list[Argument]:
    """A reference that nothing fits is no entity. What the text calls an entity corrects the tagger's type."""
    if doc.lang_ != "en":  # where gender is grammatical, "she" may be a firm
        return named
    discourse = _Discourse()
    found = [*named, *_references(doc, named, discourse)]
    return [each._replace(type=discourse.types.get(each.entity, each.type)) for each in found]


def _references(doc: "Doc", named: list[Argument], discourse: _Discourse) -> Iterator[Argument]:
    heads, inside = {}, set[int]()
    for each in named:
        if span := doc.char_span(each.start, each.end, alignment_mode="expand"):
            heads[span.root.i] = each
            inside.update(range(span.start, span.end))
    for token in doc:
        if token.is_sent_start:
            discourse.next_sentence()
        if token.i in heads:
            discourse.hear(heads[token.i], token)
        if token.i in inside:
            continue
        name, first = None, token
        if token.pos_ in ("PRON", "DET") and {"Person=3", "Number=Sing"} <= set(token.morph):
            name = None if "Reflex=Yes" in token.morph else discourse.pronoun(token, _partner(token, heads))
        elif _is_bare_description(token):
            name, first = discourse.description(token), token.nbor(-1)
        if name:
            found = Argument(name, first.idx, token.idx + len(token), discourse.types[name])
            discourse.hear(found, token)
            yield found


def _partner(pronoun: "Token", heads: dict[int, Argument]) -> str | None:
    """The person last named before "and her", where that joins two nouns."""
    before = pronoun.doc[max(pronoun.i - LONGEST_PARTNER, pronoun.sent.start) : pronoun.i]
    if pronoun.tag_ != "PRP$" or before[-1:].text != "and" or pronoun.head.head.pos_ in ("VERB", "AUX"):
        return None
    return next(
        (heads[each.i].entity for each in reversed(before) if each.i in heads and heads[each.i].type in PEOPLE), None
    )


def _descriptions(name: "Token") -> Iterator[str]:
    """The nouns of "Acme is a company", "Acme, a company" and "the company Acme"."""
    nouns = [each for each in name.children if each.dep_ == "appos"] + [name.head] * (name.dep_ == "appos")
    if name.dep_ in SUBJECTS:
        nouns += [each for each in name.head.children if each.dep_ == "attr" and name.pos_ != "NOUN"]
    yield from (each.lemma_.lower() for each in nouns if each.pos_ == "NOUN")


def _is_bare_description(token: "Token") -> bool:
    """As "the film" is, and "the film of the book" and "the first film" are not."""
    if token.pos_ != "NOUN" or not token.i or "Number=Sing" not in token.morph or token.dep_ in ("compound", "attr"):
        return False
    is_specified = any(each.dep_ in ("appos", "acl", "relcl") or each.lower_ == "of" for each in token.rights)
    return token.nbor(-1).lower_ in ("the", "this") and token.nbor(-1).head == token and not is_specified


def _is_empty(pronoun: "Token") -> bool:
    """As in "it is said that" and "it is easy to"."""
    return pronoun.dep_ in SUBJECTS and any(
        each.dep_ == "ccomp" or (each.dep_ == "xcomp" and pronoun.head.lemma_ == "be") for each in pronoun.head.rights
    )
