"""Write a graph as GraphML, or as GraphRAG's tables."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable
from itertools import islice, starmap
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

import pyarrow as pa
import pyarrow.parquet as pq

from efire.read.own_output import SIGNATURE
from efire.runs.graph import BATCH_ROWS, Graph, Properties

_SPECIAL = re.compile('([&<>"\t\n\r])|[\x00-\x1f\ufffe\uffff]')
_XML_TYPES: dict[str, set[type]] = {"boolean": {bool}, "long": {int}, "double": {int, float}}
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


def write_graphml(graph: Graph, path: Path) -> None:
    """GraphML has no lists, so their items are lines. Its keys come first, and are known last."""
    keys: dict[tuple[str, str], tuple[str, set[type]]] = {}

    def data(holder: str, properties: Properties) -> str:
        parts = []
        for name, value in properties.items():
            key, kinds = keys.get((holder, name)) or keys.setdefault((holder, name), (f"d{len(keys)}", set()))
            kinds.add(kind := type(value))
            text = str(value).lower() if kind is bool else value if kind in (int, float) else _escaped(value)
            parts.append(f'<data key="{key}">{text}</data>')
        return "".join(parts)

    with tempfile.TemporaryFile("w+", encoding="utf-8", dir=path.parent) as body:
        body.writelines(f'<node id="{_escaped(name)}">{data("node", own)}</node>\n' for name, own in graph.nodes())
        body.writelines(
            f'<edge id="e{number}" source="{_escaped(source)}" target="{_escaped(target)}">{data("edge", own)}</edge>\n'
            for number, (source, target, own) in enumerate(graph.edges())
        )
        body.seek(0)
        with path.open("w", encoding="utf-8") as file:
            file.write(f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {SIGNATURE} -->\n')
            file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
            for (holder, name), (key, kinds) in keys.items():
                kind = next((each for each, allowed in _XML_TYPES.items() if kinds <= allowed), "string")
                file.write(f'<key id="{key}" for="{holder}" attr.name="{_escaped(name)}" attr.type="{kind}"/>\n')
            file.write(f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n')
            shutil.copyfileobj(body, file)
            file.write("</graph>\n</graphml>\n")


def _escaped(value: Any) -> str:
    """XML cannot hold most control characters."""
    text = "\n".join(map(str, value)) if type(value) is list else str(value)
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0]) if found[1] else 0xFFFD};", text)


def write_graphrag(graph: Graph, entities: Path, relationships: Path) -> None:
    """Ids that GraphRAG gave are kept, so that its embeddings still apply."""
    neighbours = "SELECT subject, object FROM cited UNION SELECT object, subject FROM cited"
    degree = Counter(dict(graph.db.rows(f"SELECT subject, count(*) FROM ({neighbours}) GROUP BY subject")))
    shown = dict(graph.db.rows("SELECT name, shown FROM nodes WHERE shown <> name"))

    def node(name: str, own: Properties) -> Properties:
        usual = {"id": _id(name), "type": "", "description": own["name"], "text_unit_ids": [], "frequency": 1}
        return usual | own | {"title": name, "degree": degree[name]}

    def edge(source: str, target: str, own: Properties) -> Properties:
        words = " ".join(
            own.get("sentences") or (shown.get(source, source), own["relation"], shown.get(target, target))
        )
        usual = {"id": _id(source, own["relation"], target), "description": words, "text_unit_ids": []}
        ends = {"source": source, "target": target, "combined_degree": degree[source] + degree[target]}
        return usual | {"weight": max(own.get("mentions", 1), 1)} | own | ends

    _write_table(starmap(node, graph.nodes()), ENTITIES, entities)
    _write_table(starmap(edge, graph.edges()), RELATIONSHIPS, relationships)


def _write_table(rows: Iterable[Properties], columns: dict[str, pa.DataType], path: Path) -> None:
    numbered = (row | {"id": str(row["id"]), "human_readable_id": number} for number, row in enumerate(rows))
    with pq.ParquetWriter(path, schema := pa.schema(columns, {"creator": SIGNATURE})) as writer:
        while batch := list(islice(numbered, BATCH_ROWS)):
            writer.write_table(pa.Table.from_pylist(batch, schema))


def _id(*names: str) -> str:
    return str(uuid5(NAMESPACE_URL, "\x1f".join(names)))
