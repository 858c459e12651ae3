"""What a YAML schema, an ontology or shapes say about types and relations, and the constraints that follow."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from efire.engine.database import Database, literal
from efire.names.matching import respell

# A slot is a relation and "S" or "O".
Slot = tuple[str, str]
Axiom = Literal[
    "relation", "S", "O", "unique", "type", "exclusive", "subtype", "disjoint", "label", "phrase",
    "under", "demand", "own demand", "functional", "family", "shape", "usual S", "usual O",
]  # fmt: skip
MAX_CLASHES = 10_000_000
# Joins the names of the types that an entity must have all at once.
AND = " & "


@dataclass
class Schema:
    """A set of (axiom, name, value), so that the schemas of several files merge by union.

    `S` and `O` name a type that the relation's subject or object may have, and `unique` has the side as its value.
    Two `exclusive` types are disjoint unless one type is a subtype of both.

    An ontology speaks of slots, such as Sborn. One lies `under` another, whose `demand`s for classes it shares,
    and is of its `family` if that is `functional`. What follows from them is added once all the files are merged.
    """

    axioms: set[tuple[Axiom, str, str]] = field(default_factory=set)

    def add(self, axiom: Axiom, name: str, value: str = "") -> None:
        self.axioms.add((axiom, name, value))

    def of(self, axiom: Axiom) -> dict[str, list[str]]:
        """The values of each name, both in order."""
        values = defaultdict(list)
        for _, name, value in sorted(each for each in self.axioms if each[0] == axiom):
            values[name].append(value)
        return values

    def save(self, folder: Path) -> None:
        (folder / "schema.json").write_text(json.dumps(sorted(self.axioms)), "utf-8")

    @classmethod
    def load(cls, paths: Iterable[Path], more: Iterable[tuple[Axiom, str, str]] = ()) -> Self:
        schema = cls({*more, *(tuple(axiom) for path in paths for axiom in json.loads(path.read_text("utf-8")))})
        demands, own, functional = schema.of("demand"), schema.of("own demand"), schema.of("functional")
        lineages = reachable({slot: [] for slot in (*demands, *own, *functional)} | schema.of("under"))
        for slot, lineage in lineages.items():
            side: Axiom = "S" if slot[0] == "S" else "O"
            if slot.startswith("_:", 1):
                continue
            for head in lineage & functional.keys():
                schema.add("unique", slot[1:], side)
                schema.add("family", head, slot)
            listed = [*own.get(slot, ()), *(demand for each in lineage for demand in demands.get(each, ()))]
            schema._admit(side, slot[1:], list(map(json.loads, listed)))
        return schema

    def _admit(self, side: Axiom, relation: str, demands: list[list[str]]) -> None:
        """The slot's entity must have one class of each demand. Several at once make a subclass of them all."""
        named = sorted({demand[0] for demand in demands if len(demand) == 1})
        # Leaving out all unions but one admits more, never less, and keeps the choices from multiplying.
        union = min((demand for demand in demands if len(demand) > 1), default=None)
        for classes in [sorted({*named, each}) for each in union] if union else [named] if named else []:
            self.add(side, relation, both := AND.join(classes))
            for each in set(classes) - {both}:
                self.add("subtype", both, each)

    def slots(self, keys: Mapping[str, str]) -> dict[Slot, frozenset[str]]:
        """The types that each slot admits, for the relations in `keys`. One that admits anything is left out."""
        admitted: dict[Slot, set[str]] = defaultdict(set)
        for side in ("S", "O"):
            types = self.of(side)
            for name, key in keys.items():
                admitted[key, side].update(types.get(name, [""]))
        # A type that nothing can have is the schema's mistake, and must not bar every fact.
        return {
            slot: frozenset(types)
            for slot, types in admitted.items()
            if "" not in types and not any(self.exclude([each], [each]) for each in types)
        }

    def exclude(self, some: Iterable[str], others: Iterable[str]) -> bool:
        """Whether no entity can have both one of `some` types and one of the `others`."""
        return all(not self._barred[one].isdisjoint(self._lineage[other]) for one, other in product(some, others))

    def impossible(self, keys: Mapping[str, str]) -> list[str]:
        """The relations in `keys` with a slot that nothing can fill."""
        types = [
            (name, each) for given in (self.of("S"), self.of("O")) for name, listed in given.items() for each in listed
        ]
        return sorted({keys[name] for name, each in types if name in keys and each and self.exclude([each], [each])})

    def is_a(self, kind: str, classes: Iterable[str]) -> bool:
        return not self._lineage.get(kind, {kind}).isdisjoint(classes)

    def excludes_any(self, types: Iterable[str]) -> bool:
        return all(self._barred[each] for each in types)

    @cached_property
    def _lineage(self) -> dict[str, set[str]]:
        return reachable({name: [] for name in self.of("type")} | self.of("subtype"))

    @cached_property
    def _barred(self) -> dict[str, set[str]]:
        disjoint, exclusive = self.of("disjoint"), set(self.of("exclusive"))
        related: dict[str, set[str]] = defaultdict(set)
        for name in exclusive:
            for ancestor in self._lineage[name]:
                related[ancestor] |= self._lineage[name]
        return {
            name: {other for ancestor in lineage for other in disjoint.get(ancestor, ())}
            | (exclusive - related[name] if name in exclusive else set())
            for name, lineage in self._lineage.items()
        }


