"""Stream an RDF file. Its facts and labels go to disk as they come, and only its schema is held in memory."""

import csv
import json
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import pyoxigraph
from pydantic_core import from_json

from efire.engine.database import Database
from efire.engine.source import Source
from efire.errors import InputError
from efire.read.formats import opened
from efire.read.grid import load_csv, text_columns
from efire.read.rdf_schema import ANNOTATIONS, Graph
from efire.read.rdf_values import BOOLEAN, TRUTHS, USUAL, day_of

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
# The parser's own limit.
MAX_TERM_BYTES = 16 * 2**20
MAX_BAD_LINES = 100_000
_BLOCK_BYTES = 1 << 18
# Statements about instances that are no relation between two entities.
IGNORED = (
    *("rdfs:comment", "rdfs:seeAlso", "rdfs:isDefinedBy", "/type/", "http://rdf.freebase.com/key/"),
    *sorted(ANNOTATIONS - {"/type/object/id"}),
    "http://www.w3.org/ns/prov#value",
)
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SCHEMA_ORG = re.compile(r"https?://(schema\.org|purl\.org/dc/dcam)/(domainIncludes|rangeIncludes|alternateName)")
# The predicates that name an entity, and how far each is from being the name to show.
_NAMING = {"rdfs:label": 0, f"{_SKOS}prefLabel": 0, f"{_SKOS}altLabel": 4, "schema:alternateName": 4}
# Wikidata says each fact again through a node for its statement, and describes a property under another IRI.
_STATEMENT = re.compile(r".*/prop/((statement|qualifier|reference|direct-)[-/\w]*/)?P\d+")
_WIKIBASE = "http://wikiba.se/ontology#"
_USES = {"rdf:type": "type", "owl:sameAs": "same", f"{_WIKIBASE}directClaim": "claim"}
_LANGUAGES = {"en": 0, None: 1, "mul": 2}

# What it is, and a subject, a relation and an object.
Row = tuple[str, object, object, object]


def load_rdf(
    db: Database, source: Source, syntax: str, wanted: Callable[[str], bool] = lambda name: True, typed: bool = False
) -> Graph:
    """Make the views `statements`, `synonyms`, `bad_lines` and, if `typed`, `rdf_types`. Return the schema."""
    graph = Graph()
    if syntax == "jsonld":
        _require_shallow(source)
    with opened(source) as stream, tempfile.TemporaryDirectory(prefix="efire-") as folder:
        sorter = _Sorter(graph, wanted, typed, source.digest[:8])
        with (path := Path(folder, "statements.csv")).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            try:
                for part in _by_lines(stream, syntax) if syntax in ("nt", "nq") else [_parse(stream, syntax)]:
                    writer.writerows([("bad", part[0], "", part[1])] if isinstance(part, tuple) else sorter.rows(part))
            except SyntaxError as error:
                remedy = (
                    "Correct it or, if it is OWL/XML, save it as Turtle." if syntax == "rdf" else "Correct it there."
                )
                raise InputError(f"{source.name} is {_fault(syntax, error.msg)} {remedy}") from None
            except MemoryError:
                limit = f"the limit of {MAX_TERM_BYTES:,} bytes"
                raise InputError(f"{source.name}: a line, a literal or an IRI is past {limit}. Cut it.") from None
        load_csv(db, path, text_columns(4), """delim = ',', quote = '"', escape = '"', new_line = '\\r\\n'""")
    db.run("read/rdf_statements", terms=json.dumps(sorted(graph.terms())))
    classes = graph.statements["rdfs:subClassOf"] if typed else {}
    db.run("read/rdf_types", subclasses=json.dumps([[name, each] for name in classes for each in classes[name]]))
    return graph


def _require_shallow(source: Source) -> None:
    """The JSON-LD parser's memory grows with the square of the depth. This one stops at 200 levels."""
    with opened(source) as file:
        try:
            from_json(file.read())
        except ValueError as error:
            fault = "it is nested past the limit of 200 levels" if "recursion" in str(error) else error
            raise InputError(f"{source.name} is not JSON-LD that can be read: {fault}. Correct it there.") from None


def _parse(content: IO[bytes] | bytes, syntax: str) -> Iterator[Any]:
    # Dumps are full of IRIs that are not quite valid, and here they are only ever compared.
    return pyoxigraph.parse(content, pyoxigraph.RdfFormat.from_extension(syntax), lenient=True)


