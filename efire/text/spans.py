"""Where names and values stand: spaCy's entities, with their bounds mended and the proper nouns that it passed over."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from efire.text.kinds import PEOPLE, VALUES

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

Labelled = tuple["Span", str | None]

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
WRITTEN_DATE = rf"(?:{DAY} {MONTH},? |{MONTH} {DAY},? |{MONTH},? )?(?:1\d{{3}}|20\d\d)"
DATE = re.compile(rf"(?<![\w$€£.,])(?:\d{{4}}-\d\d-\d\d|{WRITTEN_DATE})(?!\w|[.,]\d)")
COUNTS = {"CARDINAL", "ORDINAL"}
TITLES = {
    *("president", "minister", "senator", "sen", "governor", "gov", "mayor", "judge", "justice", "secretary", "rep"),
    *("chairman", "chancellor", "director", "ceo", "professor", "prof", "dr", "mr", "mrs", "ms", "miss", "sir", "rev"),
    *("general", "gen", "colonel", "col", "captain", "capt", "lieutenant", "lt", "admiral", "bishop", "archbishop"),
    *("king", "queen", "prince", "princess", "emperor", "empress", "pope", "ambassador", "prime", "vice", "chief"),
    *("representative", "congressman", "premier", "bachelor", "master", "doctor", "member", "head", "spokesman"),
}


def named_spans(doc: "Doc") -> list[Labelled]:
    """They do not overlap. Counts, and times that name no year, are left out."""
    dates = [doc.char_span(*found.span(), alignment_mode="expand") for found in DATE.finditer(doc.text)]
    dates = [span for span in dates if span and span[-1].ent_type_ in ("", "DATE", "CARDINAL", "TIME")]
    taken = {token.i for span in dates for token in span}
    joined: list[Labelled] = []
    for span, label in _pieces(doc, taken):
        if joined and _goes_on(*joined[-1], span, label):
            first, first_label = joined.pop()
            is_of = span.start > first.end and doc[first.end].lower_ == "of"
            span, label = doc[first.start : span.end], first_label if is_of else label or first_label
        joined.append((span, label))
    return [*((span, "DATE") for span in dates), *(each for each in joined if each[1] or _stands_alone(each[0]))]


def _pieces(doc: "Doc", taken: set[int]) -> Iterator[Labelled]:
    entities = {entity.start: entity for entity in doc.ents}
    for token in doc:
        if entity := entities.get(token.i):
            label, span = entity.label_, _trimmed(entity)
            if label == "DATE" and not re.search(r"\d{3}", span.text):
                continue
            if span and label not in COUNTS and taken.isdisjoint(range(span.start, span.end)):
                yield span, label
        elif _is_stray(token) and token.i not in taken:
            yield doc[token.i : token.i + 1], None


def _goes_on(first: "Span", first_label: str | None, second: "Span", label: str | None) -> bool:
    """As in Ada + Lovelace, James "Jimmy" Frise, and Song + of + Freedom."""
    labels, between = {first_label, label} - {None}, first.doc[first.end : second.start].text
    if labels & (VALUES | {"NORP", "LANGUAGE"}) or first[-1].sent != second[0].sent or first[-1].whitespace_[1:]:
        return False
    if between == "of":
        return first_label is None
    is_one_phrase = first.root.head.i >= second.start and first.root.dep_ in ("compound", "nmod", "flat")
    if between in ('"', "“", "”"):
        return labels <= PEOPLE and (is_one_phrase or second.root.dep_ in ("appos", "nmod"))
    return between in ("", "-") and len(labels) < 2 and (is_one_phrase or second.root.head in first)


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
