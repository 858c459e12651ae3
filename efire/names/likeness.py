"""The ways in which one name can resemble another, and which of them holds for two names."""

import re
from collections import Counter
from enum import IntEnum, auto
from typing import Any

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from efire.names.dictionary import GIVEN_NAMES, is_ordinary, is_word
from efire.names.sorts import KINDS
from efire.names.words import is_numeral, singular, spelling, unaccented, words_of

# They tie a name to another thing, as in "government of India", and an acronym skips them.
JOINERS = frozenset("of and or in at on for to by with from the v vs de del la le di du da von van".split())  # noqa: SIM905
TITLES = frozenset("dr mr ms prof professor sir dame president senator governor judge chancellor".split())  # noqa: SIM905
_FORMULA = re.compile(r"[^\W\d_]\d|[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]|[a-z][A-Z]{2}")
_OF_PLACES = frozenset(("fort", "san", "santa", "st"))
_DASHED = re.compile(r"[-–—/] \w+$")
_INITIAL = re.compile(r"\b([^\W\d_])\.(?=[^\W\d_]\b)")
_VOWELS = frozenset("aeiouy")
_DOUBLED = re.compile(r"(.)\1")
# A comma before "and" is a list's, as in "Earth, Wind and Fire".
_QUALIFIER = re.compile(r"[\s_]\(|,[\s_](?![^,]*[\s_](?:and|&)[\s_])")


class Likeness(IntEnum):
    SPELLING = 0
    CAPITAL = auto()
    CAPITALS = auto()
    CODE = auto()
    ARTICLE = auto()
    LEGAL_FORM = auto()
    OTHER_LEGAL_FORM = auto()
    COMPANY = auto()
    ACCENTS = auto()
    ACCENTED_WORD = auto()
    SPACING = auto()
    JOINED = auto()
    POSSESSIVE = auto()
    PLURAL = auto()
    PLURAL_WORD = auto()
    PLURAL_NAME = auto()
    SURNAME = auto()
    END = auto()
    START = auto()
    ENDS = auto()
    PART = auto()
    TITLE = auto()
    QUALIFIER = auto()
    GLOSS = auto()
    ACRONYM = auto()
    INITIALS = auto()
    TYPO = auto()
    LETTER = auto()
    ORDER = auto()
    NICKNAME = auto()
    SIMILAR = auto()


# For each, the log-odds that two such names are one thing when nothing else is known, and how to say it.
PRIORS = {
    Likeness.SPELLING: (6.0, "the same but for case or punctuation"),
    Likeness.CAPITAL: (1.0, "the same but for a capital"),
    Likeness.CAPITALS: (0.5, "the same but for capitals"),
    Likeness.CODE: (0.5, "a formula or a code, with other capitals"),
    Likeness.ARTICLE: (4.0, "the same but for an article"),
    Likeness.LEGAL_FORM: (4.0, "the same but for a legal form"),
    Likeness.OTHER_LEGAL_FORM: (-0.5, "one name with two legal forms"),
    Likeness.COMPANY: (1.0, 'the same but for "Company"'),
    Likeness.ACCENTS: (3.5, "the same without accents"),
    Likeness.ACCENTED_WORD: (1.0, "one word with and without accents"),
    Likeness.SPACING: (3.5, "the same but for spacing"),
    Likeness.JOINED: (1.0, "the same but for a space"),
    Likeness.POSSESSIVE: (1.0, "a name and its possessive"),
    Likeness.PLURAL: (3.0, "a noun and its plural"),
    Likeness.PLURAL_WORD: (0.8, "a word and its plural"),
    Likeness.PLURAL_NAME: (0.8, "a name and its plural"),
    Likeness.SURNAME: (0.9, "a name and its last word"),
    Likeness.END: (-0.3, "one name ends the other"),
    Likeness.START: (-0.3, "one name begins the other"),
    Likeness.ENDS: (-1.3, "the same first and last words"),
    Likeness.PART: (-1.4, "one name is part of the other"),
    Likeness.TITLE: (1.0, "a name with a title"),
    Likeness.QUALIFIER: (0.3, "the same but for a qualifier"),
    Likeness.GLOSS: (4.0, "a name with its acronym in brackets"),
    Likeness.ACRONYM: (-0.6, "a name and its acronym"),
    Likeness.INITIALS: (0.6, "the same with words cut short"),
    Likeness.TYPO: (-0.3, "the same but for a typo"),
    Likeness.LETTER: (-0.3, "the same but for a letter"),
    Likeness.ORDER: (0.0, "the same words in another order"),
    Likeness.NICKNAME: (-3.0, "the same initial and last word"),
    Likeness.SIMILAR: (-5.5, "most letters in common"),
}
# These are too loose for any evidence to make sure.
LOOSE = (Likeness.NICKNAME, Likeness.SIMILAR)
SHORTENINGS = (Likeness.SURNAME, Likeness.END, Likeness.START, Likeness.ENDS, Likeness.PART)


