import csv
import json
from pathlib import Path
from urllib.parse import unquote

import networkx as nx
import pandas as pd
import pyoxigraph
import pytest
import rdflib
from rdflib.namespace import PROV, RDF, SKOS, XSD

import efire
from efire.cli import main
from tests.constraints.helpers import build, refusal, triples

NAMES = [
    'say "hi"',
    "a,b;c",
    "two\nlines",
    "=1+1",
    "São Paulo",
    "50%20",
    "<x>",
    "..",
    "back\\slash",
    "007",
    "http://a b",
]
FACTS = {(name, "is near/in", "NA") for name in NAMES}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "out"
    efire.resolve(triples(sorted(FACTS)), method="efire").save(out)
    return out


def export(run, to, *options):
    assert main(["export", str(run), "--to", str(to), *options]) == 0
    return to


def read_rdf(path):
    return {tuple(node.value for node in quad.triple) for quad in pyoxigraph.parse(path=path)}


@pytest.mark.parametrize("name", ["graph.nt", "graph.ttl"])
def test_rdf_is_valid_and_loses_no_name(run, tmp_path, name):
    read = read_rdf(export(run, tmp_path / name, "--base", "https://kb.example/x"))
    labels = {iri: label for iri, predicate, label in read if predicate.endswith("#label")}
    facts = {row for row in read if row[1].startswith("https://kb.example/x/relation/")}
    assert {tuple(unquote(iri.rpartition("/")[2]) for iri in row) for row in facts} == FACTS
    assert {(labels[s], "is near/in", labels[o]) for s, _, o in facts} == FACTS


def test_iris_and_freebase_ids_keep_their_identity_and_display_names_are_labels(tmp_path):
    mentions = triples([("/m/0abc", "/people/person/nationality", "http://a.org/Peru")]).assign(subject_name="Ada")
    efire.resolve(mentions, method="efire").save(tmp_path / "out")
    ns = "http://rdf.freebase.com/ns/"
    assert read_rdf(export(tmp_path / "out", tmp_path / "graph.nt")) == {
        (f"{ns}m.0abc", f"{ns}people.person.nationality", "http://a.org/Peru"),
        (f"{ns}m.0abc", "http://www.w3.org/2000/01/rdf-schema#label", "Ada"),
    }


def test_an_export_comes_back_as_a_kb(run, tmp_path):
    assert build(tmp_path, sorted(FACTS), kb=export(run, tmp_path / "graph.ttl")).rows("FROM kb") == FACTS


def test_json_lines(run, tmp_path):
    rows = list(map(json.loads, export(run, tmp_path / "facts.jsonl").read_text("utf-8").splitlines()))
    assert {(row["subject"], row["relation"], row["object"]) for row in rows} == FACTS
    assert {row["rank"] for row in rows} == {1}


@pytest.mark.parametrize(("name", "prefix"), [("graph.neo4j", "graph.neo4j/"), ("graph.csv", "graph.")])
def test_neo4j(run, tmp_path, name, prefix):
    export(run, tmp_path / name)
    with (tmp_path / f"{prefix}nodes.csv").open(encoding="utf-8", newline="") as file:
        assert sorted(row["id:ID"] for row in csv.DictReader(file)) == sorted([*NAMES, "NA"])
    with (tmp_path / f"{prefix}edges.csv").open(encoding="utf-8", newline="") as file:
        edges = list(csv.DictReader(file))
    assert {(row[":START_ID"], row[":TYPE"], row[":END_ID"]) for row in edges} == FACTS
    assert {row["rank:long"] for row in edges} == {"1"}


def test_a_refusal_leaves_an_earlier_export(run, tmp_path, capsys):
    before = export(run, tmp_path / "graph.nt").read_bytes()
    assert "not an IRI" in refusal(capsys, "export", run, "--to", tmp_path / "graph.nt", "--base", "my graph")
    assert ".jsonl" in refusal(capsys, "export", run, "--to", tmp_path / "graph.pdf")
    assert "summary.json" in refusal(capsys, "export", tmp_path, "--to", tmp_path / "graph.nt")
    assert (tmp_path / "graph.nt").read_bytes() == before


@pytest.fixture(scope="module")
def sourced(tmp_path_factory):
    columns = ["subject", "relation", "object", "score", "source", "document", "sentence", "subject_type"]
    rows = [("Ada", "born_in", "London", 0.9 - n / 10, f"m{n % 2}", "d1", f"Text; {n}.", "Person") for n in range(4)]
    rows += [("Ada", "born_in", "London", 0.01, "unsure", "d2", "Noise.", "Person")]
    values = {"born": ["1815-12-10", "1815"], "died": ["27 November 1852"], "height": ["1.65"], "children": ["3"]}
    values |= {"read": ["1984", "Emma", "Ulysses"], "code": ["007", "/usr/local/bin", "g/100ml"]}
    rows += [("A. Lovelace", relation, value, 0.9, *[None] * 4) for relation in values for value in values[relation]]
    aliases = pd.DataFrame({"alias": ["A. Lovelace"], "name": ["Ada"]})
    out = tmp_path_factory.mktemp("sourced") / "out"
    efire.resolve(pd.DataFrame(rows, columns=columns), entity_aliases=aliases, method="efire").save(out)
    return out


EVIDENCE = {"sources": ["m0", "m1"], "documents": ["d1"], "sentences": ["Text; 0.", "Text; 1.", "Text; 2."]}


