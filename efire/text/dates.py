"""Dates as English writes them, and those of a life in brackets."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Span

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
YEAR = r"(?:1\d{3}|20\d\d)"
WRITTEN_DATE = rf"(?:{DAY} {MONTH},? |{MONTH} {DAY},? |{MONTH},? )?{YEAR}"
DATE = re.compile(rf"(?<![\w$€£.,])(?:\d{{4}}-\d\d-\d\d|{WRITTEN_DATE})(?!\w|[.,]\d)")
# What may stand between a name and its dates: "née Byron", "1st Baronet", "FRS", "Countess of Lovelace".
STYLE = r"(?:,(?: (?:née|\d+(?:st|nd|rd|th)|[A-Z]{2,}\b|[A-Z]\w+ of)[^(),]*)?,?)?"
DASH = r"(?:[–—]|(?<=[\d ])-|-(?=\d))"
LIFE = re.compile(rf"{STYLE} ?\((?:[^()]*;)?([^();]*?{YEAR}[^()\d]*?){DASH}([^();]*?{YEAR}[^();]*)[;)]")
SHORTEST_LIFE, LONGEST_LIFE = 15, 120
# In tokens.
LONGEST_BRACKET = 50


def life_of(name: "Span") -> "tuple[Span, Span] | None":
    """The two halves of "Ada, Countess of Lovelace (1815, London – 1852)". A term of office is shorter than a life."""
    after = name.doc[name.end : min(name.sent.end, name.end + LONGEST_BRACKET)]
    if not (found := LIFE.match(after.text)):
        return None
    born, died = (int(re.findall(r"\d{4}", each)[-1]) for each in found.groups())
    first, second = (
        name.doc.char_span(*(after.start_char + place for place in found.span(half)), alignment_mode="expand")
        for half in (1, 2)
    )
    return (first, second) if first and second and SHORTEST_LIFE <= died - born <= LONGEST_LIFE else None


def has_life(name: "Span") -> bool:
    """Whether what follows can be said only of a person. Years alone may be a firm's or a war's."""
    after, life = name.doc[name.end : name.end + 2].text, life_of(name)
    is_dated = life and after.startswith("(") and all(re.search(MONTH, half.text) for half in life)
    return bool(is_dated) or after in ("(born", ", born", ", née")