def reachable(parents: Mapping[str, Iterable[str]]) -> dict[str, set[str]]:
    """Each name with all its ancestors. Names in a cycle are synonyms."""
    found: dict[str, set[str]] = {}
    for name in {*parents, *(parent for each in parents.values() for parent in each)}:
        found[name], frontier = set(), {name}
        while frontier:
            found[name] |= frontier
            frontier = {parent for each in frontier for parent in parents.get(each, ())} - found[name]
    return found


def derive_rules(db: Database, schema: Schema, keys: Mapping[str, str], types: Mapping[str, str]) -> list[str]:
    """Make the view `derived`: the constraints on the relations in `keys` and on the `types`. Return notes."""
    slots = {slot: admitted for slot, admitted in schema.slots(keys).items() if schema.excludes_any(admitted)}
    kinds = list(dict.fromkeys(slots.values()))
    numbers = {each: number for number, each in enumerate(kinds)}
    kind = np.array([numbers[each] for each in slots.values()], np.int32)
    clash = np.array([schema.exclude(*pair) for pair in product(kinds, kinds)], bool).reshape(len(kinds), len(kinds))
    notes = []
    if (count := _pairs(clash, kind)) > MAX_CLASHES:
        clash[:] = False
        notes.append(
            f"The schema's types imply {count:,} clashes, more than {MAX_CLASHES:,}, so only its uniqueness is used. "
            "Keep to the relations in use: give it to a run, or give `efire learn` the --mentions."
        )
    one, other = (np.array(each, np.int32) for each in np.nonzero(clash))
    db.load("clashing_kinds", one=one, other=other)
    listed = [(*slot, int(number)) for slot, number in zip(slots, kind, strict=True)]
    unique = sorted(
        {(keys[name], side) for name, sides in schema.of("unique").items() if name in keys for side in sides}
    )
    namesakes = defaultdict(list)
    for each, name in types.items():
        namesakes[name].append(each)
    barred = [
        (numbers[each], name) for each, name in product(kinds, namesakes) if schema.exclude(namesakes[name], each)
    ]
    families = [
        {(slot[0], keys[slot[1:]]) for slot in slots if slot[1:] in keys} for slots in schema.of("family").values()
    ]
    # Subject slots come first.
    ordered = [sorted(family, key=lambda slot: (slot[0] == "O", slot[1])) for family in families]
    agreeing = {(f"{a[0]}={b[0]}", a[1], b[1]) for family in ordered for a, b in combinations(family, 2)}
    if impossible := schema.impossible(keys):
        notes.append(
            f"Nothing can have all the types that the schema demands in {', '.join(impossible):.200}: "
            "those are not enforced."
        )
    db.run(
        "constraints/derived_rules",
        agreeing=json.dumps(sorted(agreeing)),
        slots=json.dumps(listed),
        unique_slots=json.dumps(unique),
        barred=json.dumps(barred),
    )
    return notes


def _pairs(clash: NDArray[np.bool_], kind: NDArray[np.int32]) -> int:
    sizes = np.bincount(kind, minlength=len(clash))
    return int(sizes @ clash @ sizes) // 2


def spell_schema(
    db: Database, schema: Schema, others: str, also: Collection[str] = ()
) -> tuple[dict[str, str], dict[str, str]]:
    """The key of each relation in use or among `also`, and the name of each type.

    The query `others` has more relations to respell.
    """
    labels = schema.of("label")
    relations, types = ([[name, *labels.get(name, [])] for name in schema.of(axiom)] for axiom in ("relation", "type"))
    db.run("names/name_macros")
    db.execute(f"CREATE TABLE named_relations AS FROM json_rows({literal(json.dumps(relations))})")
    theirs = f"SELECT cells[1], cells[2] FROM named_relations UNION ALL SELECT *, NULL FROM ({others})"
    respell(db, "relations", theirs)
    if not schema.axioms:
        return {}, {}
    db.run("constraints/schema_names", types=json.dumps(types))
    in_use = "met OR NOT EXISTS (FROM relations) OR list_contains(?::VARCHAR[], key)"
    keys = dict(db.rows(f"SELECT name, key FROM spelt_relations WHERE {in_use}", list(also)))
    return {name: keys[name] for name, *_ in relations if name in keys}, dict(db.rows("FROM schema_types"))
