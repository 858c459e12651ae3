"""Find the pairs of names that are worth weighing, without comparing all pairs."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations
from typing import Self

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, Hamming

from efire.names.dictionary import is_word
from efire.names.graph import Flags, Graph, Ids
from efire.names.likeness import (
    JOINERS,
    TITLES,
    Likeness,
    acronyms,
    are_similar,
    head_length,
    is_doubling,
    is_formula,
    is_personal,
    likeness_of_forms,
    likeness_of_words,
)
from efire.names.sets import Sets
from efire.names.sorts import Sorts
from efire.names.words import accents_differ, singular, spelling, words_of

# A name is compared with this many other forms of itself, and this many names beside it in the alphabet.
FORMS_COMPARED, WINDOW = 6, 3
# A neighbour or a word of more names than this does not make them a pair.
FEW_HOLDERS = 8
LONGEST_NAME, CROWD = 12, 200
BATCH = 250_000


@dataclass(frozen=True)
class Pairs:
    """`name` may stand for `other`, which is the fuller or the commoner."""

    name: Ids
    other: Ids
    likeness: Ids

    @classmethod
    def of(cls, found: Iterator[tuple[int, int, int]]) -> Self:
        flat = array("q")
        for each in found:
            flat.extend(each)
        return cls(*np.frombuffer(flat, np.int64).reshape(-1, 3).T)

    @classmethod
    def joined(cls, one: "Pairs", two: "Pairs") -> Self:
        return cls(np.r_[one.name, two.name], np.r_[one.other, two.other], np.r_[one.likeness, two.likeness])

    def __getitem__(self, chosen: Flags | Ids | slice) -> "Pairs":
        return Pairs(self.name[chosen], self.other[chosen], self.likeness[chosen])

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        return zip(self.name.tolist(), self.other.tolist(), self.likeness.tolist(), strict=True)

    def __len__(self) -> int:
        return len(self.name)


def pairs_of_forms(graph: Graph, cores: list[str]) -> Iterator[tuple[int, int, int]]:
    """Names with the same letters. The plainer stands for the more exact, so it cannot join two that differ."""
    names = graph.entities
    first: dict[str, int] = {}
    groups: dict[int, list[int]] = {}
    for name, text in enumerate(cores):
        if text and (head := first.setdefault(singular(text).replace(" ", ""), name)) != name:
            groups.setdefault(head, [head]).append(name)

    def exactness(name: int) -> tuple[bool, bool, bool, int, int]:
        spelt = spelling(names.text[name])
        return not spelt.legal_form, "".join(spelt.words).isascii(), not names.known[name], -names.mentions[name], name

    for group in groups.values():
        group.sort(key=exactness)
        for place, name in enumerate(group):
            for other in group[: min(place, FORMS_COMPARED)]:
                if (likeness := likeness_of_forms(names.text[name], names.text[other], graph.cased)) is not None:
                    yield name, other, likeness


class Lexicon:
    """The names that differ by more than their form, one of each."""

    def __init__(self, graph: Graph, cores: list[str], root: Ids, sorts: Sorts) -> None:
        self.graph, self.cores, self.root, self.sorts = graph, cores, root, sorts
        self.ids: dict[str, int] = {}
        self.names = []
        for name in np.argsort(-graph.entities.mentions, kind="stable").tolist():
            if cores[name]:
                first = self.ids.setdefault(cores[name], name)
                if first == name or root[first] != root[name]:
                    self.names.append(name)
        # How many names have each word.
        self.spread = Counter(" ".join(self.ids).split())

    def pairs(self, neighbours: Sets, places: Sets, eager: bool) -> Pairs:
        """Each pair of clusters once."""
        pairs = Pairs.joined(Pairs.of(self._shortenings()), Pairs.of(self._lookalikes(neighbours)))
        if eager:
            pairs = Pairs.joined(pairs, Pairs.of(self._similar(neighbours)))
        # A name that is part of hundreds can stand only for one that it has something in common with.
        hopeful = np.bincount(pairs.name)[pairs.name] <= CROWD
        for sets in (neighbours, places):
            hopeful[sets.shared(self.root[pairs.name], self.root[pairs.other])[0]] = True
        pairs, text = pairs[hopeful], self.graph.entities.text
        pairs = pairs[np.array([not accents_differ(text[name], text[other]) for name, other, _ in pairs], bool)]
        one, two = self.root[pairs.name], self.root[pairs.other]
        _, first = np.unique(np.minimum(one, two) * len(self.root) + np.maximum(one, two), return_index=True)
        return pairs[first[one[first] != two[first]]]

    def _shortenings(self) -> Iterator[tuple[int, int, int]]:
        """Look up each name's shorter forms, so that a word which half the names have costs no more than another."""
        text, find = self.graph.entities.text, self.ids.get
        spelt_out = self._acronyms()
        ends = {letters[0] + letters[-1] for letters in spelt_out}
        for long in self.names:
            words = self.cores[long].split()
            if not 1 < len(words) <= LONGEST_NAME:
                continue
            head = head_length(text[long]) if "(" in text[long] or "," in text[long] else 0
            if 0 < head < len(words):
                gloss = singular("".join(words[head:])) in acronyms(words[:head])
                # New York, New York is not New York.
                if words[:head] != words[-head:] and (short := find(" ".join(words[:head]))) is not None:
                    yield short, long, Likeness.GLOSS if gloss else Likeness.QUALIFIER
                if gloss and (short := find(" ".join(words[head:]))) is not None:
                    yield short, long, Likeness.GLOSS
                if (short := find(" ".join(words[head:] + words[:head]))) is not None:
                    yield long, short, Likeness.ORDER
                words = words[:head]
            for kept, likeness in _choices(len(words)):
                if (short := find(" ".join([words[place] for place in kept]))) is not None:
                    yield (
                        short,
                        long,
                        self._of_ending(short, long, words[: -len(kept)]) if likeness == Likeness.END else likeness,
                    )
            if len(words) > 1 and words[0][0] + words[-1][0] in ends:
                for letters in sorted(acronyms(words)):
                    for short in spelt_out.get(letters, ()):
                        yield short, long, Likeness.ACRONYM

    def _of_ending(self, short: int, long: int, added: list[str]) -> Likeness:
        text = self.graph.entities.text

        def is_person(name: int) -> bool:
            return is_personal(text[name], self.graph.cased, self.sorts.person[name])

        if " " not in self.cores[short]:
            return Likeness.SURNAME if is_person(long) and not spelling(text[short]).legal_form else Likeness.END
        return Likeness.TITLE if TITLES.issuperset(added) and is_person(short) else Likeness.END

    def _acronyms(self) -> dict[str, list[int]]:
        """The names that could be acronyms, by their letters."""
        found, text = defaultdict(list), self.graph.entities.text
        for words, name in self.ids.items():
            if " " in words and (words[1] != " " or len(words) != 2 * words.count(" ") + 1):
                continue
            capitals = not self.graph.cased or sum(map(str.isupper, text[name])) > 1
            if 1 < len(letters := words.replace(" ", "")) <= LONGEST_NAME and capitals and words not in JOINERS:
                found[letters].append(name)
        return found

    def _lookalikes(self, neighbours: Sets) -> Iterator[tuple[int, int, int]]:
        cores, text = self.cores, self.graph.entities.text
        typos = ((self.ids[one], self.ids[two]) for one, two in one_edit_apart(self.ids))
        for one, two in chain(typos, self._fellows(neighbours, 55), self._fellows(self._rare_words(), 85)):
            if (
                cores[one] == cores[two]
                or (likeness := likeness_of_words(cores[one].split(), cores[two].split())) is None
            ):
                continue
            if likeness == Likeness.PART and (head_length(text[one]) or head_length(text[two])):
                continue
            if likeness not in (Likeness.PART, Likeness.ORDER) and (is_formula(text[one]) or is_formula(text[two])):
                continue
            if likeness == Likeness.TYPO and text[one].islower() != text[two].islower():
                continue
            shorter = likeness in (Likeness.PART, Likeness.INITIALS)
            name, other = sorted((one, two), key=self._length if shorter else self._standing)
            if likeness == Likeness.TYPO and not self._is_accident(name, other):
                likeness = Likeness.LETTER
            yield name, other, likeness

    def _similar(self, neighbours: Sets) -> Iterator[tuple[int, int, int]]:
        text = self.graph.entities.text
        for one, two in self._fellows(neighbours, 70):
            if are_similar(self.cores[one], self.cores[two]) and not is_formula(text[one] + " " + text[two]):
                name, other = sorted((one, two), key=self._standing)
                yield name, other, Likeness.SIMILAR

    def _is_accident(self, name: int, other: int) -> bool:
        """A misspelling is the rarer, or the one that is no word. In a code such as VEGFA, each letter counts."""
        names = self.graph.entities
        ours, theirs = (set(words_of(names.text[each])) for each in (name, other))
        if self.graph.cased and any(word.isupper() for word in ours ^ theirs):
            return False
        # So does one that takes the place of another in a term: chloride, chlorite.
        if Hamming.distance(self.cores[name], self.cores[other]) == 1 and not all(map(str.istitle, ours ^ theirs)):
            return False
        return bool(
            names.known[other]
            or names.mentions[other] >= 2 * names.mentions[name]
            or is_doubling(self.cores[name], self.cores[other])
            or any(is_word(word.lower()) for word in ours ^ theirs)
        )

    def _length(self, name: int) -> int:
        return len(self.cores[name])

    def _standing(self, name: int) -> tuple[bool, int, int]:
        return self.graph.entities.known[name], self.graph.entities.mentions[name], -name

    def _rare_words(self) -> Sets:
        """For each name of several words, those that few others have."""
        rare = {word: place for place, word in enumerate(w for w, n in self.spread.items() if 1 < n <= FEW_HOLDERS)}
        held = [
            (name, rare[word])
            for name in self.names
            if " " in self.cores[name]
            for word in self.cores[name].split()
            if word in rare
        ]
        names, words = np.array(held, int).reshape(-1, 2).T
        return Sets(names, words, len(self.cores))

    def _fellows(self, sets: Sets, least: int) -> Iterator[tuple[int, int]]:
        """Names that have something rare in common, and at `least` so many of 100 letters, or an initial and most."""
        ones, twos, _ = sets.fellows(FEW_HOLDERS)
        cores = np.array(self.cores, object)
        initials = cores.astype("U1")
        for start in range(0, len(ones), BATCH):
            one, two = ones[start : start + BATCH], twos[start : start + BATCH]
            alike = process.cpdist(cores[one], cores[two], scorer=fuzz.token_sort_ratio, score_cutoff=55)
            chosen = (initials[one] != "") & ((alike >= least) | ((alike > 0) & (initials[one] == initials[two])))
            yield from zip(one[chosen].tolist(), two[chosen].tolist(), strict=True)


@cache
def _choices(length: int) -> list[tuple[tuple[int, ...], Likeness]]:
    """Which words of a name a shorter one may keep."""
    every = range(length)
    found = {tuple(every[:size]): Likeness.START for size in range(1, length)}
    found |= {tuple(every[size:]): Likeness.END for size in range(1, length)}
    inner = (
        [kept for size in range(1, length) for kept in combinations(every, size)] if length <= 4 else [(0, length - 1)]
    )
    for kept in inner:
        found.setdefault(kept, Likeness.ENDS if (kept[0], kept[-1]) == (0, length - 1) else Likeness.PART)
    return list(found.items())


def one_edit_apart(texts: Collection[str]) -> Iterator[tuple[str, str]]:
    """A typo leaves the start or the end as it was, so the two lie close in the alphabet, forwards or backwards."""
    for way in (1, -1):
        ordered = sorted(text[::way] for text in texts)
        for gap in range(1, min(WINDOW + 1, len(ordered))):
            edits = process.cpdist(ordered[:-gap], ordered[gap:], scorer=OSA.distance, score_cutoff=1)
            for place in np.flatnonzero(edits <= 1).tolist():
                yield ordered[place][::way], ordered[place + gap][::way]
