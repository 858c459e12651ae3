"""The schema that an RDF graph states in OWL, RDFS, SHACL or Freebase's vocabulary."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations, product

from efire.constraints.schema import AND, Axiom, Schema, reachable

SIDES: tuple[Axiom, Axiom] = ("S", "O")
PROPERTY_CLASSES = ("rdf:Property", "rdfs:Property", "owl:ObjectProperty", "owl:DatatypeProperty")
ANYTHING = {"owl:Thing", "rdfs:Resource", "rdfs:Literal", "/type/object", "/common/topic"}
TARGETS = {"sh:targetSubjectsOf": SIDES[0], "sh:targetObjectsOf": SIDES[1]}
# Terms that constrain nothing, so that there is nothing to report when they go unused.
DESCRIPTIVE = {
    *("rdf:first", "rdf:rest", "owl:Ontology", "owl:NamedIndividual", "owl:AnnotationProperty", "owl:Thing"),
    *("rdfs:Datatype", "owl:versionInfo", "owl:versionIRI", "sh:NodeShape", "sh:PropertyShape", "sh:name"),
    *("sh:description", "sh:message", "sh:order", "sh:group", "sh:severity", "/type/object/id"),
}

# A Freebase topic has many types, and its schema declares none disjoint. These few cannot be mistaken for one another.
# The machine ids are those of the four types before them, which a file of properties alone does not name.
FREEBASE_KINDS = {
    "value": ("/type/datetime", "/type/float", "/type/int", "/type/boolean", "/m/01w", "/m/01c", "/m/017", "/m/01h"),
    "person": ("/people/person", "/people/deceased_person"),
    "place": tuple(f"/location/{name}" for name in ("location", "country", "citytown", "administrative_division")),
    "organization": ("/organization/organization", "/business/company", "/business/business_operation"),
}


class Graph:
    """The statements of a schema, with its vocabulary abbreviated. It remembers which were asked for."""

    def __init__(self) -> None:
        self.statements: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self.understood: set[tuple[str, str]] = set()

    def add(self, subject: str, term: str, value: str = "") -> None:
        """`term` is a predicate, or a class that the subject belongs to."""
        self.statements[term][subject].append(value)

    def values(self, subject: str, term: str) -> list[str]:
        self.understood.add((term, subject))
        return self.statements[term].get(subject, [])

    def pairs(self, *terms: str) -> list[tuple[str, str]]:
        return [(name, value) for term in terms for name in self.statements[term] for value in self.values(name, term)]

    def members(self, subject: str, term: str) -> list[str]:
        """The items of the RDF list that is the subject's value."""
        cells, items = {}, []
        rest = list(self.values(subject, term))
        while rest and (cell := rest.pop()) not in cells:
            cells[cell] = True
            items += self.values(cell, "rdf:first")
            rest += self.values(cell, "rdf:rest")
        return items

    def terms(self) -> set[str]:
        """All that the schema describes. What else is said of these is annotation, not fact."""
        individuals = ("owl:NamedIndividual", "owl:Thing")
        return {name for term, subjects in self.statements.items() if term not in individuals for name in subjects}

    def unused(self) -> Counter[str]:
        return Counter(
            term
            for term, subjects in sorted(self.statements.items())
            for subject in subjects
            if term not in DESCRIPTIVE and (term, subject) not in self.understood
        )


