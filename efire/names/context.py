"""What the graph says for and against two entities being one."""

import re

import numpy as np

from efire.names.graph import BELIEVED, Flags, Graph, Ids, Numbers
from efire.names.sets import Sets
from efire.names.sorts import Sorts

# Relations that say that two names are one thing's. Whoever "renamed" a thing is not that thing.
NAMING = re.compile(
    r"known.?as|was.?renamed|renamed.?(to|as)|short.?for|same.?as|\balias|\baka\b|also.?called|stands.?for", re.I
)


class Context:
    """The neighbours, facts, slots, places and types of each cluster, by its root."""

    def __init__(self, graph: Graph, root: Ids, years: Ids, sorts: Sorts) -> None:
        """`years` has the year of each name that is a date, and 0 for others."""
        self.graph, size = graph, len(root)
        naming = np.array([bool(NAMING.search(text)) for text in graph.relations.text], bool)[graph.relation]
        owner, other = root[np.r_[graph.subject, graph.object]], root[np.r_[graph.object, graph.subject]]
        slot = np.r_[2 * graph.relation, 2 * graph.relation + 1]
        naming, believed = np.tile(naming, 2), np.tile(graph.belief >= BELIEVED, 2) & (owner != other)
        self.aliases = Sets(owner[naming & believed], other[naming & believed], size)
        # In a graph with one relation, a link says only that two names are related, as two of one thing are.
        self.link_weight = 0.25 if len(graph.relations) == 1 and len(graph.relation) > 30 else 1.0
        self.links = Sets(owner[~naming], other[~naming], size)
        owner, other, slot = owner[believed], other[believed], slot[believed]
        classing = np.tile(sorts.classing, 2)[believed]
        self.classes = Sets(owner[classing], other[classing], size)
        self.person, self.place, self.firm = (
            np.bincount(root, flags, size) > 0 for flags in (sorts.person, sorts.place, sorts.firm)
        )
        self.numeric = np.bincount(slot, sorts.number[other] - 0.5) > 0
        self.neighbours = Sets(owner, other, size)
        self.subjects = np.bincount(owner[slot % 2 == 0], minlength=size) > 0
        # Two dates in one year may be one date, spelt in two ways.
        value = np.where(years[other] > 0, size + years[other], other)
        width = int(value.max(initial=0)) + 1
        facts, fact = np.unique(slot * width + value, return_inverse=True)
        self.fact_slot, self.fact_is_date = facts // width, facts % width >= size
        self.classing_slots = np.unique(slot[classing])
        self.facts, self.slots = Sets(owner, fact, size), Sets(owner, slot, size)
        self.dated = Sets(owner[value >= size], slot[value >= size], size)
        self.places = Sets(root[graph.placed[0]], graph.placed[1], size)
        self.types = Sets(root[graph.typed[0]], graph.typed[1], size)
        self.declared = np.isin(np.arange(self.slots.width), graph.unique_slots)
        self.constrained = np.bincount(owner[self.declared[slot] | (value >= size)], minlength=size) > 0
        self.uniqueness = self._uniqueness()
        # Whether a slot's values are seldom shared, as an author's books are and a town's country is not.
        held = np.bincount(self.fact_slot, self.facts.holders[: len(facts)])
        self.private = np.bincount(self.fact_slot) >= 0.75 * (held - 1)

    def _uniqueness(self) -> Numbers:
        """From 0 to 1, how surely an entity has one value in each slot."""
        filled = Sets(self.facts.keys // self.facts.width, self.fact_slot[self.facts.keys % self.facts.width], 0)
        single = np.bincount(filled.keys % filled.width, filled.repeats == 1, self.slots.width)
        share = (single + 1) / (self.slots.holders + 2)
        return np.where(self.declared, 1, np.clip((share - 0.6) / 0.4, 0, 1))

    def at_odds(self, one: Ids, other: Ids) -> bool:
        """Whether any of these pairs of roots is linked, or has two values where there can be one."""
        if self.link_weight == 1 and self.links.has(one, other).any():
            return True
        return bool(
            (self.constrained[one] & self.constrained[other]).any() and self.signs(one, other)["conflict"].any()
        )

    def signs(self, one: Ids, other: Ids) -> dict[str, Numbers]:
        """A number for each pair of roots and each kind of evidence."""

        def total(pair: Ids, weights: Numbers | Flags | None = None) -> Numbers:
            return np.bincount(pair, weights, len(one)).astype(float)

        pair, neighbour = self.neighbours.shared(one, other)
        shared, neighbours = total(pair), total(pair, self.neighbours.rarity(neighbour))
        telling = total(pair, ~self.classes.has(one[pair], neighbour))
        linked = self.links.has(one, other)
        fewest = np.minimum(self.neighbours.sizes[one], self.neighbours.sizes[other])

        pair, fact = self.facts.shared(one, other)
        slot, rarity = self.fact_slot[fact], self.facts.rarity(fact)
        unique_values = total(pair, (slot % 2 == 0) & np.isin(slot + 1, self.graph.unique_slots))
        unique_slots, dates = (
            total(pair, (slot % 2 == 1) & self.declared[slot ^ 1]),
            total(pair, self.fact_is_date[fact]),
        )
        agreed = Sets(pair, slot, len(one))
        only_theirs = total(pair, (rarity == 1) & (slot % 2 == 0) & self.private[slot])
        facts, as_objects = total(pair, rarity * (slot % 2 == 0)), total(pair, rarity * (slot % 2))

        pair, slot = self.slots.shared(one, other)
        differ = ~agreed.has(pair, slot)
        slots = total(pair, differ * (1 - self.uniqueness[slot]) * (self.slots.holders[slot] > 3)) / np.maximum(
            np.minimum(self.slots.sizes[one], self.slots.sizes[other]), 1
        )
        dated = self.dated.has(one[pair], slot) & self.dated.has(other[pair], slot) & (slot % 2 == 0)
        hard = differ & (self.declared[slot] | (dated & (self.uniqueness[slot] > 0)))
        rivals = differ * self.uniqueness[slot] * (slot % 2 == 0)

        places = total(self.places.shared(one, other)[0])
        placed = (self.places.sizes[one] > 0) & (self.places.sizes[other] > 0)
        typed = (self.types.sizes[one] > 0) & (self.types.sizes[other] > 0)
        subjects = self.subjects[one].astype(int) + self.subjects[other]
        return {
            "facts": np.log1p(facts),
            "only_theirs": only_theirs,
            "unique_value": np.minimum(unique_values, 1),
            "slot_values": np.log1p(as_objects),
            "neighbours": np.log1p(neighbours),
            "share": shared / (fewest + 1),
            # Two values of one slot may be rivals, as Canada and Air Canada are for someone's employer.
            # Two values of one subject say no more.
            "one_slot": ((shared == 1) & ((as_objects > 0) | (subjects == 0)) & (facts == 0)).astype(float),
            "slots": slots,
            "subjects": (subjects == 2).astype(float),
            "alias": self.aliases.has(one, other).astype(float),
            "linked": linked * self.link_weight,
            "rivals": np.log1p(total(pair, rivals)),
            # How many slots with one value they differ in, and how many neighbours they share that are no mere class.
            "contested": total(pair, (rivals > 0) & ~np.isin(slot, self.classing_slots)),
            "telling": telling,
            "other_number": total(pair, (rivals > 0.75) & self.numeric[slot]),
            "unique_slot": unique_slots,
            "same_date": dates,
            "person": self.person[one].astype(float),
            "one_person": (self.person[one] != self.person[other]).astype(float),
            "place": (self.place[one] | (self.place[other] & ~self.person[other])).astype(float),
            "firm": (self.firm[one] & ~self.firm[other]).astype(float),
            "conflict": np.minimum(total(pair, hard), 2),
            "places": places / np.maximum(self.places.sizes[one], 1),
            "elsewhere": (placed & (places == 0)).astype(float),
            "other_type": (typed & (total(self.types.shared(one, other)[0]) == 0)).astype(float),
            "shared": shared,
            "most": np.maximum(self.neighbours.sizes[one], self.neighbours.sizes[other]).astype(float),
            "fewest": fewest.astype(float),
        }
