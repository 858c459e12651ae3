"""The statements of an RDF file that belong to its schema."""

from collections import Counter, defaultdict

# What anything may have.
ANNOTATIONS = {
    *("owl:versionInfo", "owl:deprecated", "owl:priorVersion", "rdf:value", "rdfs:member", "/type/object/id"),
    *("owl:differentFrom", "rdfs:Resource", "owl:Thing", "owl:NamedIndividual"),
}
# Terms that constrain nothing, so that there is nothing to report when they go unused.
DESCRIPTIVE = ANNOTATIONS | {
    *("rdf:first", "rdf:rest", "owl:Ontology", "owl:AnnotationProperty", "rdfs:Datatype", "owl:versionIRI"),
    *("rdf:Statement", "rdf:subject", "rdf:predicate", "rdf:object", "owl:AllDifferent", "owl:distinctMembers"),
    *("sh:NodeShape", "sh:PropertyShape", "sh:name", "sh:description", "sh:message", "sh:order", "sh:group"),
    "sh:severity",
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
        """The classes, properties and shapes that it describes. An individual may have annotations, and is none."""
        return {name for term, subjects in self.statements.items() if term not in ANNOTATIONS for name in subjects}

    def unused(self) -> Counter[str]:
        return Counter(
            term
            for term, subjects in sorted(self.statements.items())
            for subject in subjects
            if term not in DESCRIPTIVE and (term, subject) not in self.understood
        )
