"""The schema that an RDF graph states in OWL, RDFS, SHACL or Freebase's vocabulary."""

import json
from collections.abc import Iterator
from itertools import combinations, permutations, product

from efire.constraints.schema import Axiom, Schema
from efire.read.rdf_schema import Graph

SIDES: tuple[Axiom, Axiom] = ("S", "O")
PROPERTY_CLASSES = ("rdf:Property", "rdfs:Property", "owl:ObjectProperty", "owl:DatatypeProperty")
ANYTHING = {"owl:Thing", "rdfs:Resource", "rdfs:Literal", "/type/object", "/common/topic"}
TARGETS = {"sh:targetSubjectsOf": SIDES[0], "sh:targetObjectsOf": SIDES[1]}
SLOT_TERMS = {
    "S": ("rdfs:domain", "owl:FunctionalProperty", "schema:domainIncludes"),
    "O": ("rdfs:range", "owl:InverseFunctionalProperty", "schema:rangeIncludes"),
}

# A Freebase topic has many types, and its schema declares none disjoint. These few cannot be mistaken for one another.
# The machine ids are those of the four types before them, which a file of properties alone does not name.
FREEBASE_KINDS = {
    "value": ("/type/datetime", "/type/float", "/type/int", "/type/boolean", "/m/01w", "/m/01c", "/m/017", "/m/01h"),
    "person": ("/people/person", "/people/deceased_person"),
    "place": tuple(f"/location/{name}" for name in ("location", "country", "citytown", "administrative_division")),
    "organization": ("/organization/organization", "/business/company", "/business/business_operation"),
}


def interpret(graph: Graph) -> Schema:
    schema = Schema()
    for read in (_classes, _properties, _shapes, _freebase):
        read(graph, schema)
    for axiom, name, value in list(schema.axioms):
        if axiom in ("S", "O", "unique", "usual S", "usual O"):
            schema.add("relation", name)
        types = [name, value] if axiom in ("subtype", "disjoint") else [value] * (axiom[-1] in SIDES)
        for each in filter(None, types):
            schema.add("type", each)
    return schema


def _named(node: str) -> bool:
    return not node.startswith("_:") and node not in ANYTHING


def _alternatives(graph: Graph, node: str) -> list[str]:
    """The classes of a class or a union. Any other expression has none, and so admits anything."""
    classes = [node] if _named(node) else graph.members(node, "owl:unionOf")
    return classes if all(map(_named, classes)) else []


def _classes(graph: Graph, schema: Schema) -> None:
    for name, _ in graph.pairs("owl:Class", "rdfs:Class"):
        if _named(name):
            schema.add("type", name)
    equivalent = graph.pairs("owl:equivalentClass")
    below = graph.pairs("rdfs:subClassOf") + equivalent + [pair[::-1] for pair in equivalent]
    groups = [list(pair) for pair in graph.pairs("owl:disjointWith")]
    groups += [graph.members(node, "owl:members") for node, _ in graph.pairs("owl:AllDisjointClasses")]
    for name, _ in graph.pairs("owl:disjointUnionOf"):
        groups.append(graph.members(name, "owl:disjointUnionOf"))
        below += [(part, name) for part in groups[-1]]
    for lower, upper in below:
        parents = [upper] if _named(upper) else graph.members(upper, "owl:intersectionOf")
        for name, parent in product(_alternatives(graph, lower), filter(_named, parents)):
            schema.add("subtype", name, parent)
    for group in groups:
        for one, other in permutations(group, 2):
            for pair in product(_alternatives(graph, one), _alternatives(graph, other)):
                schema.add("disjoint", *pair)


def _properties(graph: Graph, schema: Schema) -> None:
    """Slots are written as their side and their relation. One lies under a superproperty's, and an inverse's other."""
    for name, _ in graph.pairs(*PROPERTY_CLASSES):
        if _named(name):
            schema.add("relation", name)
    for side, (classes, unique, usual) in SLOT_TERMS.items():
        for name, node in graph.pairs(classes):
            _relation(schema, name)
            _demand(schema, "demand", side + name, _alternatives(graph, node))
        for name, _ in graph.pairs(unique):
            schema.add("functional", side + _relation(schema, name))
        for name, node in graph.pairs(usual):
            schema.add("usual S" if side == "S" else "usual O", name, node)
    equivalent = graph.pairs("owl:equivalentProperty")
    inverses = graph.pairs("owl:inverseOf") + [(name, name) for name, _ in graph.pairs("owl:SymmetricProperty")]
    below = graph.pairs("rdfs:subPropertyOf") + equivalent + [pair[::-1] for pair in equivalent]
    for pairs, sides in ((below, "SO"), (inverses + [pair[::-1] for pair in inverses], "OS")):
        for (name, other), (side, other_side) in product(pairs, zip("SO", sides, strict=True)):
            schema.add("under", side + _relation(schema, name), other_side + other)


