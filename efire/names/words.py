"""The words of an entity's name, and what of them is only spelling."""

import re
import unicodedata
from typing import NamedTuple

# Only punctuation parts words. Signs such as + and $ stay in them, and so do the marks of any script.
_PUNCTUATION = r"""\s!"(),\-./:;?\[\]_`{|}¡«·»¿\u2010-\u2027、。〈-】・"""
# A mark inside a number, a minus before one, a first dot and a last minus are not punctuation: 1.5, -5, .NET, ER-, (-).
_WORD = re.compile(
    rf"(?:(?<!\S)(?:-(?=\d)|\.(?=\w)))?[^{_PUNCTUATION}]+(?:(?<=\d)[.,:/](?=\d)[^{_PUNCTUATION}]+)*(?:-(?!\S))?"
    r"|(?<=\()-(?=\))"
)
_SAME_SIGNS = str.maketrans({"’": "'", "‘": "'", "−": "-", "–": "-"})  # noqa: RUF001
# Letters that have no accent to take off, as they are typed without one.
LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae"}  # noqa: RUF001
_ACCENTS = dict.fromkeys(range(0x300, 0x370)) | str.maketrans(LETTERS)
_ROMAN = re.compile(r"(?=.)x{0,3}(ix|iv|v?i{0,3})|jr|sr")
_PLAIN = re.compile(r"[A-Za-z0-9]+(?: [A-Za-z0-9]+)*")
_DIGIT = re.compile(r"\d")
# Forms in one line are one kind of company. Words that are written out count only with a capital.
LEGAL_FORMS = {
    form: line.split()[0]
    for line in (
        *("inc incorporated corp corporation co company", "ltd limited", "plc", "llc", "llp", "gmbh", "ag", "sa"),
        *("nv", "bv", "oyj", "srl", "pty", "kk"),
    )
    for form in line.split()
}
_WRITTEN_OUT = {"incorporated", "corporation", "company", "limited"}


class Spelling(NamedTuple):
    """A name's words in lower case, with the article and the legal form taken off."""

    words: list[str]
    article: bool
    legal_form: str
    possessive: bool


def words_of(name: str) -> list[str]:
    if name.isascii() and name.replace(" ", "").isalnum():
        return name.split()
    if not name.isascii():
        name = unicodedata.normalize("NFC", name).translate(_SAME_SIGNS)
    return _WORD.findall(name.replace("&", " and ").replace("'", ""))


def spelling(name: str) -> Spelling:
    possessive = name.endswith(("'s", "’s", "'S"))
    words = words_of((name[:-2] if possessive else name).casefold())
    if article := len(words) > 1 and (words[0] == "the" or (name.startswith(("a ", "an ")) and len(words[1]) > 1)):
        del words[0]
    legal_form = ""
    while len(words) > 1 and words[-1] in LEGAL_FORMS and _is_legal_form(words[-1], name):
        legal_form = LEGAL_FORMS[words.pop()]
    return Spelling(words, article, legal_form, possessive)


def _is_legal_form(word: str, name: str) -> bool:
    """Not so in "a holding company", nor in Ni-Co."""
    return (word not in _WRITTEN_OUT or word not in name) and f" {word}" in name.lower().replace("_", " ")


def core(name: str) -> str:
    """What is left of a name without its case, punctuation, article, legal form and accents."""
    # Most names are plain, and there may be millions.
    words = name.lower().split(" ")
    if _PLAIN.fullmatch(name) and words[0] not in ("the", "a", "an") and words[-1] not in LEGAL_FORMS:
        return name.lower()
    text = " ".join(spelling(name).words)
    return text if text.isascii() else unaccented(text)


def unaccented(text: str) -> str:
    """As typed without accents. In other scripts than the Latin, a mark makes another letter."""
    bare = unicodedata.normalize("NFD", text).translate(_ACCENTS)
    return bare if bare.isascii() else text


def accents_differ(name: str, other: str) -> bool:
    """Whether they have one word with different accents, as Hùng and Hưng. Hung may be either."""
    if name.isascii() or other.isascii():
        return False
    ours, theirs = ({unaccented(w): w for w in words_of(each.casefold()) if not w.isascii()} for each in (name, other))
    return any(theirs.get(bare, word) != word for bare, word in ours.items())


def singular(text: str) -> str:
    """One key for a noun and its plural, though not always a word."""
    if text.endswith("ies"):
        return text[:-3] + "y"
    if text.endswith(("sses", "xes", "ches", "shes")):
        return text[:-2]
    return text[:-1] if text.endswith("s") and len(text) > 3 and text[-2] != "s" else text


def is_numeral(word: str) -> bool:
    """Whether it tells one of a series from the next, as 7, VIII and Jr do."""
    return bool(_DIGIT.search(word) or _ROMAN.fullmatch(word))
