"""Write a run's facts for other tools: RDF, JSON Lines, and the files of `neo4j-admin database import`."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Triple

from efire.engine.database import Database, identifier, literal
from efire.engine.writing import replacing
from efire.errors import InputError
from efire.runs.folder import open_run, read_summary

RDFS = "http://www.w3.org/2000/01/rdf-schema#"
FREEBASE = "http://rdf.freebase.com/ns/"
FREEBASE_NAME = re.compile(r"/?[mg][./][01][0-9a-z_]+|(/[a-z_][a-z0-9_]*){3}")
NEO4J_TYPES = {"BIGINT": "long", "INTEGER": "int", "DOUBLE": "double", "BOOLEAN": "boolean", "VARCHAR": "string"}


def export(folder: Path, to: Path, base: str) -> str:
    """Write the format that the suffix of `to` names, and say what was written."""
    suffix = to.suffix.lower()
    if suffix not in (".nt", ".ttl", ".jsonl", ".ndjson", ".neo4j", ".csv"):
        raise InputError(f"--to {to}: end it with .nt, .ttl, .jsonl or, for Neo4j, .neo4j (a folder) or .csv.")
    inputs = [Path(each["path"]) for role in read_summary(folder)["inputs"].values() for each in role if each["path"]]
    with open_run(folder) as db:
        db.run("runs/nodes")
        said = f"Wrote {db.value('SELECT count(*) FROM facts'):,} facts to"
        if suffix in (".neo4j", ".csv"):
            nodes, edges = (
                to / f"{part}.csv" if suffix == ".neo4j" else to.with_suffix(f".{part}.csv")
                for part in ("nodes", "edges")
            )
            return f"{said} {nodes} and {edges}. Load them with:\n{_write_neo4j(db, nodes, edges, inputs)}"
        with replacing(to, inputs) as path:
            if suffix in (".nt", ".ttl"):
                _write_rdf(db, path, base)
            else:
                db.execute(f"COPY (FROM facts) TO {literal(path)} (FORMAT json)")
    return f"{said} {to}."


def _write_rdf(db: Database, path: Path, base: str) -> None:
    if not _as_iri(base):
        raise InputError(f"--base {base!r} is not an IRI. Write one such as https://example.org/graph/.")
    base += "" if base.endswith(("/", "#", ":")) else "/"
    labels = db.rows("FROM nodes")
    entity = {name: _node(name, f"{base}entity/") for name, _ in labels}
    relation = {name: _node(name, f"{base}relation/") for name in db.values("SELECT DISTINCT relation FROM facts")}

    def triples() -> Iterator[Triple]:
        for subject, name, object_ in db.rows("SELECT subject, relation, object FROM facts ORDER BY ALL"):
            yield Triple(entity[subject], relation[name], entity[object_])
        label = NamedNode(RDFS + "label")
        for name, shown in labels:
            # An IRI or a Freebase id that has no display name needs no label.
            if shown != name or entity[name].value.startswith(f"{base}entity/"):
                yield Triple(entity[name], label, Literal(shown))

    # No prefix for our own IRIs: not every parser reads the escapes that their shortened forms would need.
    syntax = pyoxigraph.RdfFormat.from_extension(path.suffix[1:].lower())
    pyoxigraph.serialize(triples(), path, syntax, prefixes={"rdfs": RDFS})


def _node(name: str, namespace: str) -> NamedNode:
    """A name that is an IRI or Freebase's keeps its identity. Any other is percent-encoded, which loses nothing."""
    if FREEBASE_NAME.fullmatch(name):
        return NamedNode(FREEBASE + name.lstrip("/").replace("/", "."))
    if name.startswith(("http://", "https://", "urn:")) and (node := _as_iri(name)):
        return node
    # A parser may resolve . and .. as steps in a path.
    return NamedNode(namespace + (quote(name, safe="") if name.strip(".") else "%2E" * len(name)))


def _as_iri(text: str) -> NamedNode | None:
    with suppress(ValueError):
        return NamedNode(text)
    return None


def _write_neo4j(db: Database, nodes: Path, edges: Path, inputs: list[Path]) -> str:
    """Return the command that loads them."""
    properties = [
        f"{identifier(name)} AS {identifier(f'{name}:{NEO4J_TYPES[kind]}')}"
        for name, kind in db.columns("facts").items()
        if name not in ("subject", "relation", "object", "subject_name", "object_name") and kind in NEO4J_TYPES
    ]
    ends = ['subject AS ":START_ID"', 'object AS ":END_ID"', 'relation AS ":TYPE"']
    with replacing(nodes, inputs) as nodes_path, replacing(edges, inputs) as edges_path:
        db.execute(f"COPY (FROM neo4j_nodes) TO {literal(nodes_path)} (FORMAT csv)")
        db.execute(f"COPY (SELECT {', '.join(ends + properties)} FROM facts) TO {literal(edges_path)} (FORMAT csv)")
    files = shlex.join([f"--nodes={nodes}", f"--relationships={edges}"])
    return f"neo4j-admin database import full {files} --multiline-fields=true"
