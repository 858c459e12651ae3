"""How likely two entities are to be one: a prior for their likeness, plus weighted signs."""

from collections.abc import Iterator

import numpy as np

from efire.names.graph import Numbers
from efire.names.habits import Habits
from efire.names.likeness import LOOSE, PRIORS, Likeness, is_form
from efire.names.pairs import Pairs

# In log-odds. benchmarks/names.py measures what they give.
WEIGHTS = {
    # From context.py.
    "facts": 1.2,
    "unique_value": 1.5,
    "slot_values": 0.5,
    "neighbours": 1.4,
    "share": 1.7,
    "alias": 6.0,
    "linked": -3.5,
    "conflict": -4.0,
    "other_type": -3.0,
    "slots": 2.0,
    "subjects": 0.5,
    "rivals": -0.2,
    "one_slot": -2.2,
    "places": 0.6,
    "elsewhere": -1.4,
    # From topics.py.
    "topic": 4.0,
    # From word_signs.py.
    "common_noun": -3.0,
    "described": -1.5,
    "numeral": -2.5,
    "joiner": -0.6,
    "compound": -6.0,
    "second_name": -0.5,
    "usual_word": 0.3,
    "crowd": -0.6,
    "one_word": -0.5,
    "more_words": -0.2,
    "stated": 1.5,
    "letters": 1.2,
    "proper": 1.1,
    "known": -2.0,
    "commoner": -0.3,
    # From `terms`.
    "cased_surname": 0.3,
    "surname_nearby": 0.9,
    "modifier": -1.5,
    "linked_forms": -2.0,
    "trend": 2.2,
    "strangers": -0.7,
    "own_neighbours": -1.0,
}
# These count only as far as the input's habits are trusted.
SHARING = ("facts", "slot_values", "neighbours", "share", "slots", "usual_word", "topic")
# Only these bear on two forms of one name.
OF_FORMS = ("facts", "unique_value", "slot_values", "neighbours", "share", "alias", "linked", "conflict", "other_type")
_PRIORS = np.array([PRIORS[likeness][0] for likeness in Likeness])
# Bill and bill, William and Williams.
_HOMONYMS = (Likeness.CAPITAL, Likeness.CAPITALS, Likeness.CODE, Likeness.PLURAL_WORD, Likeness.PLURAL_NAME)
# Rivals for one slot are seldom alike in these ways.
_REWRITTEN = (Likeness.ACRONYM, Likeness.INITIALS, Likeness.ORDER, Likeness.QUALIFIER)


def terms(pairs: Pairs, signs: dict[str, Numbers], habits: Habits) -> Iterator[tuple[str, Numbers]]:
    """What each weight is multiplied by."""
    worded = ~is_form(pairs.likeness)
    bearing = dict.fromkeys(OF_FORMS, True) | {
        "one_slot": (worded & ~np.isin(pairs.likeness, _REWRITTEN)) | (pairs.likeness == Likeness.PLURAL_WORD)
    }
    for sign in WEIGHTS:
        if sign in signs:
            yield sign, signs[sign] * bearing.get(sign, worded) * (habits.trust if sign in SHARING else 1)
    yield "linked_forms", signs["linked"] * ~worded
    surname = pairs.likeness == Likeness.SURNAME
    yield "cased_surname", surname * float(habits.cased)
    yield "surname_nearby", surname * signs["subjects"] * (signs["places"] > 0)
    # Intel Macs are Macs, and not Intel.
    yield (
        "modifier",
        (pairs.likeness == Likeness.START)
        * signs.get("second_name", 0)
        * (1 - signs.get("kind_word", 0))
        * habits.cased,
    )
    yield "trend", habits.trends[pairs.likeness] * np.maximum(signs["subjects"], surname * habits.cased)
    yield "strangers", np.isin(pairs.likeness, _HOMONYMS) * (signs["share"] < 0.15) * np.log(signs["fewest"].clip(1))
    yield "own_neighbours", np.where(np.isin(pairs.likeness, LOOSE), np.log1p(signs["most"] - signs["shared"]), 0)


def log_odds(pairs: Pairs, signs: dict[str, Numbers], habits: Habits) -> Numbers:
    # Of the pairs that would be one, a share is two by the KB's own standard.
    chances = (1 - habits.kept_apart) / (1 + np.exp(-_PRIORS))
    priors = np.log(chances / (1 - chances))
    return np.asarray(priors[pairs.likeness] + sum(WEIGHTS[sign] * by for sign, by in terms(pairs, signs, habits)))