def interpret(graph: Graph) -> Schema:
    schema = Schema()
    for read in (_classes, _properties, _shapes, _freebase):
        read(graph, schema)
    for axiom, name, value in list(schema.axioms):
        if axiom in ("S", "O", "unique"):
            schema.add("relation", name)
        for each in {"S": [value], "O": [value], "subtype": [name, value], "disjoint": [name, value]}.get(axiom, []):
            if each and AND not in each:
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
    """A slot takes the classes and the uniqueness of a superproperty's, and of an inverse's opposite slot."""
    terms = {"S": ("rdfs:domain", "owl:FunctionalProperty"), "O": ("rdfs:range", "owl:InverseFunctionalProperty")}
    stated = graph.pairs(*PROPERTY_CLASSES, *terms["S"], *terms["O"])
    above: dict[str, list[str]] = {side + name: [] for name, _ in stated for side in SIDES}
    inverses = graph.pairs("owl:inverseOf")
    for pairs, sides in ((graph.pairs("rdfs:subPropertyOf"), "SO"), (inverses + [p[::-1] for p in inverses], "OS")):
        for (name, other), (side, other_side) in product(pairs, zip("SO", sides, strict=True)):
            above.setdefault(side + name, []).append(other_side + other)
    lineage = reachable(above)
    for slot in above:
        side, name = SIDES[slot[0] == "O"], slot[1:]
        if not _named(name):
            continue
        schema.add("relation", name)
        if any(graph.values(each[1:], terms[each[0]][1]) for each in lineage[slot]):
            schema.add("unique", name, side)
        nodes = [node for each in lineage[slot] for node in graph.values(each[1:], terms[each[0]][0])]
        _admit(schema, side, name, [_alternatives(graph, node) for node in nodes])


def _admit(schema: Schema, side: Axiom, relation: str, demands: list[list[str]]) -> None:
    """The slot's entity must have one class of each demand. Several at once make a subclass of them all."""
    named = sorted({demand[0] for demand in demands if len(demand) == 1})
    # Leaving out all unions but one admits more, never less, and keeps the choices from multiplying.
    union = min((sorted(demand) for demand in demands if len(demand) > 1), default=None)
    for classes in [sorted({*named, each}) for each in union] if union else [named] if named else []:
        schema.add(side, relation, both := AND.join(classes))
        for each in set(classes) - {both}:
            schema.add("subtype", both, each)


def _shapes(graph: Graph, schema: Schema) -> None:
    """Where several shapes describe one property, as for people and for companies, any of them may apply."""
    single: dict[tuple[str, Axiom], list[bool]] = defaultdict(list)
    admitted: dict[tuple[str, Axiom], list[list[str]]] = defaultdict(list)
    shapes = dict(graph.pairs("sh:targetClass", *TARGETS))
    shapes |= {name: name for name in graph.statements["sh:NodeShape"] if _implicit_target(graph, name)}
    for shape in shapes:
        if "true" in graph.values(shape, "sh:deactivated"):
            continue
        classes = graph.values(shape, "sh:targetClass") + _implicit_target(graph, shape)
        for term, side in TARGETS.items():
            for relation in graph.values(shape, term):
                schema.add("relation", relation)
                if not graph.statements["sh:path"].get(shape):
                    _admit(schema, side, relation, [_shape_classes(graph, shape)])
        said: dict[tuple[str, Axiom], list[str]] = defaultdict(list)
        for part in [shape, *graph.values(shape, "sh:property")]:
            for slot in _path(graph, part):
                said[slot].append(part)
        for (relation, side), parts in said.items():
            counts = [count for part in parts for count in graph.statements["sh:maxCount"].get(part, [])]
            if "1" in counts:
                graph.understood |= {("sh:maxCount", part) for part in parts}
            found = [each for part in parts for each in _shape_classes(graph, part)]
            everyone = any(relation in graph.values(shape, term) for term in TARGETS if TARGETS[term] == side)
            if everyone and "1" in counts:
                schema.add("unique", relation, side)
            single[relation, side].append("1" in counts)
            if not everyone:
                admitted[relation, side].append(classes)
            if found or not everyone:
                admitted[relation, SIDES[side == "S"]].append(found)
    for (relation, side), limited in single.items():
        schema.add("relation", relation)
        if all(limited):
            schema.add("unique", relation, side)
    for (relation, side), choices in admitted.items():
        if all(choices):
            _admit(schema, side, relation, [sorted({name for names in choices for name in names})])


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


def _shape_classes(graph: Graph, shape: str) -> list[str]:
    """The classes of `sh:class`, or of an `sh:or` of nothing else."""
    if classes := graph.values(shape, "sh:class"):
        return list(filter(_named, classes))
    choices = [graph.statements["sh:class"].get(each) for each in graph.members(shape, "sh:or")]
    if not all(choices):
        graph.understood.discard(("sh:or", shape))
        return []
    return [name for each in graph.members(shape, "sh:or") for name in graph.values(each, "sh:class")]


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
