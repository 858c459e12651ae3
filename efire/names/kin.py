"""Names that may be of two things of one family. Kin share their facts, so no count of those makes them one."""

import numpy as np

from efire.names.graph import Flags, Numbers
from efire.names.habits import Habits
from efire.names.likeness import LOOSE, Likeness
from efire.names.pairs import Pairs

_EXTENDED = (Likeness.START, Likeness.END, Likeness.ENDS, Likeness.PART)
# Homonyms are alike in these ways: Paris and Paris, Texas; Miami University and the University of Miami.
_NAMESAKES = (Likeness.QUALIFIER, Likeness.ORDER, Likeness.ACRONYM, Likeness.CAPITALS, Likeness.JOINED)
_PERSONAL = (Likeness.SURNAME, Likeness.INITIALS, Likeness.TYPO)


def may_be_kin(pairs: Pairs, signs: dict[str, Numbers], habits: Habits) -> Flags:
    def alike(*ways: Likeness) -> Flags:
        return np.isin(pairs.likeness, ways)

    def has(sign: str) -> Flags:
        return np.asarray(signs.get(sign, np.zeros(len(pairs))) > 0)

    telling, contested = signs["telling"], signs["contested"]
    # iPad and iPad Pro, Sudan and South Sudan, hexane and hexene, Ulm and Neu Ulm, Ford and Henry Ford.
    kin = alike(*_EXTENDED, Likeness.LETTER) | (alike(Likeness.SURNAME) & (has("place") | has("firm")))
    # Dune and Dune (film), CO2 and Co2, German and Germans.
    kin |= (alike(Likeness.QUALIFIER) & has("kind_word")) | alike(Likeness.CODE, Likeness.PLURAL_NAME)
    # Namesakes are often of one class, and differ where a thing has one value. Within a text, a name keeps its meaning.
    namesakes = alike(*_NAMESAKES) | (alike(Likeness.ACCENTS) & has("single"))
    kin |= namesakes & has("shared") & (telling == 0)
    kin |= namesakes & has("contested") & (contested >= telling) & ~has("places")
    # Ajax and Ajax (amateurs): a text that has both may be telling them apart.
    kin |= alike(Likeness.QUALIFIER) & has("contested") & (3 * contested >= telling)
    kin |= alike(*_PERSONAL) & (contested > telling) & ~has("places")
    # Dortmund and Borussia Dortmund, Hugo Boss and Hugo Boss AG.
    kin |= has("other_sort") & ~has("only_theirs") & ~(alike(Likeness.SURNAME) & has("person"))
    kin |= alike(Likeness.SURNAME) & ~has("person") & (has("plain_word") | _is_outdone(pairs, signs["facts"]))
    # Where names are shortened as a rule, ipad and ipad pro still have a price each.
    kin &= has("other_number") | (not habits.shortening)
    # Dinamo Zagreb is based in Zagreb. A merge would lose that fact.
    kin |= alike(Likeness.SURNAME) & (signs["linked"] == 1) & ~has("person")
    # A father and his Jr; Walt Disney and his company.
    kin |= has("numeral") | (alike(Likeness.LEGAL_FORM, Likeness.COMPANY) & has("one_person"))
    kin |= alike(Likeness.COMPANY) & (has("place") | (telling < 2))

    # Tulane is Tulane University if it is a university, was founded when that was, or is no town or person.
    borne_out = (telling > 1) & ~has("contested")
    identified = has("stated") | (has("kind_word") & has("same_date"))
    identified |= has("body_word") & borne_out & ~has("place") & ~has("person")
    # Two values of a slot that has one are rivals or one thing, and rivals have no more in common.
    identified |= has("unique_value") | (has("unique_slot") & borne_out)
    identified &= ~alike(Likeness.PLURAL_NAME)
    # Siblings share a surname, and may share an initial.
    return np.asarray(((kin & ~identified) | alike(*LOOSE)) & ~has("alias"))


def _is_outdone(pairs: Pairs, facts: Numbers) -> Flags:
    """Whether it has more facts of a thing that is no person: Hubble orbits, as the Hubble Space Telescope does."""
    things = np.isin(pairs.likeness, (*_EXTENDED, Likeness.QUALIFIER))
    best = np.zeros(pairs.name.max(initial=0) + 1)
    np.maximum.at(best, pairs.name[things], facts[things])
    return np.asarray(best[pairs.name] > facts)
