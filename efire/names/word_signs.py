"""What the words that one name adds to another say for and against their being one."""

from typing import NamedTuple

import numpy as np

from efire.names.dictionary import is_ordinary
from efire.names.graph import Numbers
from efire.names.likeness import JOINERS, SHORTENINGS, Likeness
from efire.names.pairs import Lexicon, Pairs
from efire.names.sets import Sets
from efire.names.sorts import BODIES, KINDS
from efire.names.words import core, is_numeral, words_of


class Signs(NamedTuple):
    # data, customer data
    common_noun: bool = False
    # iPhone, iPhone sales
    described: bool = False
    # Apple, Apple II
    numeral: bool = False
    # India, government of India
    joiner: bool = False
    # ZIF-67, PANI-ZIF-67
    compound: bool = False
    # What is added is a name too: Home, Google Home.
    second_name: bool = False
    # What is added says what it is: Tulane, Tulane University. It is `stated` if the graph says so of Tulane.
    kind_word: bool = False
    body_word: bool = False
    stated: bool = False
    # How many other names have the added words, as many have University; and how many have those that are kept.
    usual_word: int = 0
    crowd: int = 0
    one_word: bool = False
    more_words: int = 0
    # An acronym's letters beyond three, and whether it is of a proper name.
    letters: int = 0
    proper: bool = False
    # With no capitals to say so, an ordinary word is no surname: lymphoma, hodgkin lymphoma.
    plain_word: bool = False


def word_signs(pairs: Pairs, lexicon: Lexicon, neighbours: Sets) -> dict[str, Numbers]:
    names = lexicon.graph.entities
    table = np.zeros((len(pairs), len(Signs._fields)), np.float32)
    for place, (short, long, likeness) in enumerate(pairs):
        if likeness == Likeness.ACRONYM:
            table[place] = _of_acronym(lexicon, short, long)
        elif likeness in SHORTENINGS:
            table[place] = _of_shortening(lexicon, short, long, likeness)
        elif likeness == Likeness.QUALIFIER:
            table[place] = _of_qualifier(lexicon, short, long, neighbours)
    signs: dict[str, Numbers] = dict(zip(Signs._fields, table.T, strict=True))
    shortened = np.isin(pairs.likeness, SHORTENINGS)
    return signs | {
        "usual_word": np.log1p(signs["usual_word"]),
        "crowd": np.log1p(signs["crowd"]),
        # A name that the KB has, or that is the commoner, is hardly short for anything.
        "known": np.where(names.known[pairs.name], shortened + 0.3 * (pairs.likeness == Likeness.QUALIFIER), 0),
        "commoner": shortened * np.log((names.mentions[pairs.name] + 1) / (names.mentions[pairs.other] + 1)).clip(0),
    }


def _of_acronym(lexicon: Lexicon, short: int, long: int) -> Signs:
    words = words_of(lexicon.graph.entities.text[long])
    proper = lexicon.graph.cased and all(word[0].isupper() or word in JOINERS for word in words)
    return Signs(letters=min(len(lexicon.cores[short].replace(" ", "")), 5) - 3, proper=proper)


def _of_qualifier(lexicon: Lexicon, short: int, long: int, neighbours: Sets) -> Signs:
    """A fact may state it: Dune is a film, and Cambridge lies in Massachusetts."""
    added = lexicon.cores[long].removeprefix(lexicon.cores[short]).strip()
    noun, root = added.rpartition(" ")[2], lexicon.root
    near = added in lexicon.ids and neighbours.has(root[[short]], root[[lexicon.ids[added]]])[0]
    return Signs(kind_word=noun in KINDS, stated=near or noun in lexicon.sorts.nouns.get(short, ()))


def _of_shortening(lexicon: Lexicon, short: int, long: int, likeness: int) -> Signs:
    text, cased, spread = lexicon.graph.entities.text, lexicon.graph.cased, lexicon.spread
    kept = lexicon.cores[short].split()
    added = [word for word in lexicon.cores[long].split() if word not in kept] or kept
    common_noun = cased and text[short].islower()
    # Between two words, V and X are initials.
    numerals = [word for word in added if len(word) > 1 or word.isdigit() or likeness == Likeness.START]
    return Signs(
        common_noun=common_noun,
        described=cased and not common_noun and not (set(added) - JOINERS).isdisjoint(words_of(text[long])),
        numeral=any(map(is_numeral, numerals)),
        joiner=not JOINERS.isdisjoint(added),
        compound=_splits_a_word(kept, text[long]),
        second_name=" ".join(added) in lexicon.ids,
        kind_word=KINDS.issuperset(added),
        body_word=likeness == Likeness.START and BODIES.issuperset(added),
        stated=lexicon.sorts.nouns.get(short, set()).issuperset(added),
        usual_word=min(spread[word] for word in added) - 1,
        crowd=max(min(spread[word] for word in kept) - 2, 0),
        one_word=len(kept) == 1,
        more_words=len(added) - 1,
        plain_word=not cased and likeness == Likeness.SURNAME and _is_noun(lexicon, kept[0], long),
    )


def _is_noun(lexicon: Lexicon, word: str, long: int) -> bool:
    return is_ordinary(word) and not lexicon.sorts.person[long]


def _splits_a_word(kept: list[str], long: str) -> bool:
    if not any(mark in long for mark in "-–−/("):  # noqa: RUF001
        return False
    pieces = (set(core(piece).split()) for piece in long.replace("_", " ").split())
    return any(not piece.isdisjoint(kept) and not piece.issubset(kept) for piece in pieces)
