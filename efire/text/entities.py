"""The entities of a parsed document: its names, with short forms and pronouns taken to the full one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from efire.text.corpus import Argument
from efire.text.kinds import PEOPLE, VALUES
from efire.text.matcher import Matcher
from efire.text.references import with_references
from efire.text.spans import named_spans

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

LEGAL_FORMS = {
    "inc",
    "corp",
    "corporation",
    "co",
    "company",
    "ltd",
    "limited",
    "llc",
    "plc",
    "ag",
    "gmbh",
    "sa",
    "group",
}


def find_entities(doc: "Doc", known: Matcher | None = None) -> list[Argument]:
    """In the order of the text. Names that are `known` come before what spaCy finds there."""
    listed = known.find(doc.text) if known else []
    found = [_argument(span, label) for span, label in named_spans(doc)]
    covering = {place: each for each in found for place in range(each.start, each.end)}
    # A listed name inside a longer one is part of that: York in New York.
    listed = [
        each._replace(type=each.type or (around.type if around else None))
        for each in listed
        if not (around := covering.get(each.start)) or around.end - around.start <= each.end - each.start
    ]
    taken = {place for each in listed for place in range(each.start, each.end)}
    named = sorted([*listed, *(each for each in found if taken.isdisjoint(range(each.start, each.end)))], key=_start)
    named = sorted([*named, *_repeats(doc, named)], key=_start)
    named = _with_full_names(named, doc.text, fixed={each.entity for each in listed})
    return sorted(with_references(doc, named), key=_start)


def _start(argument: Argument) -> int:
    return argument.start


def _argument(span: "Span", label: str | None) -> Argument:
    return Argument(" ".join(span.text.split()), span.start_char, span.end_char, label)


def _repeats(doc: "Doc", named: list[Argument]) -> Iterator[Argument]:
    """A word that is a name elsewhere in the document, where the tagger missed it, as in "Turing worked"."""
    words = {word for each in named for word in _short_forms(doc.text[each.start : each.end], each.type)}
    words |= {each.entity for each in named if each.type not in VALUES}
    covered = {place for each in named for place in range(each.start, each.end)}
    for token in doc:
        is_alone = not any(each.is_title for each in doc[token.i + 1 : token.i + 2]) and token.dep_ != "compound"
        if token.text in words and token.is_title and is_alone and not token.is_stop and token.idx not in covered:
            yield _argument(doc[token.i : token.i + 1], None)


def _with_full_names(named: list[Argument], text: str, fixed: set[str]) -> list[Argument]:
    """A short name goes to the one longer name that it fits or, of several, to the first. An entity has one type."""
    types: dict[str, Counter[str]] = defaultdict(Counter)
    written: dict[str, str] = {}
    for each in named:
        types[each.entity].update([each.type] if each.type else [])
        written.setdefault(each.entity, text[each.start : each.end])
    kind = {name: max(counts, key=counts.__getitem__, default=None) for name, counts in types.items()}
    owners: dict[str, str] = {}
    for name, words in written.items():
        for short in _short_forms(words, kind[name]):
            owners.setdefault(short, name)
    for (name, _, end, _), (short, start, *_) in pairwise(named):  # as in "National Health Service (NHS)"
        if text[end:start] == " (" and short.isupper() and short[0] == name[0] and len(short) < len(name):
            owners[short] = name
    order = {name: number for number, name in enumerate(written)}

    def full(name: str) -> str:
        owner = owners.get(name, name)
        # A Washington that is named before George Washington, and not as a person, is not he.
        is_other = kind[name] in VALUES or (order[name] < order[owner] and kind[name] not in (None, kind[owner]))
        return name if name in fixed or is_other or owner == name else full(owner)

    def is_place(each: Argument) -> bool:
        return each.type in ("GPE", "LOC") and text[max(each.start - 3, 0) : each.start] == "in "

    names = [
        each.entity if is_place(each) and kind[full(each.entity)] in PEOPLE else full(each.entity) for each in named
    ]
    return [each._replace(entity=name, type=kind[name]) for each, name in zip(named, names, strict=True)]


def _short_forms(name: str, kind: str | None) -> Iterator[str]:
    words = [word for word in name.replace(",", "").split() if any(map(str.isalnum, word))]
    if len(words) < 2 or kind in VALUES:
        return
    if kind in PEOPLE or (kind is None and "of" not in words):
        words = words[:-1] if words[-1].rstrip(".") in ("Jr", "Sr") else words
        if not words[-1].isupper():  # Henry VIII is no VIII, and not just any Henry
            yield from {words[-1], " ".join(words[-2:]), f"{words[0]} {words[-1]}"} - {name}
            yield from {words[0], " ".join(words[1:]), " ".join(words[:2])} - {name} if kind in PEOPLE else ()
        return
    if words[-1].lower().replace(".", "") in LEGAL_FORMS:
        yield " ".join(words[:-1])
    if len(initials := [word[0] for word in words if word[0].isupper()]) > 1:
        yield from ("".join(initials), ".".join(initials) + ".")
