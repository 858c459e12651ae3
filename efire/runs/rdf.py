"""Write a run's graph as RDF."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from urllib.parse import quote

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Triple

from efire.engine.database import Database
from efire.errors import InputError
from efire.read.own_output import SIGNATURE

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
}
FREEBASE = "http://rdf.freebase.com/ns/"
# Only a relation is known by its path: as an entity, /usr/local/bin is a name.
FREEBASE_NAMES = {
    "entity": re.compile(r"(/m/|m\.)0[0-9a-z_]{2,8}|(/g/|g\.)1[0-9a-z_]{7,9}"),
    "relation": re.compile(r"(/[a-z_][a-z0-9_]*){3}"),
}
# The columns of a fact that its statement carries.
STATED = ("rank", "score", "probability", "valid_from", "valid_to")


def write_rdf(db: Database, path: Path, base: str, evidence: bool) -> None:
    if not _as_iri(base):
        raise InputError(f"--base {base!r} is not an IRI. Write one such as https://example.org/graph/.")
    writer = _Writer(db, base + ("" if base.endswith(("/", "#", ":")) else "/"))
    triples = chain(writer.facts(), writer.nodes(), writer.statements() if evidence else ())
    with path.open("wb") as file:
        file.write(f"# {SIGNATURE}\n".encode())
        # No prefix for our own IRIs: not every parser reads the escapes that their shortened forms would need.
        pyoxigraph.serialize(
            triples, file, pyoxigraph.RdfFormat.from_extension(path.suffix[1:].lower()), prefixes=PREFIXES
        )


class _Writer:
    def __init__(self, db: Database, base: str) -> None:
        db.run("runs/literals")
        self.db, self.base, self.node = db, base, cache(self._node)
        self.values = {
            (relation, name): Literal(form, datatype=term(f"xsd:{kind}"))
            for relation, name, form, kind in db.rows("FROM literals")
        }

    def facts(self) -> Iterator[Triple]:
        return (
            self._triple(*fact) for fact in self.db.rows("SELECT subject, relation, object FROM cited ORDER BY ALL")
        )

    def nodes(self) -> Iterator[Triple]:
        values = (
            "SELECT object FROM literals EXCEPT SELECT object FROM cited ANTI JOIN literals USING (relation, object)"
        )
        for name, shown, kind, others in self.db.rows(f"FROM nodes WHERE name NOT IN ({values})"):
            node = self.node("entity", name)
            # An IRI or a Freebase id that has no display name needs no label.
            if shown != name or node.value.startswith(f"{self.base}entity/"):
                yield Triple(node, term("rdfs:label"), Literal(shown))
            if kind:
                yield Triple(node, term("rdf:type"), self.node("type", kind))
            yield from (Triple(node, term("skos:altLabel"), Literal(other)) for other in others)

    def statements(self) -> Iterator[Triple]:
        """Each fact as an rdf:Statement, with its evidence in the terms of PROV-O."""
        columns = list(self.db.columns("edges"))
        for fact in (dict(zip(columns, row, strict=True)) for row in self.db.rows("FROM edges")):
            triple = self._triple(fact["subject"], fact["relation"], fact["object"])
            statement = self._node("fact", _digest(str(triple)))
            yield Triple(statement, term("rdf:type"), term("rdf:Statement"))
            for part in ("subject", "predicate", "object"):
                yield Triple(statement, term(f"rdf:{part}"), getattr(triple, part))
            for name in STATED:
                if fact.get(name) is not None:
                    yield Triple(statement, self.node("term", name), Literal(fact[name]))
            for kind, link in (("source", "prov:wasAttributedTo"), ("document", "prov:hadPrimarySource")):
                yield from (Triple(statement, term(link), self.node(kind, name)) for name in fact[f"{kind}s"])
            sentences = {self._node("sentence", _digest(text)): text for text in fact["sentences"]}
            yield from (Triple(statement, term("prov:wasDerivedFrom"), node) for node in sentences)
            yield from (Triple(node, term("prov:value"), Literal(text)) for node, text in sentences.items())

    def _triple(self, subject: str, relation: str, object: str) -> Triple:
        value = self.values.get((relation, object))
        return Triple(
            self.node("entity", subject), self.node("relation", relation), value or self.node("entity", object)
        )

    def _node(self, kind: str, name: str) -> NamedNode:
        """A name that is an IRI or Freebase's keeps its identity. Any other is percent-encoded, which loses nothing."""
        if kind in FREEBASE_NAMES and FREEBASE_NAMES[kind].fullmatch(name):
            return NamedNode(FREEBASE + name.lstrip("/").replace("/", "."))
        if name.startswith(("http://", "https://", "urn:")) and (node := _as_iri(name)):
            return node
        # A parser may resolve . and .. as steps in a path.
        return NamedNode(f"{self.base}{kind}/" + (quote(name, safe="") if name.strip(".") else "%2E" * len(name)))


@cache
def term(name: str) -> NamedNode:
    prefix, _, rest = name.partition(":")
    return NamedNode(PREFIXES[prefix] + rest)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _as_iri(text: str) -> NamedNode | None:
    with suppress(ValueError):
        return NamedNode(text)
    return None
