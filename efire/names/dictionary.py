"""What an English dictionary says of a word in lower case. It knows many given names and places too."""

from functools import lru_cache

# The dictionary has these in lower case too.
GIVEN_NAMES = frozenset(
    """amber angela anna bill billy bob bobby brian carl christian chuck dean dick don ed frank grace guy hank henry
    holly jack jay jenny jimmy jordan josh ken lance lee lisa marc maria mark martin mason matt max mike nick pat
    patricia penny ralph randy ray rick rob rod roger rose ross ruth sally sam sandy sean steven sue ted terry tommy
    tony troy victor victoria wade walter warren will willie""".split()  # noqa: SIM905
)


@lru_cache(100_000)
def is_word(word: str) -> bool:
    from simplemma import is_known

    return bool(word) and is_known(word, lang="en")


@lru_cache(100_000)
def _entry(word: str) -> str:
    from simplemma import lemmatize

    return lemmatize(word, lang="en") if word else word


def is_ordinary(word: str) -> bool:
    """Whether it is a word that has no capital."""
    return is_word(word) and _entry(word).islower()


def lemma(word: str) -> str:
    """Only inflections go: "better" is not "good", nor "found", as in "founded", "find"."""
    return word if word == "found" or word.endswith(("er", "est")) else _entry(word).casefold()