def is_form(likeness: Any) -> Any:
    """Whether the two have the same words. It takes an array too."""
    return likeness <= Likeness.PLURAL_NAME


def likeness_of_forms(name: str, other: str, cased: bool) -> Likeness | None:
    """For names with the same letters: the most telling way in which they differ, or None if that parts them."""
    one, two = spelling(name), spelling(other)
    text, other_text = " ".join(one.words), " ".join(two.words)
    bare, other_bare = unaccented(text), unaccented(other_text)
    letters, other_letters = bare.replace(" ", ""), other_bare.replace(" ", "")
    found = [Likeness.SPELLING]
    if one.legal_form != two.legal_form:
        found.append(Likeness.OTHER_LEGAL_FORM if one.legal_form and two.legal_form else Likeness.LEGAL_FORM)
        # The Hudson's Bay Company is named after another thing.
        if (name if one.legal_form else other).casefold().endswith("company"):
            found.append(Likeness.COMPANY)
    if one.article != two.article:
        found.append(Likeness.ARTICLE)
    if (text == bare) != (other_text == other_bare):
        # An accent makes another word of año and rosé.
        word = len(one.words) == 1 and (len(bare) < 5 or is_ordinary(bare) or (cased and name.islower()))
        found.append(Likeness.ACCENTED_WORD if word else Likeness.ACCENTS)
    elif text != bare and singular(text.replace(" ", "")) != singular(other_text.replace(" ", "")):
        return None
    if re.findall(r"\d+", bare) != re.findall(r"\d+", other_bare):
        return None
    if len(one.words) != len(two.words):
        # North Port and Northport are two towns. A.F.C., MOF-5, e-mail and SteveJobs leave no such doubt.
        plain = all(len(word) > 2 and word.isalpha() for word in one.words + two.words)
        marked = re.search(r"-|[a-z][A-Z]", f"{name} {other}")
        found.append(Likeness.JOINED if plain and not marked else Likeness.SPACING)
    if one.possessive != two.possessive:
        found.append(Likeness.POSSESSIVE)
    elif letters != other_letters:
        last, other_last = (words_of(each)[-1] for each in (name, other))
        several = len(one.words) > 1
        # The iPhone 4s is no plural, and Apple computers are not Apple Computer.
        if last.rstrip("s")[-1:].isdigit() or (cased and several and last.istitle() != other_last.istitle()):
            return None
        # Nor is SARS, as CEOs is.
        ordinary = is_ordinary(one.words[-1]) and is_ordinary(two.words[-1])
        named = last.istitle() or other_last.istitle() or max(last, other_last, key=len).isupper()
        if (cased and not named) or (several and ordinary and not cased):
            found.append(Likeness.PLURAL)
        elif several and ordinary:
            # Apple Stores are each an Apple Store, but the Rolling Stones are no Rolling Stone.
            found.append(Likeness.PLURAL_WORD if one.article == two.article else Likeness.PLURAL_NAME)
        else:
            found.append(Likeness.PLURAL_WORD if (ordinary or several) and not cased else Likeness.PLURAL_NAME)
    if name[0].isdigit() and _capitals_tell(name, other):
        return None  # 5 mW and 5 MW
    if _capitals_tell(name, other):
        code = is_formula(name) and not name.islower() and not other.islower()
        found.append(Likeness.CODE if code else Likeness.CAPITALS)
    elif cased and len(one.words) == 1 and name.islower() != other.islower() and is_ordinary(text):
        found.append(Likeness.CAPITAL)
    return min(found, key=lambda likeness: PRIORS[likeness][0])


def _capitals_tell(name: str, other: str) -> bool:
    """As in US and us, or CO2 and Co2. A capital that only begins a longer word tells nothing."""
    name, other = (re.sub(r"(?i)^the ", "", each) for each in (name, other))
    # U.S. is one word, as Us is.
    one, two = (words_of(_INITIAL.sub(r"\1", each)) for each in (name, other))
    if one == two or list(map(str.casefold, one)) != list(map(str.casefold, two)):
        return False
    letters = sum(map(str.isalpha, name))
    inside = [word for word, twin in zip(one, two, strict=True) if word[1:] != twin[1:]]
    return letters <= 2 or any(letters == 3 or not word.isalpha() for word in inside)


