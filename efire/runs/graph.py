"""A run's facts as a graph: its nodes, its edges and their evidence."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from efire.engine.database import Database
from efire.runs.folder import open_run, read_summary

if TYPE_CHECKING:
    import networkx as nx

Properties = dict[str, Any]

BEST_SENTENCES = 3
# LightRAG's way to list texts.
SEPARATOR = "<SEP>"
_SUMMED = ("weight", "frequency")
_LISTED = ("description", "keywords", "source_id", "file_path")
_OF_NODES = ("subject", "object", "subject_name", "object_name", "subject_type", "object_type")


@contextmanager
def open_graph(folder: Path, evidence: bool = True) -> Iterator[Database]:
    """The run, with the tables `nodes` and `edges`. The latter has the columns of the facts, and any evidence."""
    floor = read_summary(folder)["settings"]["candidate_floor"]
    with open_run(folder) as db:
        db.execute("CREATE TABLE cited AS SELECT row_number() OVER () AS place, * FROM facts")
        db.run("runs/nodes")
        if evidence or db.has("graph_nodes") or db.has("scores", "extra"):
            db.run("runs/citations", floor=floor)
        cited = f"sources, documents, sentences[:{BEST_SENTENCES}] AS sentences FROM cited JOIN citations USING (place)"
        db.execute(
            f"CREATE VIEW edges AS SELECT cited.* EXCLUDE (place), {cited if evidence else 'FROM cited'} ORDER BY place"
        )
        yield db


def graph_of(db: Database) -> "nx.MultiGraph[str]":
    """Undirected if every edge was given so. Nodes and edges that came from a graph have their own properties again."""
    import networkx as nx

    marked = "SELECT bool_and(contains(coalesce(extra, ''), '\"undirected\":true')) FROM statements_cited"
    graph: nx.MultiGraph[str] = nx.MultiGraph() if db.has("scores", "extra") and db.value(marked) else nx.MultiDiGraph()
    listed = dict(db.rows("SELECT name, list(properties ORDER BY merged, properties) FROM given_nodes GROUP BY name"))
    separator = SEPARATOR if any('"source_id"' in each[0] for each in listed.values()) else "\n"
    for name, shown, kind, other_names in db.rows("FROM nodes"):
        own = {"name": shown, "type": kind, "other_names": other_names}
        graph.add_nodes_from([(name, _merged(map(json.loads, listed.get(name, ())), separator) | _filled(own))])

    columns, given = list(db.columns("edges")), _given_edges(db, separator) if listed else {}
    for place, row in enumerate(db.rows("FROM edges"), 1):
        fact = dict(zip(columns, row, strict=True))
        key = fact["subject"], fact["object"], fact["relation"]
        # A graph's `weight` is the strength of an edge, which the ILP's is not.
        own = _filled({name: value for name, value in fact.items() if name not in (*_OF_NODES, "weight")})
        # Merged names can make one undirected edge of two facts.
        earlier = graph.get_edge_data(*key, default={})
        graph.add_edge(*key)
        graph.get_edge_data(*key).update(_merged([earlier, given.get(place, {}) | own], separator))
    return graph


def _given_edges(db: Database, separator: str) -> dict[int, Properties]:
    extras = (
        "SELECT place, list(extra ORDER BY extra) FILTER (extra IS NOT NULL) AS extras FROM statements_cited GROUP BY 1"
    )
    edges = {}
    for place, extra, sentences, documents in db.rows(
        f"SELECT place, extras, sentences, documents FROM ({extras}) JOIN citations USING (place)"
    ):
        edge = edges[place] = _merged(map(json.loads, extra or ()), separator)
        edge.pop("undirected", None)
        edge["description"] = separator.join(sentences)
        if separator == SEPARATOR and documents:
            edge["file_path" if "source_id" in edge else "source_id"] = separator.join(documents)
    return edges


def _merged(parts: Iterable[Properties], separator: str) -> Properties:
    """Weights add up, and texts and lists are joined. Of anything else, such as an id, the first stays."""
    merged: Properties = {}
    for part in parts:
        for key, value in _filled(part).items():
            before = merged.setdefault(key, None)
            if before is None:
                merged[key] = value
            elif isinstance(value, list) and isinstance(before, list):
                merged[key] = before + [each for each in value if each not in before]
            elif key in _SUMMED and isinstance(value, int | float) and isinstance(before, int | float):
                merged[key] = before + value
            elif key in _LISTED:
                merged[key] = separator.join(dict.fromkeys(f"{before}{separator}{value}".split(separator)))
    return merged


def _filled(properties: Properties) -> Properties:
    return {key: value for key, value in properties.items() if value not in (None, [], "")}
