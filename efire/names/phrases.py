"""The words of a relation's name, and what they say of its voice and its sense."""

import re
from functools import lru_cache
from typing import NamedTuple

from efire.names.dictionary import is_ordinary, lemma

_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\s_\-.,:;/()\"]+")
_NOT = re.compile(r"(?i)(?<=can)(?=not)|n['’]t\b")
BE = frozenset("be is are was were am been being".split())  # noqa: SIM905
HAVE = frozenset(("have", "has", "had", "having"))
PREPOSITIONS = frozenset("of in at on for to by with from as into within upon about through over 's".split())  # noqa: SIM905
# With one of these a relation says the contrary, or that it holds no longer, or not yet.
NEGATIONS = frozenset(
    """not no never non neither nor without against anti ex vice deputy former formerly previously
    fail refuse deny stop cease may might could would should will plan want
    try attempt allegedly almost nearly""".split()  # noqa: SIM905
)
# The dictionary has these as words of their own.
_PLAIN_PARTICIPLES = frozenset(("born", "found", "set", "put", "run", "cut", "read", "hit", "split", "spread"))
_CONTRARY_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "de", "non", "anti", "mis", "counter")
_DIRECTION = re.compile(r"^(up|down|over|under|hyper|hypo|pre|post|sub|super|in|out|ex)(?=...)")
# Relations that differ by one of these pairs often hold between the same things, and are opposites still.
_OPPOSITES = [
    [set(side.split()) for side in line.split("|")]
    for line in (
        "born bear birth birthplace | die death dead bury deathplace",
        "start begin open found establish first | end finish close dissolve last",
        "before precede predecessor previous | after follow succeed successor next",
        "from | to into",
        "buy acquire purchase import borrow | sell export lend",
        "win won beat defeat gain | lose",
        "increase raise rise rose up | decrease reduce lower fall down",
        "max maximum high highest largest more above | min minimum low lowest smallest less below",
        "join hire enter marry spouse | leave left fire quit exit divorce",
        "support like love praise ally friend | oppose hate criticize criticise enemy",
        "approve accept allow | reject forbid ban",
        "activate promote cause induce upregulate enable | inhibit prevent treat suppress downregulate block disable",
        "include | exclude",
        "send give teach | receive get learn study",
        "father son brother husband | mother daughter sister wife",
        "north east | south west",
    )
]


class Phrase(NamedTuple):
    """Two relations with the same `words` are one, the other way round if only one is `inverse`."""

    words: tuple[str, ...]
    inverse: bool

    @property
    def key(self) -> str:
        """The same for "place of birth" and "birthplace", and not for "re-sign" and "resign"."""
        words = self.words
        if [word for word in words if word in PREPOSITIONS] == ["of"] and "of" in words[1:-1]:
            words = words[words.index("of") + 1 :] + words[: words.index("of")]
        return "".join(word + " " * (word in ("re", "no", "not")) for word in words)

    @property
    def content(self) -> frozenset[str]:
        return frozenset(self.words) - PREPOSITIONS - BE - HAVE

    @property
    def unmodified(self) -> "Phrase":
        """Without its adverbs, and without what comes before a noun with "of" or "in"."""
        words = tuple(word for word in self.words if not _is_adverb(word))
        if len(words) > 2 and words[-1] in ("of", "in") and PREPOSITIONS.isdisjoint(words[:-1]):
            words = words[-2:]
        return self._replace(words=words) if Phrase(words, False).content else self


def plain_words(name: str) -> list[str]:
    if name.islower() and name.replace(" ", "").isalpha() and name.isascii() and "cannot" not in name:
        return name.split()
    return _WORD.findall(_NOT.sub(lambda found: " not" if found[0] else " ", _HUMPS.sub(" ", name)).casefold())


@lru_cache(100_000)
def phrase(name: str) -> Phrase:
    words = plain_words(name)
    words = (
        [word for word in words[:-1] if word not in ("a", "an", "the")] + words[-1:] if words[1:] != ["a"] else words
    )
    passive = False
    while len(words) > 1 and (words[0] in BE | HAVE or words[:2] in (["do", "not"], ["does", "not"], ["did", "not"])):
        if words[1] in PREPOSITIONS | {"a", "an"} and words[0] in HAVE:
            break
        passive |= words.pop(0) in BE
    lemmas = [lemma("a" if word == "an" else word) for word in words]
    if len(words) > 1 and words[-1] == "by" and (passive or is_participle(words[-2])):
        return Phrase(tuple(lemmas[:-1]), inverse=True)
    # "was defeated" is not "defeated", nor "was sold to" "sells to"; "was born in" is "born in".
    if passive and is_participle(words[-1]):
        lemmas.insert(0, "be")
    return Phrase(tuple(lemmas), inverse=False)


def _is_adverb(word: str) -> bool:
    return word in ("also", "now", "then") or (len(word) > 5 and word.endswith("ly") and is_ordinary(word[:-2]))


def is_participle(word: str) -> bool:
    return (
        word.endswith("ed") or word in _PLAIN_PARTICIPLES or (lemma(word) != word and not word.endswith(("s", "ing")))
    )


def _stem(word: str) -> str:
    return lemma(_DIRECTION.sub("", word))


def are_opposed(one: Phrase, two: Phrase) -> bool:
    ours, theirs = set(one.words) - set(two.words), set(two.words) - set(one.words)
    if not NEGATIONS.isdisjoint(ours | theirs):
        return True
    if any((ours & left and theirs & right) or (ours & right and theirs & left) for left, right in _OPPOSITES):
        return True
    if any(_stem(ours_word) == _stem(word) for ours_word in ours for word in theirs):
        return True
    return any(
        long.startswith(prefix) and long != prefix and lemma(long.removeprefix(prefix)) == short
        for shorts, longs in ((ours, theirs), (theirs, ours))
        for short in shorts
        for long in longs
        for prefix in _CONTRARY_PREFIXES
    )