def _by_lines(stream: IO[bytes], syntax: str) -> Iterator[list[Any] | tuple[int, str]]:
    """Lists of quads, and each bad line with its fault. In one go, an open quote would swallow the next lines."""
    above = bad = 0
    while block := stream.read(_BLOCK_BYTES) + (rest := stream.readline(MAX_TERM_BYTES)):
        if len(rest) == MAX_TERM_BYTES:
            raise MemoryError
        try:
            yield list(_parse(block, syntax))
        except SyntaxError:
            for number, line in enumerate(block.splitlines(), above + 1):
                try:
                    yield list(_parse(line, syntax))
                except SyntaxError as error:
                    error.msg = error.msg.replace("line 1", f"line {number}")
                    if (bad := bad + 1) > MAX_BAD_LINES:
                        raise
                    yield number, f"it is {_fault(syntax, error.msg)} Correct it."
        above += block.count(b"\n")


def _fault(syntax: str, message: str) -> str:
    return f"not valid {pyoxigraph.RdfFormat.from_extension(syntax)}. {message.rstrip('.')}."


class _Sorter:
    """Yields facts, names and types, and puts what belongs to the schema in `graph`."""

    def __init__(self, graph: Graph, wanted: Callable[[str], bool], typed: bool, file: str) -> None:
        self.graph, self.wanted, self.typed, self.file = graph, wanted, typed, file
        self.uses: dict[Any, tuple[str, str]] = {}

    def rows(self, quads: Any) -> Iterator[Row]:
        name, uses = self.name, self.uses
        for quad in quads:
            if (known := uses.get(quad.predicate)) is None:
                known = uses[quad.predicate] = _use(quad.predicate.value, self.wanted)
                if known[0] == "unwanted":
                    yield "fact", "", known[1], known[1]
            use, term = known
            if use in ("fact", "same", "claim"):
                yield use, name(quad.subject), term, (value := name(node := quad.object))
                if type(node) is pyoxigraph.Literal and (usual := USUAL.get(node.datatype.value)):
                    # The spelling stays, since the mentions may have it too.
                    if (plain := usual(value)) != value:
                        yield "spelling", value, term, plain
                    if day := day_of(plain):
                        yield "name", value, _NAMING[f"{_SKOS}altLabel"], day
            elif use == "schema":
                self.graph.add(name(quad.subject), term, _abbreviated(name(quad.object)))
            elif use == "type":
                if not (kind := _abbreviated(name(quad.object))).startswith(PREFIXES):
                    if self.typed:
                        yield use, name(quad.subject), "", kind
                elif kind not in ANNOTATIONS:
                    self.graph.add(name(quad.subject), kind)
            elif use == "name" and (distance := _distance_from_english(quad)) is not None:
                yield use, name(quad.subject), _NAMING[term] + distance, name(quad.object)

    def name(self, node: Any) -> str:
        if type(node) is pyoxigraph.NamedNode:
            return _freebase_name(node.value)
        if type(node) is not pyoxigraph.Literal:
            return f"{node}@{self.file}"
        text: str = node.value[:LONGEST_LITERAL].strip()
        return TRUTHS[text] if text in TRUTHS and node.datatype.value == BOOLEAN else text


def _use(predicate: str, wanted: Callable[[str], bool]) -> tuple[str, str]:
    """What becomes of a predicate's statements, and its name. Freebase has billions of facts, most of them unwanted."""
    term = f"schema:{found[2]}" if (found := _SCHEMA_ORG.fullmatch(predicate)) else _abbreviated(predicate)
    if use := "name" if term in _NAMING else _USES.get(term):
        return use, term
    if term.startswith(("/type/property/", "/type/object/id", "schema:", *PREFIXES)) and term not in IGNORED:
        return "schema", term
    if term.startswith((*IGNORED, _WIKIBASE)) or _STATEMENT.fullmatch(term):
        return "ignored", term
    return "fact" if term == predicate or wanted(term) else "unwanted", term


def _distance_from_english(quad: Any) -> int | None:
    """Of a label. Freebase's entities are known by id, and its labels are tens of millions."""
    language = getattr(quad.object, "language", "none")
    distance = _LANGUAGES.get(language, 3 if language and language.startswith("en-") else None)
    return None if distance is None or FREEBASE.fullmatch(quad.subject.value) else distance


def _freebase_name(iri: str) -> str:
    return "/" + found[1].replace(".", "/") if (found := FREEBASE.fullmatch(iri)) else iri


def _abbreviated(iri: str) -> str:
    namespace, mark, term = iri.rpartition("#")
    return VOCABULARIES[namespace + mark] + term if namespace + mark in VOCABULARIES else _freebase_name(iri)
