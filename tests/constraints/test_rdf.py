"""RDF means what its standards say."""

import gzip
import random

import numpy as np
import pandas as pd
import pytest
import yaml

import efire
from efire.cli import main
from efire.constraints.conflicts import Triples
from efire.constraints.slots import DECLARED, Slots
from tests.cases import triples_of
from tests.constraints.helpers import build, learn, refusal, triples, world, write
from tests.constraints.test_files import n_triples, openke
from tests.constraints.test_schema import turtle

SKOS = "<http://www.w3.org/2004/02/skos/core#altLabel>"


def status(*arguments):
    return main(list(map(str, arguments)))


def saved(folder, frame, name="facts.csv"):
    frame.to_csv(folder / name, index=False)
    return folder / name


@pytest.mark.slow
def test_a_shape_binds_only_its_targets(tmp_path):
    shapes = """:P sh:targetClass :Person; sh:property [sh:path :address; sh:maxCount 1] .
        :C sh:targetClass :Company; sh:property [sh:path :ceo; sh:class :Person] .
        :Person owl:disjointWith :Company ."""
    rows = [(name, "address", street) for name in ("Acme", "Ana") for street in ("Mill St", "Dock Rd")]
    mentions = triples([*rows, ("Acme", "ceo", "Ana")]).assign(score=[0.9, 0.9, 0.9, 0.8, 0.9])
    mentions["subject_type"] = mentions.subject.map({"Acme": "Company", "Ana": "Person"})
    result = efire.resolve(mentions, constraints=turtle(tmp_path, shapes), method="efire")
    assert triples_of(result.rejected) == [("Ana", "address", "Dock Rd")]


def test_one_shape_never_cancels_another_even_from_another_file(tmp_path):
    one = turtle(tmp_path, ":A sh:targetClass :Person; sh:property [sh:path :born; sh:maxCount 1] .", "a.ttl")
    other = turtle(tmp_path, ":B sh:targetClass :Person; sh:property [sh:path :born; sh:class :Place] .", "b.ttl")
    assert learn(tmp_path, one, other) == {"S-unique born"}


@pytest.mark.slow
def test_a_functional_property_holds_across_files_and_against_the_kb(tmp_path):
    one = turtle(tmp_path, ":born a owl:FunctionalProperty .", "a.ttl")
    other = turtle(tmp_path, ":birthplaceOf owl:inverseOf :born .", "b.ttl")
    assert learn(tmp_path, one, other) == {"S-unique born", "O-unique birthplaceOf", "S=O born birthplaceOf"}
    rows = [("Ana", "born", "Oslo"), ("Oslo", "birthplaceOf", "Ana"), ("Cork", "birthplaceOf", "Ben")]
    facts = saved(tmp_path, triples([*rows, ("Ben", "born", "Rome"), ("Cy", "born", "Lima"), ("Di", "born", "Lima")]))
    kb = saved(tmp_path, triples([("Lima", "birthplaceOf", "Cy"), ("Kyiv", "birthplaceOf", "Di")]), "kb.csv")
    assert (
        status("check", facts, "--constraints", tmp_path / "learnt.tsv", "--kb", kb, "--out", tmp_path / "o.csv") == 1
    )
    assert pd.read_csv(tmp_path / "o.csv").row.tolist() == [4, 5, 7]


@pytest.mark.parametrize("seed", range(3))
def test_agreeing_slots_conflict_just_where_their_values_differ(seed):
    rows = random.Random(seed).sample([(s, r, o) for s in range(2) for r in range(2) for o in range(9)], 20)
    slots = Slots(np.array([1, 0, 2, 0]), np.diag([0, DECLARED, DECLARED]).astype(np.uint8), np.array([[1, 2]]))
    problem = Triples(slots, *np.array(rows).T, np.zeros(len(rows), bool)).problem
    for place, (subject, _, value) in enumerate(rows):
        expected = [other[0] == subject and other[2] != value for other in rows]
        assert problem.opposed(np.arange(len(rows)) == place).tolist() == expected


@pytest.mark.slow
def test_same_as_and_other_labels_are_aliases(tmp_path):
    kb = turtle(tmp_path, f":born a owl:FunctionalProperty . :NYC owl:sameAs :New_York . :NYC {SKOS} 'Big Apple' .")
    mentions = triples([("Ana", "born", place) for place in ("NYC", "New_York", "Big Apple")])
    assert status("check", saved(tmp_path, mentions), "--kb", kb) == 0
    result = efire.resolve(mentions, kb=kb, merge="off")
    assert (result.facts.mentions.tolist(), len(result.rejected)) == ([3], 0)


