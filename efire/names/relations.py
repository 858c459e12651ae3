"""Decide which relations are one: by their words, and by the pairs of entities that they share."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from efire.names.clusters import Clusters
from efire.names.dictionary import is_word
from efire.names.graph import BELIEVED, Findings, Graph, Ids, Merge
from efire.names.pairs import one_edit_apart
from efire.names.phrases import Phrase, are_opposed, phrase, plain_words
from efire.names.senses import Sense, senses_of
from efire.names.sets import Sets

THRESHOLDS = {"safe": 0.8, "eager": 0.55}
NEAR = 0.45
# The confidence that a phrase is the same without its modifiers.
MODIFIED = 0.6
# A pair of entities, or an entity, that more relations than this have says little about any two of them.
FEW_RELATIONS = 12
TRIPLES_READ = 2000


def merge_relations(graph: Graph, entity: Ids, mode: str, least: float = NEAR) -> Findings:
    """`entity` says what each entity has become. `least` is the lowest confidence of a near miss."""
    names, clusters = graph.relations, Clusters(graph.relations)
    if (names.known | names.opaque).all():
        return Findings(clusters.merges(lambda name: name))
    merger = Merger(graph, entity, clusters, THRESHOLDS[mode], least)
    merger.join(merger.by_form())
    merger.join(merger.by_typo())
    merger.join(merger.by_pairs(), once=True)
    if least <= MODIFIED:
        merger.join(merger.by_main_words(), once=True)
    found = Findings(clusters.merges(merger.preference))
    kept = found.renaming(len(names))
    found.near_merges = [
        merge._replace(name=int(kept[merge.name]), other=int(kept[merge.other]), reversed=merger.turned(merge, kept))
        for merge in merger.near
        if clusters.may_join(merge.name, merge.other)
    ]
    return found


class Merger:
    def __init__(self, graph: Graph, entity: Ids, clusters: Clusters, threshold: float, least: float) -> None:
        self.names, self.clusters, self.threshold, self.least = graph.relations, clusters, threshold, least
        believed = graph.belief >= BELIEVED
        self.subject, self.object = entity[graph.subject[believed]], entity[graph.object[believed]]
        self.relation, self.entities = graph.relation[believed], len(entity)
        self.entity_text = graph.entities.text
        self.triples = Sets(self.relation, np.arange(len(self.relation)), len(self.names))
        self.phrases = {name: phrase(self.names.text[name]) for name in np.flatnonzero(~self.names.opaque).tolist()}
        self.phrases = {name: each for name, each in self.phrases.items() if each.words}
        # Whether each relation runs against its cluster's root.
        self.flipped = np.zeros(len(self.names), bool)
        for merge in clusters.merges(lambda name: name):
            self.flipped[merge.name] = merge.reversed
        self.near: list[Merge] = []

    def preference(self, name: int) -> tuple[int, ...]:
        """The active voice, then the commonest."""
        text, inverse = self.names.text[name], name in self.phrases and self.phrases[name].inverse
        return inverse, -self.names.mentions[name], text[:1].isupper(), "ing" in text, len(text), name

    def turned(self, merge: Merge, kept: Ids) -> bool:
        """Whether the names that are kept for the two sides of a merge run against each other."""
        return bool(
            merge.reversed
            ^ np.logical_xor.reduce(self.flipped[[merge.name, merge.other, *kept[[merge.name, merge.other]]]])
        )

    def join(self, proposals: Iterator[Merge], once: bool = False) -> None:
        """The surest first. Each name may stand for another only `once`, so that it cannot join two that differ."""
        clusters, spent = self.clusters, set()
        hopeful = (merge for merge in proposals if merge.confidence >= self.least)
        for merge in sorted(hopeful, key=lambda merge: (-merge.confidence, not self.names.known[merge.other], merge)):
            if not clusters.may_join(merge.name, merge.other) or self._opposed(merge):
                continue
            if merge.confidence < self.threshold or (once and merge.name in spent):
                self.near.append(merge)
                continue
            turn = merge.reversed ^ self.flipped[merge.name] ^ self.flipped[merge.other]
            self.flipped[min(clusters.members(merge.name), clusters.members(merge.other), key=len)] ^= turn
            clusters.join(merge)
            spent.add(merge.name)

    def _opposed(self, merge: Merge) -> bool:
        ones, twos = (
            {self.phrases[each] for each in self.clusters.members(name)[:30] if each in self.phrases}
            for name in (merge.name, merge.other)
        )
        return any(are_opposed(one, two) for one in ones for two in twos)

    def _pairs(self) -> Sets:
        """For each cluster, its pairs of entities. Those of cluster + len(names) are the same, reversed."""
        root, flipped = self.clusters.root[self.relation], self.flipped[self.relation]
        one, two = np.where(flipped, self.object, self.subject), np.where(flipped, self.subject, self.object)
        _, pair = np.unique(np.r_[one * self.entities + two, two * self.entities + one], return_inverse=True)
        return Sets(np.r_[root, root + len(self.names)], pair, 2 * len(self.names))

    def by_form(self) -> Iterator[Merge]:
        """Case styles, inflections and the passive."""
        groups = defaultdict(list)
        for name, each in self.phrases.items():
            groups[each.key].append(name)
        pairs, text = [], self.names.text
        senses: dict[int, Sense] = {}
        for group in groups.values():
            if len(group) > 1:
                group.sort(key=lambda name: (not self.names.known[name], self.preference(name)))
                senses |= dict(zip(group, self._senses(group), strict=True))
                for place, name in enumerate(group):
                    alike = [other for other in group[:place] if senses[other] == senses[name]]
                    pairs += [(name, other) for other in dict.fromkeys(group[: min(place, 8)] + alike[:1])]
        for (name, other), aligned, crossed in zip(pairs, *self._shared_entities(pairs), strict=True):
            turned = self.phrases[name].inverse != self.phrases[other].inverse
            borne_out, belied = (crossed, aligned) if turned else (aligned, crossed)
            if "".join(plain_words(text[name])) == "".join(plain_words(text[other])):
                yield Merge(name, other, 0.99, "the same words")
            elif belied > 2 * borne_out + 1:
                yield Merge(name, other, 0.5, "the same words, but used the other way round", not turned)
            elif senses[name][1:] != senses[other][1:]:
                yield Merge(name, other, 0.5, "the same words, perhaps in another sense", turned)
            elif senses[name].past != senses[other].past:
                sure = 0.5 if self.names.known[other] else 0.6
                yield Merge(name, other, sure, "the same words, of the past and of the present", turned)
            elif not turned:
                yield Merge(name, other, 0.95, "another form of the same words")
            else:
                passive, active = (name, other) if self.phrases[name].inverse else (other, name)
                # Alone, "award" may be a noun, and then is not "awarded by" turned round.
                bare = tuple(plain_words(text[active])) == self.phrases[active].words
                # A firm is "incorporated by" its founders and "incorporates" parts: one verb in two senses.
                sure = 0.9 if borne_out or not (bare or belied) else 0.6
                if self._has_no_agent(passive, active):
                    sure = 0.3
                yield Merge(name, other, sure, "the same verb, in the other voice", True)

    def _senses(self, group: list[int]) -> list[Sense]:
        ends = (self._ends(name)[:: -1 if self.phrases[name].inverse else 1] for name in group)
        pairs = [set(zip(*each, strict=True)) for each in ends]
        return senses_of([self.names.text[name] for name in group], self.names.known[group].tolist(), pairs)

    def _ends(self, name: int) -> list[list[int]]:
        """The subjects and the objects of some of a relation's triples."""
        triples = self.triples.of(name)[:TRIPLES_READ]
        return [self.subject[triples].tolist(), self.object[triples].tolist()]

    def _has_no_agent(self, passive: int, active: int) -> bool:
        """As in "increased by 5%" and "travelled by train": what follows is unlike all that do it."""
        subjects, objects, doers = (
            {_shape(self.entity_text[entity]) for entity in side}
            for side in self._ends(passive) + self._ends(active)[:1]
        )
        return objects.isdisjoint(doers) and ("number" in objects or not subjects.isdisjoint(doers))

    def _shared_entities(self, pairs: list[tuple[int, int]]) -> list[list[int]]:
        """How many entities each two relations have on the same side, and on opposite sides."""
        slots = Sets(
            np.r_[2 * self.relation, 2 * self.relation + 1], np.r_[self.subject, self.object], 2 * len(self.names)
        )
        one, two = 2 * np.array(pairs, int).reshape(-1, 2).T
        return [
            np.bincount(
                np.concatenate([slots.shared(one + side, two + (side ^ turn))[0] for side in (0, 1)]),
                minlength=len(one),
            ).tolist()
            for turn in (0, 1)
        ]

    def by_typo(self) -> Iterator[Merge]:
        """A word that is none, one letter from the word of another relation."""
        ids = {" ".join(plain_words(self.names.text[name])): name for name in self.phrases}
        for one, two in one_edit_apart(ids):
            for wrong, right in ((one, two), (two, one)):
                odd, usual = set(wrong.split()) - set(right.split()), set(right.split()) - set(wrong.split())
                word, meant = (odd.pop(), usual.pop()) if len(odd) == len(usual) == 1 else ("", "")
                if len(word) > 3 and word.isalpha() and not is_word(word) and is_word(meant) and word[0] == meant[0]:
                    yield Merge(ids[wrong], ids[right], 0.9, "the same but for a typo")

    def by_pairs(self) -> Iterator[Merge]:
        """Synonyms and inverses hold between the same entities. So do a relation and a wider one, but only one way."""
        pairs, size = self._pairs(), len(self.names)
        root, sizes = self.clusters.root[self.relation], pairs.sizes.tolist()
        variety = np.minimum(*(Sets(root, side, size).sizes for side in (self.subject, self.object)))
        for name, other, shared in zip(*(each.tolist() for each in pairs.fellows(FEW_RELATIONS)), strict=True):
            turned, other = divmod(other, size)
            if name >= other or name not in self.phrases or other not in self.phrases:
                continue
            (fewer, name), (more, other) = sorted(((sizes[name], name), (sizes[other], other)))
            likeness = _likeness(self.phrases[name], self.phrases[other])
            # "part" and "part of" are each other's inverse, if anything.
            ours, theirs = (self.phrases[each].words for each in (name, other))
            if not turned and ((*ours, "of") == theirs or (*theirs, "of") == ours):
                likeness = 0
            if likeness == 1:
                sure = shared / (shared + 0.4 + 0.1 * (fewer - shared))
            else:
                sure = (shared - 0.5) / (shared + 0.3 - 0.6 * likeness + 0.7 * (fewer - shared) + 0.3 * (more - fewer))
            if sure < self.least:
                continue
            # That one man wrote and directed ten films is one coincidence.
            if _may_contrast(self.phrases[name], self.phrases[other]) or (not likeness and variety[name] < 4):
                sure = min(sure, 0.7)
            reason = f"{shared} of their {more + fewer - shared} pairs of entities in common" + ", reversed" * turned
            yield Merge(
                name,
                other,
                sure,
                reason + "; words in common" * (likeness > 0),
                bool(turned ^ self.flipped[name] ^ self.flipped[other]),
            )

    def by_main_words(self) -> Iterator[Merge]:
        """A phrase and the same without its modifiers, such as "tributary of" and "longest tributary of"."""
        plain = {
            each: name
            for name, each in sorted(self.phrases.items(), key=lambda item: self.preference(item[0]), reverse=True)
        }
        for name, each in self.phrases.items():
            if (bare := each.unmodified) != each and (other := plain.get(bare)) is not None:
                yield Merge(name, other, MODIFIED, "the same but for a modifier")


def _may_contrast(one: Phrase, two: Phrase) -> bool:
    """Opposites hold between the same things too. Only English ones are known, and not "draft pick, draft round"."""
    siblings = one.content & two.content and len(one.content - two.content) == len(two.content - one.content) == 1
    return bool(siblings) or not all(map(is_word, set(one.words) ^ set(two.words)))


def _shape(name: str) -> str:
    return "number" if name.lstrip("$€£")[:1].isdigit() else "noun" if name.islower() else "name"


def _likeness(one: Phrase, two: Phrase) -> float:
    """1 if they differ only in small words, a half if one adds to the other, and otherwise 0."""
    if not one.content or not two.content:
        return 0
    return 1 if one.content == two.content else 0.5 if one.content < two.content or two.content < one.content else 0
