"""Where names and values stand: spaCy's entities, with their bounds mended and the proper nouns that it passed over."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from efire.text.dates import DATE, has_life, life_of
from efire.text.first_names import usual_gender
from efire.text.kinds import ORGANISATIONS, PEOPLE, PLACES, VALUES, labels_for

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

Labelled = tuple["Span", str | None]

NICKNAMED = re.compile(r"""\b[A-Z]\w+ ["“][A-Z]\w+(?: [A-Z]\w+)?["”] [A-Z]\w+""")
PARTICLES = {"al", "bin", "da", "das", "de", "del", "della", "den", "der", "des", "di", "do", "dos", "du", "e", "el"}
PARTICLES |= {"ibn", "la", "le", "ten", "ter", "van", "von", "y", "zu"}
# What follows "born in" is a place, and what follows "interested in" need not be.
WHERE = {"born", "died", "based", "located", "headquartered", "lives", "lived", "buried", "raised"}
NOT_WHERE = {
    "interest",
    "interested",
    "invested",
    "believe",
    "believed",
    "faith",
    "trust",
    "confidence",
    "stake",
    "role",
}
NOT_WHERE |= {"starred", "appeared", "appears", "published", "featured"}
COUNTS = {"CARDINAL", "ORDINAL"}
TITLES = {
    *("president", "minister", "senator", "sen", "governor", "gov", "mayor", "judge", "justice", "secretary", "rep"),
    *("chairman", "chancellor", "director", "ceo", "professor", "prof", "dr", "mr", "mrs", "ms", "miss", "sir", "rev"),
    *("general", "gen", "colonel", "col", "captain", "capt", "lieutenant", "lt", "admiral", "bishop", "archbishop"),
    *("king", "queen", "prince", "princess", "emperor", "empress", "pope", "ambassador", "prime", "vice", "chief"),
    *("representative", "congressman", "premier", "bachelor", "master", "doctor", "member", "head", "spokesman"),
    *("reverend", "father", "commissioner", "lord", "lady", "dame", "sergeant", "major", "commander", "rabbi"),
}


def named_spans(doc: "Doc") -> list[Labelled]:
    """They do not overlap. Counts, and times that name no year, are left out."""
    from spacy.util import filter_spans

    dates = [doc.char_span(*found.span(), alignment_mode="expand") for found in DATE.finditer(doc.text)]
    # A year alone may be part of a name.
    dates = [
        span for span in dates if span and (len(span) > 2 or span[-1].ent_type_ in ("", "DATE", "CARDINAL", "TIME"))
    ]
    taken = {token.i for span in dates for token in span}
    people = filter_spans(_people(doc))
    inside = {token.i for span in people for token in span}
    pieces = [*_pieces(doc, taken | inside), *((span, "PERSON") for span in people)]
    joined: list[Labelled] = []
    for span, label in sorted(pieces, key=lambda piece: piece[0].start):
        if joined and _goes_on(*joined[-1], span, label):
            first, first_label = joined.pop()
            is_first = (
                span.start > first.end and doc[first.end].is_lower and (first_label or doc[first.end].text == "of")
            )
            span, label = doc[first.start : span.end], first_label if is_first else label or first_label
        joined.append((span, label))
    names = [(span, _by_context(span, label)) for span, label in joined]
    lives = ((span, life_of(span)) for span, label in names if label in PEOPLE)
    styles = {place for span, life in lives if life for place in range(span.end, life[0].start)}
    names = [(span, label) for span, label in names if span.start not in styles and (label or _stands_alone(span))]
    return [*((span, "DATE") for span in dates), *names]


def _people(doc: "Doc") -> Iterator["Span"]:
    """The tagger cuts up a name around a nickname, and a long one that opens a sentence before its dates."""
    yield from (span for found in NICKNAMED.finditer(doc.text) if (span := doc.char_span(*found.span())))
    for sentence in doc.sents:
        run = list(takewhile(lambda each: each.text[0].isupper() or each.text in (*PARTICLES, "-"), sentence))
        if run and run[0].pos_ not in ("DET", "ADP", "ADV", "CCONJ", "SCONJ") and run[0].ent_type_ != "NORP":
            name = doc[max((each.i + 1 for each in run[:-1] if _is_title(each)), default=run[0].i) : run[-1].i + 1]
            if has_life(name):
                yield name


def _pieces(doc: "Doc", taken: set[int]) -> Iterator[Labelled]:
    entities = {entity.start: entity for entity in doc.ents}
    for token in doc:
        if entity := entities.get(token.i):
            if entity.label_ not in COUNTS and (entity.label_ != "DATE" or re.search(r"\d{3}", entity.text)):
                yield from ((span, entity.label_) for part in _parts(entity, taken) if (span := _trimmed(part)))
        elif _is_stray(token) and token.i not in taken:
            yield doc[token.i : token.i + 1], None


def _parts(entity: "Span", taken: set[int]) -> Iterator["Span"]:
    """What is left of a name beside the words that are taken, and before a bracket that it does not close."""
    if entity.label_ in VALUES and not taken.isdisjoint(range(entity.start, entity.end)):
        return
    is_open = entity.text.count("(") > entity.text.count(")")
    for is_out, run in groupby(entity, lambda token: token.i in taken or (is_open and token.text == "(")):
        if not is_out and (tokens := list(run)):
            yield entity.doc.char_span(tokens[0].idx, tokens[-1].idx + len(tokens[-1]), entity.label_) or entity


def _goes_on(first: "Span", first_label: str | None, second: "Span", label: str | None) -> bool:
    """As in Ada + Lovelace, Vincent + van + Gogh, and Song + of + Freedom."""
    labels, between = {first_label, label} - {None}, first.doc[first.end : second.start]
    if labels & (VALUES | {"NORP", "LANGUAGE"}) or first[-1].sent != second[0].sent or first[-1].whitespace_[1:]:
        return False
    if between.text == "of":
        return first_label is None
    if between and all(each.text in PARTICLES for each in between):
        return True
    is_one_phrase = first.root.head.i >= second.start and first.root.dep_ in ("compound", "nmod", "flat")
    is_one_phrase |= second.root.head in first or (not between and labels <= PEOPLE)
    return between.text in ("", "-") and len(labels) < 2 and is_one_phrase


def _by_context(span: "Span", label: str | None) -> str | None:
    """The tagger guesses at a name that it has not seen, and the words around it may know better."""
    doc, root = span.doc, span.root
    if doc.lang_ != "en" or label in VALUES:
        return label
    after = doc[span.end : span.end + 2].text
    verb = root.head.lower_ if root.dep_ in ("nsubj", "nsubjpass") else ""
    words = [each.text for each in takewhile(lambda each: each.text not in ("of", "for"), span)]
    if len(span) > 1 and words and labels_for(words[-1]) == ORGANISATIONS:
        return "ORG"
    if verb in ("born", "died", "married") or (label not in ("EVENT", "WORK_OF_ART") and has_life(span)):
        return "PERSON"
    is_bare = not any(each.dep_ == "det" for each in root.lefts) and not any(map(labels_for, words[1:]))
    if label in (None, "ORG") and is_bare and usual_gender(span.text):
        return "PERSON"
    before = doc[span.start - 1] if span.start else root
    is_somewhere = before.lower_ in ("in", "near") and root.head == before and before.head.lower_ not in NOT_WHERE
    if (
        is_somewhere
        and not after.startswith(("'s", "’s"))
        and (label in (None, "PERSON") or before.head.lower_ in WHERE)
    ):
        return label if label in PLACES else "GPE"
    return label


def _stands_alone(span: "Span") -> bool:
    """An untyped name does not merely qualify a noun, and is no capitalised noun such as "the Court"."""
    return span.root.dep_ not in ("compound", "nmod", "amod") and (
        len(span) > 1 or not any(each.dep_ == "det" for each in span.root.lefts)
    )


def _is_stray(token: "Token") -> bool:
    return token.pos_ == "PROPN" and not token.ent_type_ and token.text[0].isupper() and not _is_title(token)


def _is_title(token: "Token") -> bool:
    return token.lower_.rstrip(".") in TITLES


def _trimmed(entity: "Span") -> "Span":
    def is_loose(token: "Token") -> bool:
        is_small = token.pos_ in ("DET", "ADP", "CCONJ", "PART") and token.is_lower and entity.label_ not in VALUES
        return token.is_space or (token.is_punct and token.text != "%") or is_small or token.tag_ == "POS"

    def opens(token: "Token") -> bool:
        is_article = token.pos_ == "DET" and (token.is_lower or entity.label_ != "WORK_OF_ART")
        return is_article or (entity.label_ in PEOPLE and _is_title(token))

    span = entity
    while len(span) and (is_loose(span[0]) or opens(span[0])):
        span = span[1:]
    while len(span) and is_loose(span[-1]) and not (span[-1].text == ")" and "(" in span.text):
        span = span[:-1]
    return span