@pytest.mark.slow
def test_labels_annotations_and_what_is_said_of_a_class(tmp_path):
    kb = f""":Q1 :capital :Q2 ; rdfs:label "United Realm"@en, "UR"@en-gb ; owl:versionInfo 1 ; a rdfs:Resource .
        :Q2 rdfs:label "Lyon"@mul, "Lione"@it . :Q3 :capital :Q4 ; {SKOS} "Ruritania"@en, "Lyon"@en ; a owl:Class .
        :Q4 rdfs:label "Aa"@en-gb, "Strelsau"@en . :capital a owl:ObjectProperty ; :editor "Bo" ."""
    facts = [("UR", "capital", "Lyon"), ("Ruritania", "capital", "Strelsau")]
    assert build(tmp_path, facts, kb=turtle(tmp_path, kb)).rows("FROM kb") == set(facts)


@pytest.mark.slow
def test_what_schema_org_expects_is_drafted_and_not_enforced(tmp_path, capsys):
    text = """@prefix s: <https://schema.org/> .
        s:owns s:domainIncludes s:Person, s:Organization; s:rangeIncludes s:Product ."""
    ontology = turtle(
        tmp_path, text + " s:Person owl:disjointWith s:Product . s:Organization owl:disjointWith s:Product ."
    )
    assert learn(tmp_path, ontology) == set()
    assert "are not enforced" in capsys.readouterr().err
    assert status("learn", ontology, "--out", tmp_path / "draft.yaml") == 0
    relations = yaml.safe_load((tmp_path / "draft.yaml").read_text())["relations"]
    assert relations == {"owns": {"subject": ["Organization", "Person"], "object": "Product"}}


