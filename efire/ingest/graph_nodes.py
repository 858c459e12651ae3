"""Keep what a graph says of its nodes, so that an export can give it back."""

from pydantic_core import to_json

from efire.engine.database import exact_path
from efire.engine.source import Source
from efire.engine.steps import Work, step
from efire.read.grid import load_entries
from efire.read.keys import NAMING, keyed
from efire.read.nodes import Nodes
from efire.read.sources import PARQUET, companions
from efire.read.tables import blaming


def has_nodes(source: Source) -> bool:
    return source.suffix == ".graphml" or (source.suffix in PARQUET and bool(companions(source.file)))


@step(may_read=NAMING, writes="graph_nodes")
def read_nodes(work: Work, source: Source) -> None:
    """Read the nodes of a GraphML file, or GraphRAG's entities."""
    db = work.db
    db.run("read/cell_macros")
    with blaming(source):
        if source.suffix == ".graphml":
            from efire.read.graphml import read_graphml

            graph = read_graphml(source)
            nodes = Nodes.of(listed := graph["nodes"])
            nodes.separate((edge.get("source"), edge.get("target"), edge) for edge in graph["edges"])
            ends = ((nodes.by_key[str(node.get("id"))], node["properties"]) for node in listed if "id" in node)
            cells = [(end.get("id") or end.get("name"), end.get("type"), to_json(own).decode()) for end, own in ends]
            load_entries(db, ((0, None, None, *each) for each in cells), 3)
            rows = "SELECT c0, c1, c2 FROM cells"
        else:
            table = f"read_parquet({exact_path(companions(source.file)[0])}, hive_partitioning = false)"
            rows = f"SELECT coalesce(*COLUMNS('^(title|name)$')), to_json(t) ->> 'type', to_json(t) FROM {table} t"
        named = f"(SELECT trimmed(a) AS key, trimmed(b) AS type, c::VARCHAR AS properties FROM ({rows}) t(a, b, c))"
        db.execute(f"CREATE VIEW graph_nodes AS FROM {keyed(db, named, ['key'], ())} WHERE key IS NOT NULL")
        work.save("graph_nodes")
