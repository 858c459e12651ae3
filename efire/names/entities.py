"""Decide which entities are one."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Self

import numpy as np

from efire.names.clusters import Clusters
from efire.names.context import Context
from efire.names.graph import Findings, Graph, Merge, Numbers
from efire.names.habits import Habits, borne_out, habits_of, kept_apart
from efire.names.kin import may_be_kin
from efire.names.likeness import PRIORS, Likeness, is_form, is_personal
from efire.names.odds import WEIGHTS, log_odds
from efire.names.pairs import Lexicon, Pairs, pairs_of_forms
from efire.names.roles import of_other_sorts
from efire.names.sorts import Sorts
from efire.names.topics import shared_topic
from efire.names.values import year_of
from efire.names.word_signs import word_signs
from efire.names.words import core, spelling

# The least confidence of a merge, and of a near miss.
THRESHOLDS = {"safe": 0.8, "eager": 0.5}
NEAR = 0.25
# The most that the log-odds of kin can be.
KIN = 0.5
# Merges give names new neighbours in common, so those that are left are weighed again.
ROUNDS = 3
DOUBTS = {
    "linked": "a fact links them",
    "conflict": "they have different values where there can be one",
    "other_type": "their types differ",
    "other_sort": "their relations are those of two sorts of thing",
}
# A cluster keeps the fuller name of these, unless that is far the rarer.
CUT_SHORT = (Likeness.ACCENTS, Likeness.ACCENTED_WORD, Likeness.ACRONYM, Likeness.INITIALS)
_STRAY = re.compile(r" ['’]s?$|[,;:]$")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True)
class Weighed:
    pairs: Pairs
    signs: dict[str, Numbers]
    odds: Numbers
    # The most that the odds can be.
    ceiling: Numbers

    @classmethod
    def of(cls, pairs: Pairs, signs: dict[str, Numbers], habits: Habits) -> Self:
        ceiling = np.where(may_be_kin(pairs, signs, habits), KIN, np.inf)
        return cls(pairs, signs, np.minimum(log_odds(pairs, signs, habits), ceiling), ceiling)


def merge_entities(graph: Graph, mode: str) -> Findings:
    merger = Merger(graph, THRESHOLDS[mode])
    forms = Pairs.of(pairs_of_forms(graph, merger.cores))
    merger.habits = Habits(graph.cased, kept_apart(graph, forms))
    weighed = merger.weigh(forms, {})
    forms_borne_out = (borne_out(weighed.signs).sum() + 5) / (len(weighed.pairs) + 10)
    merger.decide(weighed)

    weighed = merger.weigh(*_all_pairs(merger, forms, eager=mode == "eager"))
    merger.habits = habits_of(graph, weighed.pairs, weighed.signs, forms_borne_out)
    # Eagerness rests on neighbours in common, so it goes only as far as they are trusted.
    merger.threshold += (THRESHOLDS["safe"] - merger.threshold) * (1 - merger.habits.trust)
    weighed = Weighed.of(weighed.pairs, weighed.signs, merger.habits)
    for rounds_left in reversed(range(ROUNDS)):
        if not merger.decide(weighed) or not rounds_left:
            break
        weighed = merger.weigh(weighed.pairs, weighed.signs)
    return merger.findings()


def _all_pairs(merger: "Merger", forms: Pairs, eager: bool) -> tuple[Pairs, dict[str, Numbers]]:
    lexicon = Lexicon(merger.graph, merger.cores, merger.clusters.root, merger.sorts)
    pairs = Pairs.joined(forms, lexicon.pairs(merger.context.neighbours, merger.context.places, eager))
    signs = word_signs(pairs, lexicon, merger.context.neighbours)
    if eager:
        signs["topic"] = shared_topic(pairs, lexicon, merger.context.neighbours)
    return pairs, signs


class Merger:
    """A name stands for at most one other, so no cluster forms through a name that fits two things."""

    def __init__(self, graph: Graph, threshold: float) -> None:
        names = graph.entities
        self.graph, self.threshold, self.clusters = graph, threshold, Clusters(names)
        self.years = np.array([year_of(text) for text in names.text], int)
        # Dates and numbers are compared as values.
        wordless = (names.opaque | (self.years > 0)).tolist()
        self.cores = [
            "" if skip or not _LETTER.search(text) else core(text)
            for text, skip in zip(names.text, wordless, strict=True)
        ]
        self.lengths = np.array([text.count(" ") for text in self.cores], int)
        self.habits = Habits(graph.cased, np.zeros(len(Likeness)))
        # Whether a name has been taken for one with other words, and whether for another form of itself.
        self.spent = np.zeros((2, len(names)), bool)
        self.spent[:, [merge.name for merge in names.same]] = True
        self.spent[0, [merge.other for merge in names.same]] = True
        # The names that a cluster would rather not keep.
        self.spare: set[int] = set()
        self.local: list[Merge] = []
        self.near: list[Merge] = []
        self.sorts = Sorts(graph)
        self._read_context()

    def _read_context(self) -> None:
        self._context = Context(self.graph, self.clusters.root, self.years, self.sorts)
        self._steps = len(self.clusters.steps)

    @property
    def context(self) -> Context:
        if self._steps < len(self.clusters.steps):
            del self._context
            self._read_context()
        return self._context

    def weigh(self, pairs: Pairs, signs: dict[str, Numbers]) -> Weighed:
        root = self.clusters.root
        open_ = (root[pairs.name] != root[pairs.other]) & ~self.spent[is_form(pairs.likeness).astype(int), pairs.name]
        pairs = pairs[open_]
        signs = {sign: values[open_] for sign, values in signs.items()}
        signs |= self.context.signs(root[pairs.name], root[pairs.other])
        signs["single"] = (self.lengths[pairs.name] == 0).astype(float)
        signs["other_sort"] = self._other_sort(pairs)
        return Weighed.of(pairs, signs, self.habits)

    def _other_sort(self, pairs: Pairs) -> Numbers:
        """Of names that look like a person's. A club's may end in its town, and a firm may bear its founder's."""
        graph, root, sign = self.graph, self.clusters.root, np.zeros(len(pairs))
        asked = pairs.likeness == Likeness.SURNAME
        firms = np.flatnonzero((pairs.likeness == Likeness.LEGAL_FORM) & (self.lengths[pairs.name] > 0))
        asked[firms] = [is_personal(graph.entities.text[name], graph.cased, False) for name in pairs.name[firms]]
        sign[asked] = of_other_sorts(self.context.slots, root[pairs.name[asked]], root[pairs.other[asked]])
        return sign

    def decide(self, weighed: Weighed) -> bool:
        """Join each name to the best of those that it may stand for, the longest names first. Say whether any did."""
        before = len(self.clusters.steps)
        pairs, odds = weighed.pairs, weighed.odds
        self.near, self.local, self._roots = [], [], self.clusters.root.copy()
        hopeful = np.isin(pairs.name, pairs.name[odds > np.log(NEAR)])
        chosen = np.flatnonzero(hopeful & (odds > -6))
        chosen = chosen[
            np.lexsort((pairs.other[chosen], -odds[chosen], pairs.name[chosen], -self.lengths[pairs.name[chosen]]))
        ]
        cuts = np.flatnonzero(np.diff(pairs.name[chosen], prepend=-1, append=-1)).tolist()
        for start, stop in pairwise(cuts):
            self._choose(weighed, chosen[start:stop].tolist())
        return len(self.clusters.steps) > before

    def _choose(self, weighed: Weighed, places: list[int]) -> None:
        pairs, root = weighed.pairs, self.clusters.root
        name = int(pairs.name[places[0]])
        rivals: dict[int, int] = {}
        for place in places:
            if self.clusters.may_join(name, pairs.other[place]):
                rivals.setdefault(root[pairs.other[place]], place)
        if not rivals:
            return
        places = list(rivals.values())
        chances = _chances(weighed.odds[places])
        best, other = places[0], int(pairs.other[places[0]])
        likeness = Likeness(pairs.likeness[best])
        by_document = [] if is_form(likeness) else self._by_document(weighed, name, places)
        split = any(root[merge.other] != root[other] for merge in by_document)
        if self._is_clear(chances) and not split and not self._clash(name, other):
            self._join(Merge(name, other, chances[0], _reason(weighed, best)), likeness)
        elif by_document:
            self.local += by_document
        else:
            why_not = ", but it fits several names" * (_chances(weighed.odds[[best]])[0] >= self.threshold)
            if self.habits.kept_apart[likeness] > 0.2:
                why_not += ", but the KB keeps such names apart"
            self.near += [
                Merge(name, int(pairs.other[place]), chance, _reason(weighed, place) + why_not)
                for place, chance in zip(places, chances, strict=True)
                if chance >= NEAR
            ]

    def _is_clear(self, chances: list[float]) -> bool:
        """Whether the best is sure enough, and no toss-up with the rest."""
        return max(chances) >= max(self.threshold, 0.6 * sum(chances))

    def _join(self, merge: Merge, likeness: Likeness) -> None:
        names, members = self.graph.entities, self.clusters.members(merge.name)
        self.spent[int(is_form(likeness)), [merge.name] if is_form(likeness) else members] = True
        one_word = likeness in (Likeness.END, Likeness.START) and not self.lengths[merge.name]
        usual = names.mentions[merge.other] * 4 >= names.mentions[members].max()
        # Mexico is not to be spelt México for the sake of a few mentions.
        always = likeness == Likeness.SURNAME or (likeness == Likeness.ACCENTS and self.lengths[merge.name])
        if likeness == Likeness.TITLE:
            self.spare.update(self.clusters.members(merge.other))
        elif always or (usual and (one_word or likeness in CUT_SHORT)):
            self.spare.update(each for each in members if not spelling(names.text[each]).legal_form)
        self.clusters.join(merge)

    def _by_document(self, weighed: Weighed, name: int, places: list[int]) -> list[Merge]:
        """In each of its documents, a name is weighed against only those that are there too."""
        context, present = self._context, defaultdict(list)
        if not self.graph.documents or self.clusters.known[self.clusters.root[name]]:
            return []
        documents = np.array(
            [each for each in context.places.of(self._roots[name]) if each < self.graph.documents], int
        )
        for place in places:
            if weighed.signs["places"][place] and not _is_untidy(self.graph.entities.text[weighed.pairs.other[place]]):
                both = context.places.has(np.full(len(documents), self._roots[weighed.pairs.other[place]]), documents)
                for document in documents[both].tolist():
                    present[document].append(place)
        merges = []
        for document, there in present.items():
            # Its facts in other documents, and the other names that it fits, say nothing here.
            odds = weighed.odds[there] + WEIGHTS["places"] * (1 - weighed.signs["places"][there])
            odds -= WEIGHTS["crowd"] * weighed.signs["crowd"][there].clip(max=1)
            chances = _chances(np.minimum(odds, weighed.ceiling[there]))
            best = there[int(np.argmax(chances))]
            if self._is_clear(chances):
                other = int(weighed.pairs.other[best])
                merges.append(Merge(name, other, max(chances), _reason(weighed, best), document=document))
        return merges

    def _clash(self, name: int, other: int) -> bool:
        """Whether a name that has joined either since they were weighed is at odds with the other."""
        roots = self._roots
        ones, twos = ({roots[member] for member in self.clusters.members(each)[:20]} for each in (name, other))
        new = sorted(set(product(ones, twos)) - {(roots[name], roots[other])})
        return bool(new) and self._context.at_odds(*np.array(new).T)

    def findings(self) -> Findings:
        names = self.graph.entities

        def preference(name: int) -> tuple[float, ...]:
            text = names.text[name]
            return (
                _is_untidy(text),
                name in self.spare,
                -names.mentions[name] * _care(text),
                text.isupper() or text.islower(),
                spelling(text).article,
                name,
            )

        found = Findings(self.clusters.merges(preference))
        kept = found.renaming(len(names))
        in_documents = {
            (member, merge.document): merge._replace(name=member, other=int(kept[merge.other]))
            for merge in reversed(self.local)
            if self.clusters.may_join(merge.name, merge.other)
            for member in self.clusters.members(merge.name)
        }
        found.merges += in_documents.values()
        found.near_merges = [
            merge._replace(name=int(kept[merge.name]), other=int(kept[merge.other]))
            for merge in self.near
            if self.clusters.may_join(merge.name, merge.other)
        ]
        return found