@pytest.mark.slow
def test_a_bad_line_is_skipped_and_listed(tmp_path):
    kb = write(
        tmp_path / "kb.nt", n_triples(world(4)[:2]) + '<http://a> <http://b> "open .\n' + n_triples(world(4)[2:])
    )
    assert status("learn", kb, "--skip-bad-rows", "--out", tmp_path / "c.tsv") == 0
    result = efire.resolve(triples(world(4)), kb=kb, skip_bad_rows=True, method="efire")
    assert (result.query("FROM skipped").row.tolist(), len(result.query("FROM kb"))) == ([3], len(world(4)))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("deep.jsonld", b'{"http://a":' * 20_000 + b"1" + b"}" * 20_000, "limit of 200 levels"),
        ("long.nt.gz", gzip.compress(b'<http://a> <http://b> "' + b"x" * 17_000_000, 1), "limit of 16,777,216 bytes"),
        ("deep.toml", b"kb = " + b"[" * 20_000, "nested too deeply"),
        ("deeper.toml", b"kb = " + b"[" * 50 + b"]" * 50, "nested too deeply"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_limits(tmp_path, capsys, name, content, cause):
    (tmp_path / name).write_bytes(content)
    given = ["--config"] * name.endswith("toml") + [tmp_path / name]
    assert cause in refusal(capsys, "learn", *given, "--out", tmp_path / "c.tsv")


@pytest.mark.slow
def test_check_uses_type_columns(tmp_path):
    schema = write(tmp_path / "s.yaml", "relations: {born: {subject: Person, object: City}, likes: {}}")
    facts = triples([("Ada", "born", "Rome"), ("Oslo", "born", "Rome"), ("Bo", "likes", "Rome")])
    facts = saved(tmp_path, facts.assign(subject_type=["person", "City", "Person; City"]))
    assert status("check", facts, "--constraints", schema, "--out", tmp_path / "o.csv") == 1
    found = pd.read_csv(tmp_path / "o.csv")
    assert found[["row", "constraint", "rival_object"]].values.tolist() == [
        [3, "S-type", "City"],
        [4, "disjoint", "Person"],
    ]


@pytest.mark.slow
def test_check_takes_a_folder_of_any_formats(tmp_path):
    (folder := tmp_path / "graph").mkdir()
    for name, place in (("a.nt", "Rome"), ("b.ttl", "Oslo")):
        write(folder / name, n_triples([("Ada", "born", place)]))
    rules = write(tmp_path / "c.csv", "kind,relation\nS-unique,born\n")
    assert status("check", folder, "--constraints", rules, "--out", tmp_path / "o.csv") == 1
    assert pd.read_csv(tmp_path / "o.csv").rival_file.tolist() == [str(folder / "b.ttl"), str(folder / "a.nt")]


@pytest.mark.slow
def test_gold_may_be_whatever_a_kb_may(tmp_path):
    facts = world(4)
    (tmp_path / "openke").mkdir()
    golds = write(tmp_path / "gold.nt", n_triples(facts)), openke(tmp_path / "openke", facts)
    result = efire.resolve(triples(facts), gold=golds[0], method="efire")
    assert [result.summary["metrics"]["f1"], *(result.evaluate(gold)["f1"] for gold in golds)] == [1, 1, 1]


@pytest.mark.slow
def test_gold_and_labels_that_miss_by_their_spelling_are_named(tmp_path, capsys):
    facts = triples([("Acme Works", "ceo", "Ann"), ("Globex", "ceo", "Bo")])
    gold, labels = triples([("Acme\xa0Works", "ceo", "Ann")]), triples([("GLOBEX", "ceo", "Bo")]).assign(correct="no")
    given = ["--gold", saved(tmp_path, gold, "g.csv"), "--labels", saved(tmp_path, labels, "l.csv")]
    for command in (["evaluate"], ["resolve", "--method", "efire", "--out", tmp_path / "out"]):
        assert status(*command, saved(tmp_path, facts), *given) == 0
        said = capsys.readouterr().err
        assert "1 of the gold facts miss only by case" in said and "'GLOBEX' misses 'Globex'" in said


@pytest.mark.parametrize("relation", ["place of birth", "born in", "P19", "http://www.wikidata.org/entity/P19"])
@pytest.mark.slow
def test_wikidata_s_properties_go_by_their_labels(tmp_path, relation):
    spaces = {"wd": "entity/", "wdt": "prop/direct/", "p": "prop/", "ps": "prop/statement/"}
    prefixes = "".join(f"@prefix {name}: <http://www.wikidata.org/{path}> . " for name, path in spaces.items())
    facts = """wd:Q1 rdfs:label "Ada"@en; wdt:P19 wd:Q84; p:P19 :claim;
            wdt:P569 "1815-12-10T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> .
        :claim ps:P19 wd:Q84 . wd:Q84 rdfs:label "London"@en; wdt:P373 "London" ."""
    properties = f'wd:P19 rdfs:label "place of birth"@en; {SKOS} "born in"@en . wd:P569 rdfs:label "born on"@en .'
    kb = [turtle(tmp_path, prefixes + text, name) for text, name in ((facts, "a.ttl"), (properties, "b.ttl"))]
    true = [("Ada", relation, "London"), ("Ada", "born on", "1815-12-10")]
    mentions = triples([*true, ("Ada", relation, "Paris"), ("Ada", "born on", "1900-01-01")])
    mentions["score"] = [0.8, 0.8, 0.9, 0.9]
    rules = pd.DataFrame({"kind": "S-unique", "relation": [relation, "born on"]})
    result = efire.resolve(mentions, kb=kb, constraints=rules)
    assert sorted(triples_of(result.facts)) == sorted(true)


@pytest.mark.slow
def test_two_disjoint_classes_conflict_with_no_other_fact(tmp_path):
    schema = turtle(tmp_path, ":P owl:disjointWith :Q . :b a owl:FunctionalProperty .", "s.ttl")
    for classes, expected in ((":P, :Q", 1), (":P, :R", 0)):
        assert status("check", turtle(tmp_path, f":a a {classes} . :c :b :d ."), "--constraints", schema) == expected


@pytest.mark.slow
def test_a_kb_may_hold_only_names(tmp_path):
    kb = turtle(tmp_path, f':e1 rdfs:label "Big Apple"; {SKOS} "Gotham" .')
    result = efire.resolve(triples([("Ana", "in", "Big Apple"), ("Bo", "in", "Gotham")]), kb=kb)
    assert set(result.facts.object) == {"Big Apple"}


@pytest.mark.slow
def test_check_knows_a_property_of_wikidata_s_by_either_iri(tmp_path):
    wd, wdt = (f"<http://www.wikidata.org/{path}/P19>" for path in ("entity", "prop/direct"))
    for used, described in ((wdt, wd), (wd, wdt)):
        schema = turtle(tmp_path, f"{described} a owl:FunctionalProperty .", "s.ttl")
        assert status("check", turtle(tmp_path, f":a {used} :b, :c ."), "--constraints", schema) == 1
