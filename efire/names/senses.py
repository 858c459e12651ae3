"""Forms of the same words that say different things: "found in" and "founded in", "is CEO of" and "was CEO of"."""

from collections import Counter, defaultdict
from typing import NamedTuple

from efire.names.dictionary import lemma
from efire.names.phrases import BE, HAVE, PREPOSITIONS, is_participle, phrase, plain_words

# Each is the past of one verb and the present of another.
_HOMOGRAPHS = frozenset(("found", "bore", "bound", "fell", "ground", "lay", "saw", "wound"))
Pair = tuple[int, int]


class Sense(NamedTuple):
    past: bool
    # "is" and "has" before a noun, or "active" and "passive" before a preposition. "sold to" may be either.
    voice: str
    homographs: frozenset[str]


def senses_of(names: list[str], known: list[bool], pairs: list[set[Pair]]) -> list[Sense]:
    """For the forms of one phrase, as far as they differ. `pairs` has each one's entities, in the active voice."""
    senses = list(map(_sense, names))
    voices = {sense.voice for sense in senses}
    if "active" not in voices:
        # Then "located in" is a participle, and has no tense.
        bare = "passive" in voices
        senses = [sense._replace(past=sense.past and bool(sense.voice or not bare)) for sense in senses]
    if not {"active", "passive"} <= voices:
        senses = [sense._replace(voice="is" * (sense.voice == "is")) for sense in senses]
    then = [place for place, sense in enumerate(senses) if sense.past]
    now = [place for place, name in enumerate(names) if _is_present(name)]
    words = phrase(names[0]).words
    linking = len(words) > 1 and words[-1] in PREPOSITIONS
    before, after = (set().union(*(pairs[place] for place in each)) for each in (then, now))
    # The constraints on a known relation are of the present: a past employer is no rival of today's.
    tensed = any(known[place] for place in now) or _differ(before, after, sides=(0, 1) if linking else (1,))
    lasting = linking or words == ("be",)
    return [
        sense._replace(past=sense.past and (tensed or (lasting and _is_office(name))))
        for name, sense in zip(names, senses, strict=True)
    ]


def _sense(name: str) -> Sense:
    words = plain_words(name)
    main = next((word for word in words if word not in BE | HAVE | {"a", "an", "the"}), "")
    copula = words[0] in BE and bool(main) and not main.endswith("ing")
    if phrase(name).inverse or words[-1] not in PREPOSITIONS:
        voice = "is" * (copula and not is_participle(main))
    elif is_participle(main):
        voice = "passive" * (not BE.isdisjoint(words))
    else:
        voice = "active" * (main.endswith(("s", "ing")) and lemma(main) != main)
    past = words[0] in ("was", "were", "had") or (words[0] == main and is_participle(main) and words[-1] != "by")
    return Sense(past, voice, _HOMOGRAPHS.intersection(words))


def _is_present(name: str) -> bool:
    word = plain_words(name)[0]
    return word in ("is", "are", "has") or (word.endswith("s") and word != "was" and lemma(word) != word)


def _is_office(name: str) -> bool:
    """As in "was the capital of", which says that it is so no more."""
    words = plain_words(name)
    return words[0] in BE and not any(is_participle(word) or word.endswith("ing") for word in words[1:])


def _differ(then: set[Pair], now: set[Pair], sides: tuple[int, ...]) -> bool:
    """Whether more things have one value now and another before, than have the same."""
    changed = 0
    for side in sides:
        values, earlier = Counter(pair[side] for pair in now), defaultdict(set)
        for pair in then:
            earlier[pair[side]].add(pair)
        changed += sum(values[pair[side]] == 1 and pair not in earlier.get(pair[side], {pair}) for pair in now)
    return changed > len(then & now)
