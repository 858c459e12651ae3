"""Write a run's facts for other tools, in the format that a file's ending names."""

import shlex
from pathlib import Path

from efire.engine.database import Database, identifier, literal
from efire.engine.writing import replacing
from efire.errors import InputError
from efire.runs.folder import read_summary
from efire.runs.graph import Graph, open_graph

RDF = (".nt", ".ttl")
SUFFIXES = (*RDF, ".jsonl", ".ndjson", ".graphml", ".graphrag", ".neo4j", ".csv")
NEO4J_TYPES = {"BIGINT": "long", "INTEGER": "int", "DOUBLE": "double", "BOOLEAN": "boolean", "VARCHAR": "string"}


def export(folder: Path, to: Path, base: str, evidence: bool | None = None) -> str:
    """Say what was written. Unless told, every format but RDF carries the evidence."""
    suffix = to.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"--to {to}: end it with .nt, .ttl, .jsonl, .graphml, .graphrag (a folder) or, for Neo4j, "
            ".neo4j (a folder) or .csv."
        )
    evidence = suffix not in RDF if evidence is None else evidence
    inputs = [Path(each["path"]) for role in read_summary(folder)["inputs"].values() for each in role if each["path"]]
    with open_graph(folder, evidence) as db:
        said = f"Wrote {db.value('SELECT count(*) FROM facts'):,} facts to"
        if not (pair := _pair(to)):
            with replacing(to, inputs) as path:
                _write_file(db, path, base, evidence)
            return f"{said} {to}."
        with replacing(pair[0], inputs) as nodes, replacing(pair[1], inputs) as edges:
            if suffix == ".graphrag":
                from efire.runs.graph_files import write_graphrag

                write_graphrag(Graph(db), nodes, edges)
                return f"{said} {pair[0]} and {pair[1]}."
            _write_neo4j(db, nodes, edges)
    files = shlex.join([f"--nodes={pair[0]}", f"--relationships={pair[1]}"])
    command = f"neo4j-admin database import full {files} --multiline-fields=true"
    return f"{said} {pair[0]} and {pair[1]}. Load them with:\n{command}"


def _pair(to: Path) -> tuple[Path, Path] | None:
    """The files of the nodes and of the edges, in a format that has two."""
    return {
        ".neo4j": (to / "nodes.csv", to / "edges.csv"),
        ".csv": (to.with_suffix(".nodes.csv"), to.with_suffix(".edges.csv")),
        ".graphrag": (to / "entities.parquet", to / "relationships.parquet"),
    }.get(to.suffix.lower())


def _write_file(db: Database, path: Path, base: str, evidence: bool) -> None:
    if path.suffix.lower() in RDF:
        from efire.runs.rdf import write_rdf

        write_rdf(db, path, base, evidence)
    elif path.suffix.lower() == ".graphml":
        from efire.runs.graph_files import write_graphml

        write_graphml(Graph(db), path)
    else:
        db.execute(f"COPY (FROM edges) TO {literal(path)} (FORMAT json)")


def _write_neo4j(db: Database, nodes: Path, edges: Path) -> None:
    db.run("runs/neo4j_nodes")
    columns = ['subject AS ":START_ID"', 'object AS ":END_ID"', 'relation AS ":TYPE"']
    for name, kind in db.columns("edges").items():
        if name == "sentences":
            columns.append("nullif(array_to_string(sentences, chr(10)), '') AS \"sentences:string\"")
        elif kind == "VARCHAR[]":
            columns.append(f"neo4j_array({identifier(name)}) AS {identifier(f'{name}:string[]')}")
        elif name not in ("subject", "relation", "object", "subject_name", "object_name") and kind in NEO4J_TYPES:
            columns.append(f"{identifier(name)} AS {identifier(f'{name}:{NEO4J_TYPES[kind]}')}")
    db.execute(f"COPY (FROM neo4j_nodes) TO {literal(nodes)} (FORMAT csv)")
    db.execute(f"COPY (SELECT {', '.join(columns)} FROM edges) TO {literal(edges)} (FORMAT csv)")