def _relation(schema: Schema, name: str) -> str:
    if _named(name):
        schema.add("relation", name)
    return name


def _demand(schema: Schema, axiom: Axiom, slot: str, classes: list[str]) -> None:
    if classes:
        schema.add(axiom, slot, json.dumps(sorted(classes)))
    for name in classes:
        schema.add("type", name)


def _shapes(graph: Graph, schema: Schema) -> None:
    """Each shape holds of its own targets, whatever the others say."""
    shapes = dict(graph.pairs("sh:targetClass", *TARGETS))
    shapes |= {name: name for name in graph.statements["sh:NodeShape"] if _implicit_target(graph, name)}
    for shape in shapes:
        if "true" in graph.values(shape, "sh:deactivated"):
            continue
        classes = graph.values(shape, "sh:targetClass") + _implicit_target(graph, shape)
        slots = [side + _relation(schema, name) for term, side in TARGETS.items() for name in graph.values(shape, term)]
        targets = [*(("type", name) for name in classes), *(("slot", slot) for slot in slots)]
        said = [
            (side + _relation(schema, relation), "value", _is_single(graph, part), _shape_classes(graph, part))
            for part in [shape, *graph.values(shape, "sh:property")]
            for relation, side in _path(graph, part)
        ]
        if not graph.statements["sh:path"].get(shape):
            said += [(slot, "focus", False, _shape_classes(graph, shape)) for slot in slots if not classes]
        for (slot, about, single, demands), target in product(said, targets):
            if about == "value" or target == ("slot", slot):
                schema.add("shape", slot, json.dumps([*target, about, single, demands]))
        for name in {*classes, *(name for *_, demands in said for demand in demands for name in demand)}:
            schema.add("type", name)


def _is_single(graph: Graph, shape: str) -> bool:
    return graph.statements["sh:maxCount"].get(shape) == ["1"] and bool(graph.values(shape, "sh:maxCount"))


def _implicit_target(graph: Graph, shape: str) -> list[str]:
    return [shape] if graph.values(shape, "rdfs:Class") or graph.values(shape, "owl:Class") else []


def _path(graph: Graph, shape: str) -> Iterator[tuple[str, Axiom]]:
    """The slot that the shape's focus holds, if its path is one property, forwards or backwards."""
    for path in graph.statements["sh:path"].get(shape, []):
        inverse = graph.values(path, "sh:inversePath")
        if _named(relation := inverse[0] if inverse else path):
            graph.values(shape, "sh:path")
            if "true" not in graph.values(shape, "sh:deactivated"):
                yield relation, SIDES[bool(inverse)]


def _shape_classes(graph: Graph, shape: str) -> list[list[str]]:
    """The value must have one class of each list: those of `sh:class`, and of an `sh:or` of nothing else."""
    demands = [[name] for name in graph.values(shape, "sh:class") if _named(name)]
    if len(graph.statements["sh:or"].get(shape, ())) == 1:
        choices = graph.members(shape, "sh:or")
        if all(len(graph.statements["sh:class"].get(each, ())) == 1 for each in choices):
            return [*demands, sorted(name for each in choices for name in graph.values(each, "sh:class"))]
        graph.understood.discard(("sh:or", shape))
    return demands


def _freebase(graph: Graph, schema: Schema) -> None:
    names = dict(graph.pairs("/type/object/id"))
    owners = graph.pairs("/type/property/schema")
    # A property's name begins with its type's.
    names |= {owner: names[node].rpartition("/")[0] for node, owner in owners if node in names and owner not in names}
    for side, pairs in zip(SIDES, (owners, graph.pairs("/type/property/expected_type")), strict=True):
        for node, kind in pairs:
            schema.add("relation", names.get(node, node))
            if _named(names.get(kind, kind)):
                schema.add(side, names.get(node, node), names.get(kind, kind))
    unique = {node for node, value in graph.pairs("/type/property/unique") if value == "true"}
    for node in unique:
        schema.add("unique", names.get(node, node), "S")
    for pair in graph.pairs("/type/property/reverse_property", "/type/property/master_property"):
        for node, reverse in permutations(pair):
            if reverse in unique:
                schema.add("unique", names.get(node, node), "O")
    if owners:
        for first, second in set(combinations(FREEBASE_KINDS, 2)) - {("place", "organization")}:
            for one, other in product(FREEBASE_KINDS[first], FREEBASE_KINDS[second]):
                schema.add("disjoint", one, other)
                schema.add("disjoint", other, one)