def _care(text: str) -> float:
    """A sentence's "the" gets into a name by accident, and the stops of initials are dropped by accident."""
    return (0.25 if text.startswith("the ") else 1) * (2 if re.search(r"\b[^\W\d]\..", text) else 1)


def _is_untidy(text: str) -> bool:
    """Whether a bracket or a quote is left open, or a mark is stray, as when a model's answer was cut badly."""
    if _STRAY.search(text):
        return True
    return text.count("(") != text.count(")") or text.find(")") < text.find("(") or text.count('"') % 2 == 1


def _chances(odds: Numbers) -> list[float]:
    """The name stands for one of them, or for none."""
    weights = np.exp(odds.clip(max=30))
    return list((weights / (1 + weights.sum())).tolist())


def _reason(weighed: Weighed, place: int) -> str:
    signs = {sign: values[place] for sign, values in weighed.signs.items()}
    parts = [PRIORS[Likeness(weighed.pairs.likeness[place])][1]]
    if signs["alias"]:
        parts.append("a fact says that they are one")
    if signs["unique_value"]:
        parts.append("a value that only one thing can have")
    if signs.get("stated"):
        parts.append("a fact says what the longer name adds")
    if shared := int(signs["shared"]):
        parts.append(f"{shared} neighbour{'s' * (shared > 1)} in common")
    elif signs.get("topic", 0) > 0.1:
        parts.append("neighbours with words in common")
    if signs["places"]:
        parts.append("both in one text")
    doubts = [words for sign, words in DOUBTS.items() if signs[sign]]
    doubts += ["two things of one family can have such names"] * bool(weighed.odds[place] == weighed.ceiling[place])
    return "; ".join(parts) + (f", though {' and '.join(doubts)}" if doubts else "")
