"""Nested records give what a flat table would, whoever unnests them."""

import networkx as nx
import pandas as pd
import pytest

from efire import InputError

DATED = {"subject": "Ana", "relation": "runs", "object": "Acme", "start_date": "2001", "end_date": "2009", "conf": 0.2}
FIELDS = "subject, relation, object, score, valid_from, valid_to"
PLACED = "subject, relation, object, subject_type, document, sentence"
ANA = ("Ana", "works at", "Acme", "Person")


@pytest.mark.parametrize(
    "record",
    [
        DATED,
        {"id": "d1", "triples": [DATED]},
        {"subject": "Ana", "relation": "runs", "object": "Acme", "properties": dict(list(DATED.items())[3:])},
        {
            "relationships": [
                {
                    "source": {"id": "Ana"},
                    "target": {"id": "Acme"},
                    "type": "runs",
                    "properties": dict(list(DATED.items())[3:]),
                }
            ]
        },
    ],
)
def test_nested_fields_are_found_as_columns_are(ingested, save, record):
    assert ingested(save("m.jsonl", [record])).scores(FIELDS) == [("Ana", "runs", "Acme", 0.2, "2001", "2009")]


@pytest.mark.slow
def test_column_reaches_into_records_and_the_rest_is_named(ingested, save):
    triple = {
        "who": {"text": "Ana", "start": 0},
        "verb": "runs",
        "tail": "Acme",
        "properties": {"since": 2001, "page": 3},
    }
    path = save("m.jsonl", [{"gold": [DATED], "found": [triple], "cost": 1}])
    read = ingested(path, column="triples=found,subject=who.text,relation=verb,valid_from=since")
    assert read.scores(f"{FIELDS}, extra") == [("Ana", "runs", "Acme", 0.75, "2001", None, '{"page":3}')]
    assert "did not use who.start, page, gold, cost" in read.notes
    with pytest.raises(InputError, match=r"'gold' and 'found' each hold triples.*--column triples="):
        ingested(save("n.jsonl", [{"gold": [DATED], "found": [DATED]}]))
    with pytest.raises(InputError, match=r"no column 'subject' among .*who"):
        ingested(save("o.jsonl", [{"triples": [triple]}]))


def test_neo4j_graphrag_with_its_chunks(ingested, save):
    nodes = [
        {"id": "c1", "label": "Chunk", "properties": {"text": "Ana is at Acme.", "index": 0}},
        {"id": "c1:0", "label": "Person", "properties": {"name": "Ana"}},
        {"id": "c1:1", "label": "Org", "properties": {"name": "Acme"}},
    ]
    edges = [
        {"start_node_id": "c1:0", "end_node_id": end, "type": kind}
        for end, kind in (("c1:1", "works at"), ("c1", "FROM_CHUNK"))
    ]
    read = ingested(save("m.json", [{"nodes": nodes, "relationships": edges}]))
    assert read.scores(PLACED) == [(*ANA, None, "Ana is at Acme.")]
    assert "chunk of the text" in read.query("SELECT reason FROM skipped")[0][0]


def test_llamaindex_s_store_among_its_other_files(ingested, save):
    nodes = {
        "Ana": {"label": "Person", "name": "Ana"},
        "t": {"label": "text_chunk", "text": "Ana is at Acme.", "id_": "t"},
    }
    edge = {"label": "works at", "source_id": "Ana", "target_id": "Acme"}
    edge["properties"] = {"file_name": "a.txt", "triplet_source_id": "t"}
    store = {"nodes": nodes, "relations": {"key": edge}, "triplets": [["Ana", "works at", "Acme"]]}
    save("storage/docstore.json", [{"docstore/data": {}}])
    path = save("storage/property_graph_store.json", [store])
    assert ingested(path.parent).scores(PLACED) == [(*ANA, "a.txt", "Ana is at Acme.")]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.slow
def test_graphiti(ingested, save, together):
    nodes = [{"uuid": f"u-{name}", "name": name, "labels": ["Entity", "Person"]} for name in ("Ana", "Acme")]
    edge = {
        "uuid": "e",
        "source_node_uuid": "u-Ana",
        "target_node_uuid": "u-Acme",
        "name": "works at",
        "episodes": ["p"],
    }
    edge |= {"fact": "Ana is at Acme.", "valid_at": "2020-01-02T00:00:00Z", "invalid_at": None, "attributes": {}}
    path = save("m.jsonl", [{"nodes": nodes, "edges": [edge]}] if together else [*nodes, edge])
    assert ingested(path).scores(f"{PLACED}, valid_from[:10]") == [(*ANA, "p", "Ana is at Acme.", "2020-01-02")]


