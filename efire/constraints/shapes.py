"""SHACL's shapes, each of which holds only of its targets.

Where no entity has a type, each is taken to be of some class that describes its property, so what they all say holds.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

from efire.constraints.schema import Axiom, Schema
from efire.engine.database import Database

Axioms = list[tuple[Axiom, str, str]]
# What an RDF file gives an entity that has no class.
NO_CLASS = "owl:Thing"


class Shape(NamedTuple):
    # `type` or `slot`, and which.
    by: str
    target: str
    # Whether the demands are on the `value`, or on the `focus` that holds the slot.
    about: str
    single: bool
    demands: list[list[str]]


def shapes_of(schema: Schema) -> dict[str, list[Shape]]:
    return {slot: [Shape(*json.loads(each)) for each in listed] for slot, listed in schema.of("shape").items()}


def as_usual(paths: Iterable[Path]) -> Schema:
    """For a draft: with the types that schema.org's properties, and the shapes, lead one to expect."""
    schema = Schema.load(paths := list(paths))
    usual: Axioms = [
        ("S" if axiom[-1] == "S" else "O", name, kind)
        for axiom, name, kind in schema.axioms
        if axiom.startswith("usual")
    ]
    for slot, shapes in shapes_of(schema).items():
        usual += _in_common(slot, _by_class(schema, slot, shapes))
        if all(shape.by == "type" for shape in shapes):
            usual.append(("own demand", slot, json.dumps(sorted({shape.target for shape in shapes}))))
    return Schema.load(paths, usual)


@dataclass
class Targeting:
    """What the shapes come to on the table `seated`: triples by key, with their types."""

    db: Database
    schema: Schema
    keys: Mapping[str, str]
    # The name that people use for each type.
    type_names: Mapping[str, str]
    axioms: Axioms = field(default_factory=list)
    exempt: list[tuple[str, str, str]] = field(default_factory=list)
    # The triples whose focus or value lacks a class, with its side and the class.
    faults: list[tuple[str, ...]] = field(default_factory=list)
    # The relations of which a shape says something that cannot be enforced on all their facts alike.
    partly: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.types = entity_types(self.db, self.type_names)
        self.holders = cache(self._holders)

    def apply(self) -> None:
        unique = self.schema.of("unique")
        for slot, shapes in shapes_of(self.schema).items():
            if slot[1:] in self.keys:
                self._apply(slot, shapes, is_unique=slot[0] in unique.get(slot[1:], ()))

    def _apply(self, slot: str, shapes: list[Shape], is_unique: bool) -> None:
        classes = _by_class(self.schema, slot, shapes)
        holders = self.holders(slot)
        assumed = [] if self.types and holders else _in_common(slot, classes)
        self.axioms += assumed
        if not holders:
            return
        held = {entity: [shape for shape in shapes if self._targets(shape, entity)] for entity in holders}
        free = [entity for entity in held if not any(shape.single for shape in held[entity])]
        is_unique = is_unique or any(axiom[0] == "unique" for axiom in assumed)
        if not (self.types or is_unique) and any(shape.single and shape.by == "type" for shape in shapes):
            self.partly.append(self.keys[slot[1:]])
        if len(free) < len(held) and not is_unique:
            self.axioms.append(("unique", slot[1:], slot[0]))
            self.exempt += [(entity, self.keys[slot[1:]], slot[0]) for entity in free]
        groups = list({repr(each): each for each in held.values()}.values())
        self.axioms += [axiom for axiom in _in_common(slot, groups) if axiom[0] != "unique"]
        if len({repr([shape.demands for shape in each if shape.demands]) for each in groups}) > 1:
            self.partly.append(self.keys[slot[1:]])
        if self.types and any(shape.demands for shape in shapes):
            self._find_faults(slot, held)

    def _find_faults(self, slot: str, held: Mapping[str, list[Shape]]) -> None:
        key = self.keys[slot[1:]]
        for ends in self.db.rows("SELECT DISTINCT subject, object FROM seated WHERE relation = ?", key):
            for shape in held[ends[slot[0] == "O"]]:
                side = _slot_of(slot, shape.about)[0]
                kinds = self.types.get(ends[side == "O"], ())
                lacking = (each for each in shape.demands if not any(self.schema.is_a(kind, each) for kind in kinds))
                if kinds and (demand := next(lacking, None)):
                    self.faults.append(
                        (ends[0], key, ends[1], side, " or ".join(map(self.type_names.__getitem__, demand)))
                    )

    def _targets(self, shape: Shape, entity: str) -> bool:
        if shape.by == "slot":
            return entity in self.holders(shape.target)
        return any(self.schema.is_a(kind, [shape.target]) for kind in self.types.get(entity, ()))

    def _holders(self, slot: str) -> set[str]:
        end = "subject" if slot[0] == "S" else "object"
        return set(self.db.values(f"SELECT DISTINCT {end} FROM seated WHERE relation = ?", self.keys.get(slot[1:])))


