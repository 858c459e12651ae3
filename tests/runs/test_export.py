import csv
import json
from urllib.parse import unquote

import pyoxigraph
import pytest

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