def test_json_lines_and_networkx_carry_the_evidence(sourced, tmp_path):
    facts = pd.read_json(export(sourced, tmp_path / "facts.jsonl"), lines=True).set_index("relation")
    assert facts.loc["born_in", list(EVIDENCE)].to_dict() == EVIDENCE
    assert "Text" not in export(sourced, tmp_path / "bare.jsonl", "--no-evidence").read_text()
    graph = efire.Result(sourced).to_networkx()
    assert graph.nodes["Ada"] == {"name": "Ada", "type": "Person", "other_names": ["A. Lovelace"]}
    assert EVIDENCE.items() <= graph["Ada"]["London"]["born_in"].items()
    assert not graph.has_edge("London", "Ada")


def test_neo4j_has_labels_other_names_and_evidence(sourced, tmp_path):
    folder = export(sourced, tmp_path / "graph.neo4j")
    assert pd.read_csv(folder / "nodes.csv", index_col=0).loc["Ada"].tolist() == ["Ada", "Entity;Person", "A. Lovelace"]
    edge = pd.read_csv(folder / "edges.csv").set_index(":TYPE").loc["born_in"]
    assert (edge["sources:string[]"], edge["sentences:string"].split("\n")) == ("m0;m1", EVIDENCE["sentences"])


def test_rdf_has_typed_values_and_on_request_the_evidence(sourced, tmp_path):
    ours = rdflib.Namespace("https://example.org/")
    plain = rdflib.Graph().parse(export(sourced, tmp_path / "plain.nt"))
    ada = ours["entity/Ada"]
    objects = {(unquote(o.removeprefix(ours["entity/"])), getattr(o, "datatype", None)) for o in plain.objects(ada)}
    dates = {("1815-12-10", XSD.date), ("1815", XSD.gYear), ("1852-11-27", XSD.date)}
    assert dates | {("1.65", XSD.decimal), ("3", XSD.integer)} <= objects
    assert {(name, None) for name in ("1984", "007", "/usr/local/bin", "g/100ml")} <= objects
    assert (plain.value(ada, RDF.type), str(plain.value(ada, SKOS.altLabel))) == (ours["type/Person"], "A. Lovelace")
    graph = rdflib.Graph().parse(export(sourced, tmp_path / "graph.ttl", "--evidence"))
    statement = graph.value(None, RDF.object, ours["entity/London"])
    assert set(graph.objects(statement, PROV.wasAttributedTo)) == {ours["source/m0"], ours["source/m1"]}
    assert sorted(map(str, graph.objects(statement, PROV.wasDerivedFrom / PROV.value))) == EVIDENCE["sentences"]
    assert (None, RDF.type, RDF.Statement) not in plain


def test_graphml_loses_no_name(run, tmp_path):
    graph = nx.read_graphml(export(run, tmp_path / "graph.graphml"))
    assert {(subject, own["relation"], object_) for subject, object_, own in graph.edges(data=True)} == FACTS


@pytest.mark.slow
def test_a_cleaned_graph_goes_back_where_it_came_from(tmp_path):
    given = nx.Graph()
    for name in ("Zoe", "Z.", "Ana", "Alone"):
        given.add_node(name, entity_type="person", description=f"About {name}", source_id=f"c-{name}")
    for name in ("Zoe", "Z."):
        given.add_edge(name, "Ana", weight=2.0, description=f"{name} met Ana.", source_id=f"c-{name}")
    nx.write_graphml(given, tmp_path / "given.graphml")
    merges = pd.DataFrame([["entity", "Z.", "Zoe", "yes"]], columns=["kind", "name", "other", "same"])
    efire.resolve(tmp_path / "given.graphml", merges=merges).save(tmp_path / "out")
    graph = nx.read_graphml(export(tmp_path / "out", tmp_path / "back.graphml"))
    assert (type(graph), set(graph)) == (nx.Graph, {"Zoe", "Ana", "Alone"})
    assert (graph.nodes["Zoe"]["description"], graph.nodes["Zoe"]["other_names"]) == ("About Zoe<SEP>About Z.", "Z.")
    edge = graph["Zoe"]["Ana"]
    assert (edge["weight"], edge["source_id"]) == (4, "c-Z.<SEP>c-Zoe")
    assert edge["description"] == "Z. met Ana.<SEP>Zoe met Ana."

    folder = export(tmp_path / "out", tmp_path / "back.graphrag")
    assert pd.read_parquet(folder / "entities.parquet").set_index("title").degree.to_dict() == dict(graph.degree)
    [row] = pd.read_parquet(folder / "relationships.parquet").itertuples()
    assert ({row.source, row.target}, row.weight, row.combined_degree) == ({"Ana", "Zoe"}, 4, 2)


@pytest.mark.parametrize("name", ["g.ttl", "g.neo4j", "g.graphrag"])
@pytest.mark.slow
def test_a_run_of_the_first_release_is_exported(tmp_path, capsys, name):
    released = Path(__file__).parents[1] / "released" / "0.1.0"
    export(released, tmp_path / name, "--evidence")
    assert f"Wrote {len(pd.read_parquet(released / 'facts.parquet')):,} facts" in capsys.readouterr().out


def test_an_amount_is_no_year(tmp_path):
    years = ["birthYear", "year of birth", "YEAR_FOUNDED", "/film/release_date"]
    amounts = ["salary per year", "visitorsPerYear", "fiscal year revenue", "sales_last_year", "sales year to date"]
    rows = [("Ana", relation, str(1990 + place)) for place, relation in enumerate(years + amounts)]
    facts = pd.DataFrame([*rows, ("Bo", "birthYear", "5000")], columns=["subject", "relation", "object"])
    efire.resolve(facts, method="efire").save(tmp_path / "out")
    graph = rdflib.Graph().parse(export(tmp_path / "out", tmp_path / "graph.nt"))
    kinds = {str(each): each.datatype for each in graph.objects() if getattr(each, "datatype", None)}
    expected = {value: XSD.gYear if relation in years else XSD.integer for _, relation, value in rows}
    assert kinds == expected | {"5000": XSD.integer}
