"""Each node is called by its name, however its tool saved it."""

import json

import pytest

from efire import InputError

TYPED = "subject, relation, object, subject_type"
ANA = [("Ana", "at", "Acme", "P")]
EDGE = {"source": "1", "target": "2", "type": "at"}
RECORDS = {
    "a title or a name among the properties": {
        "nodes": [
            {"id": "Ana", "type": "P", "properties": {"title": "CEO"}},
            {"id": "Acme", "properties": {"name": "A"}},
        ],
        "relationships": [{"source": {"id": "Ana"}, "target": {"id": "Acme"}, "type": "at"}],
    },
    "a label beside a type": {
        "nodes": [{"id": "ana", "label": "Ana", "type": "P"}, {"id": "organization_1", "label": "Acme"}],
        "edges": [{"source": "ana", "target": "organization_1", "label": "at"}],
    },
    "entity_id": {
        "entities": [{"entity_id": "1", "entity_name": "Ana", "entity_type": "P"}, {"entity_id": "2", "name": "Acme"}],
        "relations": [EDGE],
    },
    "whole numbers with a point": {
        "nodes": [{"id": 1.0, "name": "Ana", "type": "P"}, {"id": 2, "name": "Acme"}],
        "edges": [{"source": 1, "target": 2.0, "type": "at"}],
    },
    "nodes under a key of their own": {
        "concepts": [{"id": 1, "name": "Ana", "type": "P"}, {"id": 2, "name": "Acme"}],
        "relations": [EDGE],
    },
    "a node that lacks its name": {
        "nodes": [
            *({"id": id, "label": "P", "properties": {"name": name}} for id, name in (("1", "Ana"), ("2", "Acme"))),
            {"id": "3", "label": "Film", "properties": {}},
        ],
        "relationships": [EDGE, EDGE | {"target": "3"}],
    },
    "offsets": {
        "text": "Ana at Acme",
        "entities": [
            {"id": 1, "label": "P", "start_offset": 0, "end_offset": 3},
            {"id": 2, "label": "O", "start_offset": 7, "end_offset": 11},
        ],
        "relations": [{"from_id": 1, "to_id": 2, "type": "at"}, {"from_id": [0, 1], "to_id": 2, "type": "at"}],
    },
    "positions as text, with the relation last": {
        "entities": [{"name": "Ana", "type": "P"}, {"name": "Acme"}],
        "relations": [["0", "1", "at"]],
    },
    "Cytoscape": {
        "elements": {
            "nodes": [{"data": {"id": "1", "name": "Ana", "type": "P"}}, {"data": {"id": "2", "name": "Acme"}}],
            "edges": [{"data": EDGE}],
        }
    },
    "triples as text": {"triples": json.dumps([{"head": "Ana", "head_type": "P", "relation": "at", "tail": "Acme"}])},
    "keys and values": {
        "triples": [{"s": "Ana", "r": "at", "o": "Acme", "properties": [{"key": "subject_type", "value": "P"}]}]
    },
    "ReLiK's other key": {"triples": [[[0, 3, "P", "Ana"], "at", [7, 11, "O", "Acme"], 0.9]]},
}


@pytest.mark.parametrize("name", RECORDS)
def test_records(triples, save, name):
    assert triples(save("m.json", [RECORDS[name]]), TYPED, optional=["subject_type"]) == ANA


def test_a_year_among_names_is_a_node(triples, save):
    record = {"nodes": [{"id": "Ana"}, {"id": "1999"}], "edges": [EDGE | {"source": "Ana", "target": "1999"}]}
    assert triples(save("m.json", [record])) == [("Ana", "at", "1999")]


def test_graphiti_s_nodes_need_their_edges(triples, save):
    with pytest.raises(InputError, match=r"nodes\.json: it holds Graphiti's nodes and no edge"):
        triples(save("nodes.json", [{"uuid": "u", "name": "Ana", "labels": ["Entity"]}]))


GRAPHML = {
    "Neo4j": """<node id="n0" labels=":P:__Entity__"><data key="id">Ana</data></node>
        <node id="n1"><data key="name">Acme</data></node><edge source="n0" target="n1" label="at"/>""",
    "TinkerPop": """<node id="1"><data key="v">P</data><data key="name">Ana</data></node>
        <node id="2"><data key="name">Acme</data></node><edge source="1" target="2"><data key="e">at</data></edge>""",
    "yEd": """<node id="n0"><data key="type">P</data>
        <data key="d"><y:Shape><y:NodeLabel>Ana</y:NodeLabel></y:Shape></data>
        </node><node id="n1"><data key="d"><y:Shape><y:NodeLabel>Acme</y:NodeLabel></y:Shape></data></node>
        <edge source="n0" target="n1"><data key="d"><y:Line><y:EdgeLabel>at</y:EdgeLabel></y:Line></data></edge>""",
}


def graphml(body):
    return f"""<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
        <key id="v" attr.name="labelV"/><key id="e" attr.name="labelE"/>
        <graph edgedefault="undirected">{body}</graph></graphml>"""


@pytest.mark.parametrize("tool", GRAPHML)
def test_graphml(triples, save, tool):
    assert triples(save("g.graphml", graphml(GRAPHML[tool])), TYPED, optional=["subject_type"]) == ANA


def test_an_edge_keeps_a_direction_of_its_own(triples, save):
    path = save("g.graphml", graphml('<edge source="Zoe" target="Ana" directed="true"/>'))
    assert triples(path) == [("Zoe", "related_to", "Ana")]
