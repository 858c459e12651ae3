"""Stream an RDF file. Its facts and labels go to disk as they come, and only its schema is held in memory."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import pyoxigraph

from efire.constraints.formats import opened
from efire.constraints.ontology import Graph, interpret
from efire.constraints.schema import Schema
from efire.engine.source import Source
from efire.engine.steps import Work
from efire.errors import InputError
from efire.read.grid import load_csv, text_columns

VOCABULARIES = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf:",
    "http://www.w3.org/2000/01/rdf-schema#": "rdfs:",
    "http://www.w3.org/2002/07/owl#": "owl:",
    "http://www.w3.org/ns/shacl#": "sh:",
}
# Whole documents are stored as literals, and none is an entity of the mentions.
LONGEST_LITERAL = 100_000
PREFIXES = tuple(VOCABULARIES.values())
FREEBASE = re.compile(r"(?:https?://rdf\.freebase\.com/ns)?/([\w.]+)")
# Statements about instances that are no relation between two entities.
IGNORED = (
    "rdfs:comment",
    "rdfs:seeAlso",
    "rdfs:isDefinedBy",
    "owl:sameAs",
    "owl:differentFrom",
    "/type/",
    "http://rdf.freebase.com/key/",
)


def read_rdf(work: Work, source: Source, syntax: str, wanted: Callable[[str], bool]) -> tuple[Schema, list[str]]:
    """Make the view `statements`, and return the schema with notes on what was not understood."""
    db, graph, path = work.db, Graph(), work.scratch / "statements.csv"
    form = pyoxigraph.RdfFormat.from_extension(syntax)
    with opened(source) as stream, path.open("w", encoding="utf-8", newline="") as file:
        # Dumps are full of IRIs that are not quite valid, and here they are only ever compared.
        quads = pyoxigraph.parse(stream, form, lenient=True)
        try:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows(_statements(quads, graph, wanted, source.digest[:8]))
        except SyntaxError as error:
            remedy = "Correct it or, if it is OWL/XML, save it as Turtle." if syntax == "rdf" else "Correct it there."
            raise InputError(f"{source.name} is not valid {form}. {error.msg.rstrip('.')}. {remedy}") from None
    load_csv(db, path, text_columns(3), """delim = ',', quote = '"', escape = '"', new_line = '\\r\\n'""")
    db.run("constraints/rdf_statements", terms=json.dumps(sorted(graph.terms())))
    schema = interpret(graph)
    for name, label in db.rows("FROM term_labels"):
        if not name.startswith("_:"):
            schema.add("label", name, label)
    unused = ", ".join(f"{term} ({count:,})" for term, count in graph.unused().most_common())
    return schema, [f"{source.name}: not understood, and so not enforced: {unused}."] if unused else []


def _statements(quads: Any, graph: Graph, wanted: Callable[[str], bool], file: str) -> Iterator[tuple[str, str, str]]:
    """Yield facts and labels, and put what belongs to the schema in `graph`."""

    def name(node: Any) -> str:
        if type(node) is pyoxigraph.NamedNode:
            return _freebase_name(node.value)
        return node.value[:LONGEST_LITERAL].strip() if type(node) is pyoxigraph.Literal else f"{node}@{file}"

    uses: dict[Any, tuple[str, str]] = {}
    for quad in quads:
        if (known := uses.get(quad.predicate)) is None:
            known = uses[quad.predicate] = _use(quad.predicate.value, wanted)
            if known[0] == "unwanted":
                yield "", known[1], known[1]
        use, term = known
        if use == "fact":
            yield name(quad.subject), term, name(quad.object)
        elif use == "schema":
            graph.add(name(quad.subject), term, _abbreviated(name(quad.object)))
        elif use == "rdf:type":
            if (kind := _abbreviated(name(quad.object))).startswith(PREFIXES):
                graph.add(name(quad.subject), kind)
        elif use == "rdfs:label" and _names_in_english(quad):
            yield name(quad.subject), "", name(quad.object)


def _use(predicate: str, wanted: Callable[[str], bool]) -> tuple[str, str]:
    """What becomes of a predicate's statements, and its name. Freebase has billions of facts, most of them unwanted."""
    term = _abbreviated(predicate)
    if term in ("rdf:type", "rdfs:label"):
        return term, term
    if term.startswith(("/type/property/", "/type/object/id", *PREFIXES)) and term not in IGNORED:
        return "schema", term
    if term.startswith(IGNORED):
        return "ignored", term
    return "fact" if term == predicate or wanted(term) else "unwanted", term


def _names_in_english(quad: Any) -> bool:
    """Freebase's entities are known by id, and its labels are tens of millions."""
    language = getattr(quad.object, "language", "none") or "en"
    return language.startswith("en") and not FREEBASE.fullmatch(quad.subject.value)


def _freebase_name(iri: str) -> str:
    return "/" + found[1].replace(".", "/") if (found := FREEBASE.fullmatch(iri)) else iri


def _abbreviated(iri: str) -> str:
    namespace, mark, term = iri.rpartition("#")
    return VOCABULARIES[namespace + mark] + term if namespace + mark in VOCABULARIES else _freebase_name(iri)