def is_personal(name: str, cased: bool, person: bool) -> bool:
    """Whether it could be given names and a surname. That is enough if it is known to be of a `person`."""
    words = words_of(name)
    cased = cased and not name.isupper()
    shaped = all(
        word.isalpha()
        and word not in JOINERS
        and (not cased or (word[0].isupper() and (len(word) == 1 or not word.isupper())))
        for word in words
    )
    if not shaped or len(words) > 3 + person or _DASHED.search(name):
        return False
    # Air Canada and South Sudan begin with an ordinary word.
    first, last = words[0].lower(), words[-1].lower()
    given = not is_ordinary(first) or name[1] == "." or (first in GIVEN_NAMES and (cased or not is_ordinary(last)))
    return person or (given and first not in _OF_PLACES and last not in KINDS)


def is_formula(name: str) -> bool:
    """In CoFeNi or MoS2/C, no letter is a typo and none is short for a word."""
    return bool(_FORMULA.search(name))


def head_length(name: str) -> int:
    """How many of its words come before a comma or a bracket, or 0 if it has neither."""
    found = _QUALIFIER.search(name)
    return len(spelling(name[: found.start()]).words) if found else 0


def acronyms(words: list[str]) -> set[str]:
    """With and without the small words."""
    return {"".join(word[0] for word in words), "".join(word[0] for word in words if word not in JOINERS)}


def likeness_of_words(short: list[str], long: list[str]) -> Likeness | None:
    """None if they are unlike, or a numeral parts them."""
    ours, theirs = [word for word in short if word not in long], [word for word in long if word not in short]
    if set(ours + theirs) <= {"of", "the"} and [w for w in short if w in long] != [w for w in long if w in short]:
        return Likeness.ORDER
    if not ours or not theirs:
        return Likeness.PART
    if any(map(is_numeral, ours + theirs)) and not _abbreviates(ours, theirs):
        return None
    if len(ours) == len(theirs) == 1 and len(short) == len(long) and _is_typo(ours[0], theirs[0]):
        return Likeness.TYPO if is_slip(ours[0], theirs[0]) else Likeness.LETTER
    if len(ours) == len(short):
        return None
    # Le Laurentides is not short for Laurentides-Labelle.
    in_place = (short[0] in ours) == (long[0] in theirs)
    if in_place and (_abbreviates(ours, theirs) or _abbreviates(theirs, ours)):
        return Likeness.INITIALS
    return Likeness.NICKNAME if short[-1] == long[-1] and short[0][:2] == long[0][:2] and short[0] != long[0] else None


def are_similar(one: str, two: str) -> bool:
    """As two transcriptions are: Ashgabat and Ashkhabad. The words that they share do not count."""
    ours, theirs = ([word for word in a.split() if word not in b.split()] for a, b in ((one, two), (two, one)))
    return fuzz.ratio(" ".join(ours), " ".join(theirs)) >= 55 and not any(map(is_numeral, ours + theirs))


def _is_typo(word: str, other: str) -> bool:
    """In a short word, or a script with a sign for a syllable, one letter makes another word. So does an ending."""
    short, long = sorted((word, other), key=len)
    near = len(long) >= 5 and word.isascii() and OSA.distance(word, other, score_cutoff=1) <= 1
    return (
        near
        and not long.startswith(short)
        and singular(word) != singular(other)
        and not (is_word(word) and is_word(other))
    )


def is_slip(word: str, other: str) -> bool:
    """Of words that are one edit apart. A first letter or a vowel makes another word: methanol, hexene, Francisca."""
    if is_doubling(word, other):
        return True
    changed = set(Counter(word) - Counter(other)) | set(Counter(other) - Counter(word))
    ending = word[-1] != other[-1] and not _VOWELS.isdisjoint(word[-1] + other[-1])
    return word[0] == other[0] and not ending and not (len(changed) == 2 and changed <= _VOWELS)


def is_doubling(text: str, other: str) -> bool:
    return _DOUBLED.sub(r"\1", text) == _DOUBLED.sub(r"\1", other)


def _abbreviates(short: list[str], long: list[str]) -> bool:
    """As "w r" does "william ross", and "la" does "los angeles"."""
    if short[0][0] != long[0][0] and long[0] not in JOINERS:
        return False
    if not all(word.isalpha() and (len(word) == 1 or not is_numeral(word)) for word in short + long):
        return False
    if len(long) > 1 and "".join(short) in acronyms(long):
        return True
    return len(short) <= len(long) <= len(short) + 1 and all(map(_is_cut_from, short, long))


def _is_cut_from(cut: str, whole: str) -> bool:
    """As J, Ft and Jon are from John, Fort and Jonathan. Mr is not from Mrs, nor Schloss from Schlossgarten."""
    if len(cut) <= 2:
        return len(whole) >= 2 * len(cut) and cut in (whole[: len(cut)], whole[0] + whole[-1])
    return whole.startswith(cut) and len(cut) < min(len(whole) - 2, 6) and not is_ordinary(cut)
