"""How likely two entities are to be one: a prior for their likeness, plus weighted signs."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from efire.names.graph import Flags, Names, Numbers
from efire.names.likeness import JOINERS, PRIORS, Likeness
from efire.names.pairs import Lexicon, Pairs
from efire.names.words import core, is_numeral, words_of

# In log-odds. benchmarks/names.py measures what they give.
WEIGHTS = {
    "facts": 1.2,
    "slot_values": 0.5,
    "neighbours": 1.4,
    "share": 1.7,
    "slots": 2.0,
    "subjects": 0.3,
    "alias": 6.0,
    "linked": -3.5,
    "rivals": -0.3,
    "conflict": -4.0,
    "places": 0.6,
    "elsewhere": -1.4,
    "other_type": -3.0,
    "common_noun": -3.0,
    "described": -1.5,
    "numeral": -2.5,
    "joiner": -0.6,
    "second_name": -0.5,
    "usual_word": 0.3,
    "crowd": -0.8,
    "one_word": -0.5,
    "more_words": -0.2,
    "known": -2.0,
    "commoner": -0.3,
    "one_slot": -2.2,
    "surname_nearby": 0.9,
    "strangers": -0.7,
    "own_neighbours": -1.0,
    "letters": 1.2,
    "proper": 1.1,
    "compound": -4.0,
    "cased_surname": 0.3,
    "unique_value": 1.5,
    "trend": 2.2,
    "kept_apart": -1.0,
}
SHARING = ("facts", "slot_values", "neighbours", "share", "slots")
# These bear on names that differ only in form, too.
OF_FORMS = ("facts", "unique_value", "slot_values", "neighbours", "share", "alias", "linked", "conflict", "other_type")
WORD_SIGNS = (
    "common_noun",
    "described",
    "numeral",
    "joiner",
    "second_name",
    "usual_word",
    "crowd",
    "one_word",
    "more_words",
    "compound",
)
_PRIORS = np.array([PRIORS[likeness][0] for likeness in Likeness])
_HOMONYMS = (Likeness.CAPITAL, Likeness.CAPITALS, Likeness.PLURAL_NAME)
_ABBREVIATED = (Likeness.ACRONYM, Likeness.INITIALS, Likeness.ORDER, Likeness.QUALIFIER)
_SHORTENED = (Likeness.SURNAME, Likeness.END, Likeness.START, Likeness.ENDS, Likeness.PART)


def word_signs(pairs: Pairs, lexicon: Lexicon) -> dict[str, Numbers]:
    """What the words that one name adds to the other say."""
    graph, cores, spread = lexicon.graph, lexicon.cores, lexicon.spread
    text, mentions = graph.entities.text, graph.entities.mentions
    signs = np.zeros((len(pairs), len(WORD_SIGNS)), np.float32)
    shortened = np.isin(pairs.likeness, _SHORTENED)
    for place in np.flatnonzero(shortened).tolist():
        short, long = pairs.name[place], pairs.other[place]
        words = cores[short].split()
        added = [word for word in cores[long].split() if word not in words] or words
        lower = graph.cased and text[short].islower()
        signs[place] = (
            lower,
            graph.cased
            and not lower
            and any(w.islower() and w in added and w not in JOINERS for w in words_of(text[long])),
            any(len(word) > 1 or pairs.likeness[place] == Likeness.START for word in added if is_numeral(word))
            or any(map(str.isdigit, added)),
            not JOINERS.isdisjoint(added),
            " ".join(added) in lexicon.ids,
            min(spread[word] for word in added) - 1,
            min(spread[word] for word in words) - 2,
            len(words) == 1,
            len(added) - 1,
            _splits_a_word(words, text[long]),
        )
    letters, proper = np.zeros(len(pairs)), np.zeros(len(pairs))
    for place in np.flatnonzero(pairs.likeness == Likeness.ACRONYM).tolist():
        letters[place] = min(len(cores[pairs.name[place]].replace(" ", "")), 5) - 3
        proper[place] = graph.cased and all(
            word[0].isupper() or word in JOINERS for word in words_of(text[pairs.other[place]])
        )
    found = dict(zip(WORD_SIGNS, signs.T.astype(float), strict=True))
    return found | {
        "usual_word": np.log1p(found["usual_word"]),
        "crowd": np.log1p(found["crowd"].clip(0)),
        "letters": letters,
        "proper": proper,
        "known": graph.entities.known[pairs.name].astype(float),
        "commoner": shortened * np.log((mentions[pairs.name] + 1) / (mentions[pairs.other] + 1)).clip(0),
    }


def _splits_a_word(words: list[str], long: str) -> bool:
    """As ZIF-67 does PANI-ZIF-67, which is another material."""
    if "-" not in long and "/" not in long:
        return False
    pieces = (set(core(piece).split()) for piece in long.replace("_", " ").split())
    return any(not piece.isdisjoint(words) and not piece.issubset(words) for piece in pieces)


@dataclass(frozen=True)
class Habits:
    """How this input treats names, going by all its pairs at once."""

    cased: bool
    # From 0 to 1. Where lookalikes with a neighbour in common are often linked, and so differ, a neighbour says little.
    trust: float = 1
    # For each likeness, from 0 to 1: how far such pairs share neighbours as often as two spellings of one name do.
    trends: Numbers = field(default_factory=lambda: np.zeros(len(Likeness)))
    # For each likeness, the share of the input's pairs that the KB would have too, as different entities.
    kept_apart: Numbers = field(default_factory=lambda: np.zeros(len(Likeness)))


def is_corroborated(signs: dict[str, Numbers]) -> Flags:
    return np.asarray((signs["neighbours"] > 0.15) & (signs["linked"] == 0) & (signs["one_slot"] == 0))


def shortening_habits(
    pairs: Pairs, signs: dict[str, Numbers], of_spellings: float, cased: bool
) -> tuple[float, Numbers]:
    """The trust and the trends. A few pairs show no habit, so each share starts from thirty that show none."""
    shortened = np.isin(pairs.likeness, _SHORTENED)
    sharing = shortened & (signs["shared"] > 0)
    trust = float(np.exp(-((signs["linked"][sharing].sum() / (sharing.sum() + 30) / 0.2) ** 2)))
    clear = shortened & (signs["crowd"] == 0) & (signs["common_noun"] == 0) & (signs["subjects"] > 0)
    clear |= cased & (pairs.likeness == Likeness.SURNAME) & (signs["crowd"] < 1.5)
    counts, borne_out = (
        np.bincount(pairs.likeness[each], minlength=len(Likeness)) for each in (clear, clear & is_corroborated(signs))
    )
    return trust, trust * np.minimum(borne_out / (of_spellings * counts + 10), 1)


def kb_habits(pairs: Pairs, names: Names) -> Numbers:
    worded = ~names.opaque
    theirs, ours = (
        np.bincount(pairs.likeness[side[pairs.name] & side[pairs.other]], minlength=len(Likeness))
        for side in (names.known, names.mentions > 0)
    )
    expected = (theirs - 1).clip(0) * (worded & (names.mentions > 0)).sum() / max((worded & names.known).sum(), 1)
    # Any large KB has names that hold others, so that says less than its having two forms of one name.
    return np.asarray(
        np.minimum(expected / (ours + 3), np.where(np.array(list(Likeness)) <= Likeness.PLURAL_NAME, 0.99, 0.75))
    )


def terms(pairs: Pairs, signs: dict[str, Numbers], habits: Habits) -> Iterator[tuple[str, Numbers]]:
    """What each weight is multiplied by."""
    forms = pairs.likeness <= Likeness.PLURAL_NAME
    for sign in [sign for sign in WEIGHTS if sign in signs]:
        bears = True if sign in OF_FORMS else ~forms & ((sign != "one_slot") | ~np.isin(pairs.likeness, _ABBREVIATED))
        yield sign, signs[sign] * bears * (habits.trust if sign in SHARING else 1)
    surname = pairs.likeness == Likeness.SURNAME
    yield "cased_surname", surname * float(habits.cased)
    yield "surname_nearby", surname * signs["subjects"] * (signs["places"] > 0)
    yield "trend", habits.trends[pairs.likeness] * np.maximum(signs["subjects"], surname * habits.cased)
    yield "strangers", np.isin(pairs.likeness, _HOMONYMS) * (signs["share"] < 0.15) * np.log(signs["fewest"].clip(1))
    yield "own_neighbours", (pairs.likeness == Likeness.NICKNAME) * np.log1p(signs["most"] - signs["shared"])
    yield "kept_apart", -np.log1p(-habits.kept_apart[pairs.likeness])


def log_odds(pairs: Pairs, signs: dict[str, Numbers], habits: Habits) -> Numbers:
    odds = _PRIORS[pairs.likeness] + sum(WEIGHTS[sign] * values for sign, values in terms(pairs, signs, habits))
    # Siblings share a surname and all their neighbours.
    doubtful = (pairs.likeness == Likeness.NICKNAME) & (signs["alias"] == 0)
    return np.asarray(np.where(doubtful, np.minimum(odds, 0.5), odds))