def test_an_id_that_no_node_has_is_no_name(ingested, save):
    edges = [{"source": "1", "target": target, "type": "r"} for target in ("3", "1999")]
    read = ingested(save("m.jsonl", [{"nodes": [{"id": "1", "name": "Ana"}], "edges": edges}]))
    assert read.scores("subject, object") == [("Ana", "1999")]
    assert read.query("SELECT reason FROM skipped") == [("no node has the id '3'.",)]


def test_every_spelling_of_no_relation(triples, save):
    spellings = ["NO_RELATION", "no-relation", "NoRelation", "No Relationship", "<none>", "null", "N.A.", "nominee"]
    assert triples(save("m.jsonl", [{"triples": [["a", each, "b"] for each in spellings]}])) == [("a", "nominee", "b")]


@pytest.mark.parametrize(
    ("kind", "expected"), [(nx.Graph, ("Ana", "Zoe", None)), (nx.DiGraph, ("Zoe", "Ana", "person"))]
)
@pytest.mark.slow
def test_graphml_edges_without_a_type(ingested, tmp_path, kind, expected):
    graph = kind()
    graph.add_node("Zoe", entity_type="person")
    graph.add_edge("Zoe", "Ana", description="They met.", weight=7.0, source_id="chunk-1")
    graph.add_edge("Zoe", "Bo", relation="knows")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    read = ingested(tmp_path / "g.graphml").scores("relation, subject, object, subject_type, sentence, document")
    assert read == [("knows", "Zoe", "Bo", "person", None, None), ("related_to", *expected, "They met.", "chunk-1")]


@pytest.mark.slow
def test_graphrag_s_folder(ingested, tmp_path):
    tables = {
        "relationships": {
            "source": ["ZOE"],
            "target": "ANA",
            "description": "They met.",
            "weight": 2.0,
            "text_unit_ids": [["u"]],
        },
        "entities": {"title": ["ANA", "ZOE"], "type": ["PERSON", ""]},
        "text_units": {"id": ["u"], "document_ids": [["d"]]},
        "documents": {"id": ["d"], "title": "a.txt"},
        "communities": {"id": [1]},
    }
    (folder := tmp_path / "output").mkdir()
    for name, columns in tables.items():
        pd.DataFrame(columns).to_parquet(folder / f"{name}.parquet")
    assert ingested(folder).scores(PLACED) == [("ANA", "related_to", "ZOE", "PERSON", "a.txt", "They met.")]


def test_edges_whose_type_is_in_an_unknown_column_are_refused(ingested, save):
    with pytest.raises(InputError, match="no column 'relation'"):
        ingested(save("m.csv", "source,target,verb\na,b,knows\n"))


def test_a_value_is_no_id_and_a_document_is_an_entity(triples, save):
    nodes = [{"id": 1, "name": "Ana"}, {"id": 2, "name": "Q3 report", "type": "Document"}]
    said = [["Ana", "children", "2"], ["Ana", "cars", 3], ["Bo", "cats", 1], [1, "WROTE", 2], [1, "FROM_DOCUMENT", 2]]
    assert triples(save("m.json", [{"entities": nodes, "triples": said}])) == [
        ("Ana", "children", "2"),
        ("Ana", "cars", "3"),
        ("Bo", "cats", "1"),
        ("Ana", "WROTE", "Q3 report"),
    ]


@pytest.mark.parametrize(
    ("key", "values", "target", "expected"),
    [
        ("born", (1950, 1950), "n2", ("Jo (n1)", "Jo (n2)")),
        ("born", (1950, 1990), "Acme", ("Jo (n1)", "Acme")),
        ("description", ("A cook", "A chef"), "Acme", ("Jo", "Acme")),
        ("start", (0, 40), "n2", ("Jo", "Jo")),
    ],
)
def test_namesakes_stay_apart_where_the_graph_shows_that_they_differ(triples, save, key, values, target, expected):
    nodes = [{"id": f"n{number}", "name": "Jo", key: value} for number, value in enumerate(values, 1)]
    graph = {"nodes": nodes, "edges": [{"source": "n1", "target": target, "type": "knows"}]}
    assert triples(save("m.json", [graph]), "subject, object") == [expected]
