"""GraphML, as LightRAG, NetworkX, Gephi and Neo4j write it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

from efire.engine.source import Source
from efire.errors import InputError
from efire.read.shapes import Record

_NUMBERS = {"int": int, "long": int, "float": float, "double": float}
# Gephi's and TinkerPop's names.
_USUAL = {"edgelabel": "label", "Edge Label": "label", "labelE": "label", "labelV": "type"}


def read_graphml(source: Source) -> Record:
    """As a record of `nodes` and `edges`, with their data as `properties`."""
    graph: Record = {"directed": False, "nodes": [], "edges": []}
    keys: dict[str, tuple[str, Any]] = {}
    defaults: dict[str, Record] = {"node": {}, "edge": {}}

    def data(key: str, text: str | None) -> tuple[str, Any]:
        name, kind = keys.get(key, (key, str))
        with suppress(ValueError, TypeError):
            return name, text and kind(text)
        return name, text

    for tag, element in _elements(source):
        if tag == "key":
            key = element.get("id", "")
            keys[key] = (
                _USUAL.get(name := element.get("attr.name", key), name),
                _NUMBERS.get(element.get("attr.type", ""), str),
            )
            for holder in defaults if element.get("for", "all") == "all" else defaults.keys() & {element.get("for")}:
                defaults[holder].update(data(key, each.text) for each in element.findall("{*}default"))
        elif tag == "graph":
            graph["directed"] = graph["directed"] or element.get("edgedefault") != "undirected"
        elif tag == "hyperedge":
            # It is listed among the skipped rows.
            graph["edges"].append(f"a hyperedge of {', '.join(end.get('node', '') for end in element)}")
        elif tag in defaults:
            given = [data(each.get("key", ""), each.text) for each in element.findall("{*}data") if not len(each)]
            own = {
                key: value
                for key, value in element.items()
                if key in ("source", "target") or (key, tag) == ("id", "node")
            }
            graph[f"{tag}s"].append(own | {"properties": _with_labels(element, tag, defaults[tag] | dict(given))})
            graph["directed"] |= element.get("directed") == "true"
            element.clear()
    if not keys and not graph["nodes"] and not graph["edges"]:
        raise InputError(f"{source.name} holds no graph. Save it again as GraphML, or leave it out.")
    return graph


def _with_labels(element: ElementTree.Element, tag: str, properties: Record) -> Record:
    """yEd has a label in its drawing, and Neo4j in an attribute, or several as in :Person:Actor."""
    drawn = next(element.iterfind(f"{{*}}data//{{*}}{tag.title()}Label"), None) if len(element) else None
    if label := element.get("label", "" if drawn is None else drawn.text or "").strip():
        properties.setdefault("label", label)
    if (labels := str(properties.get("labels", element.get("labels")))).startswith(":"):
        properties["labels"] = labels[1:].split(":")
    return properties


def _elements(source: Source) -> Iterator[tuple[str, ElementTree.Element]]:
    with source.open() as file:
        try:
            for _, element in ElementTree.iterparse(file):
                yield element.tag.rpartition("}")[2], element
        except ElementTree.ParseError as error:
            raise InputError(f"{source.name} is not valid GraphML ({error}). Save it again.") from None