def entity_types(db: Database, type_names: Mapping[str, str]) -> dict[str, set[str]]:
    """Of each entity in `seated` that has one which the schema knows. An RDF file's types are all there is to know."""
    meant = defaultdict(set, {NO_CLASS.lower(): {NO_CLASS}})
    for name, plain in type_names.items():
        meant[name.lower()].add(name)
        meant[plain.lower()].add(name)
    types: dict[str, set[str]] = defaultdict(set)
    db.run("constraints/seated_types")
    for entity, kind, short in db.rows("SELECT entity, lower(type), lower(short_name(type)) FROM seated_types"):
        known = meant.get(kind)
        if not known and "://" in kind:
            # Two full IRIs that differ name two classes.
            known = {name for name in meant.get(short, ()) if "://" not in name} or {NO_CLASS}
        if known := known or meant.get(short):
            types[entity] |= known
    return types


def disjoint_types(
    types: Mapping[str, set[str]], schema: Schema, type_names: Mapping[str, str]
) -> list[tuple[str, str, str]]:
    """Each entity that has two types which exclude each other."""

    @cache
    def clash(kinds: frozenset[str]) -> tuple[str, str] | None:
        pairs = combinations_with_replacement(sorted(kinds - {NO_CLASS}), 2)
        return next(((type_names[a], type_names[b]) for a, b in pairs if schema.exclude([a], [b])), None)

    found = ((entity, clash(frozenset(kinds))) for entity, kinds in types.items())
    return [(entity, *pair) for entity, pair in found if pair]


def _by_class(schema: Schema, slot: str, shapes: list[Shape]) -> list[list[Shape]]:
    """For each class that describes the slot, the shapes that hold of it."""
    always = [shape for shape in shapes if shape.target == slot]
    classes = sorted({shape.target for shape in shapes if shape.by == "type"})
    own = [[shape for shape in shapes if shape.by == "type" and schema.is_a(name, [shape.target])] for name in classes]
    return [always + each for each in own or [[]]]


def _in_common(slot: str, groups: list[list[Shape]]) -> Axioms:
    """What holds of a slot whose every entity is under the shapes of one of the groups."""
    axioms: Axioms = [("unique", slot[1:], slot[0])] * all(any(shape.single for shape in each) for each in groups)
    for about in ("focus", "value"):
        demands = [[demand for shape in each if shape.about == about for demand in shape.demands] for each in groups]
        if all(demands):
            shared = [demand for demand in demands[0] if all(demand in each for each in demands)]
            either = sorted({name for each in demands for name in each[0]})
            axioms += [("own demand", _slot_of(slot, about), json.dumps(each)) for each in shared or [either]]
    return axioms


def _slot_of(slot: str, about: str) -> str:
    return slot if about == "focus" else "SO"[slot[0] == "S"] + slot[1:]
