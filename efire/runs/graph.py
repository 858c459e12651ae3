"""A run's facts as a graph: its nodes, its edges and their evidence."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from efire.engine.database import Database, identifier
from efire.runs.folder import open_run, read_summary

if TYPE_CHECKING:
    import networkx as nx

Properties = dict[str, Any]

BEST_SENTENCES, BATCH_ROWS = 3, 20_000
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


class Graph:
    """The open run's nodes and edges, one by one. Those that came from a graph have their own properties again."""

    def __init__(self, db: Database) -> None:
        self.db = db
        marked = "SELECT bool_and(contains(coalesce(extra, ''), '\"undirected\":true')) FROM statements_cited"
        self.directed = not (db.has("scores", "extra") and db.value(marked))
        listed = "SELECT name, list(properties ORDER BY merged, properties) FROM given_nodes GROUP BY name"
        self._listed = dict(db.rows(listed))
        self._separator = SEPARATOR if any('"source_id"' in each[0] for each in self._listed.values()) else "\n"

    def nodes(self) -> Iterator[tuple[str, Properties]]:
        for name, shown, kind, other_names in _streamed(self.db, "FROM nodes"):
            own = _filled({"name": shown, "type": kind, "other_names": other_names})
            given = self._listed.get(name)
            yield name, _merged(map(json.loads, given), self._separator) | own if given else own

    def edges(self) -> Iterable[tuple[str, str, Properties]]:
        if self.directed:
            return self._facts()
        # Merged names can make one undirected edge of two facts.
        alike = defaultdict(list)
        for subject, object_, own in self._facts():
            alike[*sorted((subject, object_)), own["relation"]].append((subject, object_, own))
        return ((*each[0][:2], _merged((own for *_, own in each), self._separator)) for each in alike.values())

    def _facts(self) -> Iterator[tuple[str, str, Properties]]:
        given = _given_edges(self.db, self._separator) if self._listed else {}
        # A graph's `weight` is the strength of an edge, which the ILP's is not.
        columns = [name for name in self.db.columns("edges") if name not in (*_OF_NODES, "weight")]
        facts = _streamed(self.db, f"SELECT subject, object, {', '.join(map(identifier, columns))} FROM edges")
        for place, (subject, object_, *row) in enumerate(facts, 1):
            own = {name: value for name, value in zip(columns, row, strict=True) if value or value == 0}
            yield subject, object_, _filled(given[place]) | own if place in given else own


def graph_of(db: Database) -> "nx.MultiGraph[str]":
    """Undirected if every edge was given so."""
    import networkx as nx

    graph = Graph(db)
    made: nx.MultiGraph[str] = nx.MultiDiGraph() if graph.directed else nx.MultiGraph()
    made.add_nodes_from(graph.nodes())
    for subject, object_, own in graph.edges():
        made.add_edge(subject, object_, own["relation"])
        made.get_edge_data(subject, object_, own["relation"]).update(own)
    return made


def _streamed(db: Database, query: str) -> Iterator[Any]:
    """No other query may run until all its rows are taken."""
    result = db.connection.execute(query)
    while rows := result.fetchmany(BATCH_ROWS):
        yield from rows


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
