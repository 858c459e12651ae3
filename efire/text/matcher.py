"""Find known entities in text, however many there are, in one pass (Aho and Corasick)."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

import ahocorasick

from efire.text.corpus import Argument, tokenize

QUALIFIER = re.compile(r"(?<=\S)[ _]\([^()]*\)$")

# An entity, a name that it goes by and its type. A name with no entity is a new one, unless another already has it.
Named = tuple[str | None, str, str | None]


class Matcher:
    """Names match whole words, whatever their spacing, underscores and case. The leftmost, longest one wins."""

    def __init__(self, names: Iterable[Named]) -> None:
        full: dict[str, dict[str, bool]] = defaultdict(dict)
        short: dict[str, dict[str, bool]] = defaultdict(dict)
        further: dict[str, dict[str, bool]] = {}
        types = {}
        for entity, name, entity_type in names:
            key, capitalised = _name_key(name), name != name.lower()
            if not any(map(str.isalnum, name)):
                continue
            if entity is None:
                further.setdefault(key, {name: capitalised})
            else:
                full[key][entity] = full[key].get(entity, True) and capitalised
                if qualifier := QUALIFIER.search(name):
                    short[_name_key(name[: qualifier.start()])][entity] = capitalised
            if entity_type:
                types[key] = entity_type

        self.ambiguous: list[str] = []
        self.types: dict[str, str] = {}
        self.automaton = ahocorasick.Automaton()
        for key, owners in (further | short | full).items():
            if len(owners) > 1:
                self.ambiguous.append(key.strip())
                continue
            entity, capitalised = owners.popitem()
            self.automaton.add_word(key, (key.count(" ") - 1, entity, capitalised))
            if key in types:
                self.types[entity] = types[key]
        self.automaton.make_automaton()

    def find(self, text: str) -> list[Argument]:
        """The entities, spanning characters."""
        tokens, starts, ends = tokenize(text)
        key = _key(tokens)
        spaces = list(accumulate(len(word) + 1 for word in key.split()))
        cased = not text.islower()
        matches = []
        for space, (length, entity, capitalised) in self.automaton.iter(key) if len(self.automaton) else ():
            last = bisect_left(spaces, space)
            start, end = starts[last + 1 - length], ends[last]
            if not (capitalised and cased and text[start:end].islower()):  # Turkey is no turkey.
                matches.append(Argument(entity, start, end, self.types.get(entity)))
        found: list[Argument] = []
        for match in sorted(matches, key=lambda match: (match.start, -match.end)):
            if not found or match.start >= found[-1].end:
                found.append(match)
        return found

    def link(self, name: str) -> str:
        """The entity of this name, or the name itself if it is new."""
        return str(self.automaton.get(_name_key(name), (0, name))[1])


def _name_key(name: str) -> str:
    return _key(tokenize(name.replace("_", " "))[0])


def _key(tokens: list[str]) -> str:
    return unicodedata.normalize("NFC", f" {' '.join(tokens)} ")
