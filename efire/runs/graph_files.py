"""Write a graph as GraphML, or as GraphRAG's tables."""

import io
import re
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

import networkx as nx
import pyarrow as pa
import pyarrow.parquet as pq

from efire.read.own_output import SIGNATURE
from efire.runs.graph import Properties

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TEXT, _TEXTS, _COUNT = pa.string(), pa.list_(pa.string()), pa.int64()
_NUMBERED = {"id": _TEXT, "human_readable_id": _COUNT}
_DESCRIBED = {"description": _TEXT, "text_unit_ids": _TEXTS}
ENTITIES = (
    _NUMBERED
    | {"title": _TEXT, "type": _TEXT}
    | _DESCRIBED
    | {"frequency": _COUNT, "degree": _COUNT, "other_names": _TEXTS}
)
RELATIONSHIPS = (
    _NUMBERED | {"source": _TEXT, "target": _TEXT} | _DESCRIBED | {"weight": pa.float64(), "combined_degree": _COUNT}
)
RELATIONSHIPS |= {"relation": _TEXT, "score": pa.float64(), "sources": _TEXTS, "documents": _TEXTS}


def write_graphml(graph: "nx.MultiGraph[str]", path: Path) -> None:
    """GraphML has no lists, so their items are lines."""

    def plain(value: Any) -> Any:
        text = "\n".join(map(str, value)) if isinstance(value, list) else value
        return text if isinstance(text, int | float) else _NOT_XML.sub("\ufffd", str(text))

    def data(properties: Properties) -> Properties:
        return {key: plain(value) for key, value in properties.items()}

    flat = type(graph)()
    flat.add_nodes_from((plain(name), data(own)) for name, own in graph.nodes(data=True))
    for number, (source, target, own) in enumerate(graph.edges(data=True)):
        edge = plain(source), plain(target), f"e{number}"
        flat.add_edge(*edge)
        flat.get_edge_data(*edge).update(data(own))
    nx.write_graphml_xml(flat, written := io.BytesIO(), infer_numeric_types=True)
    path.write_bytes(written.getvalue().replace(b"\n", f"\n<!-- {SIGNATURE} -->\n".encode(), 1))


def write_graphrag(graph: "nx.MultiGraph[str]", entities: Path, relationships: Path) -> None:
    """Ids that GraphRAG gave are kept, so that its embeddings still apply."""
    degree = {name: len(set(nx.all_neighbors(graph, name))) for name in graph}
    nodes = [
        {"id": _id(name), "type": "", "description": own["name"], "text_unit_ids": [], "frequency": 1}
        | own
        | {"title": name, "degree": degree[name]}
        for name, own in graph.nodes(data=True)
    ]
    edges = []
    for source, target, own in graph.edges(data=True):
        triple = graph.nodes[source]["name"], own["relation"], graph.nodes[target]["name"]
        words = " ".join(own.get("sentences", triple))
        usual = {"id": _id(source, own["relation"], target), "description": words, "text_unit_ids": []}
        ends = {"source": source, "target": target, "combined_degree": degree[source] + degree[target]}
        edges.append(usual | {"weight": max(own.get("mentions", 1), 1)} | own | ends)
    for rows, columns, path in ((nodes, ENTITIES, entities), (edges, RELATIONSHIPS, relationships)):
        numbered = [row | {"id": str(row["id"]), "human_readable_id": number} for number, row in enumerate(rows)]
        pq.write_table(pa.Table.from_pylist(numbered, pa.schema(columns, {"creator": SIGNATURE})), path)


def _id(*names: str) -> str:
    return str(uuid5(NAMESPACE_URL, "\x1f".join(names)))
