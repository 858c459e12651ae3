"""Find known entities in text, however many there are, in one pass (Aho and Corasick)."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

import ahocorasick

from efire.text.corpus import Argument, tokenize

QUALIFIER = re.compile(r"[ _]\([^()]*\)$")


class Matcher:
    """Names match whole words, whatever their spacing, underscores and case. The leftmost, longest one wins."""

    def __init__(self, names: Iterable[tuple[str, str, str | None]]) -> None:
        """Each entity, with one name that it goes by and its type."""
        full: dict[str, dict[str, bool]] = defaultdict(dict)
        short: dict[str, dict[str, bool]] = defaultdict(dict)
        self.types: dict[str, str] = {}
        for entity, name, entity_type in names:
            for table, spelling in ((full, name), (short, QUALIFIER.sub("", name))):
                if any(map(str.isalnum, spelling)):
                    owners = table[_key(tokenize(spelling.replace("_", " "))[0])]
                    owners[entity] = owners.get(entity, True) and spelling != spelling.lower()
            if entity_type:
                self.types[entity] = entity_type
        self.ambiguous: list[str] = []
        self.automaton = ahocorasick.Automaton()
        for key, owners in (short | full).items():
            if len(owners) > 1:
                self.ambiguous.append(key.strip())
            else:
                self.automaton.add_word(key, (key.count(" ") - 1, *owners.popitem()))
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
        return str(self.automaton.get(_key(tokenize(name)[0]), (0, name))[1])


def _key(tokens: list[str]) -> str:
    return unicodedata.normalize("NFC", f" {' '.join(tokens)} ").replace("’", "'")
