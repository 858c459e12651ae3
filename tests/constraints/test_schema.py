import json

import pytest
import yaml

from efire.cli import main
from efire.constraints.yaml_schema import read_yaml
from efire.errors import InputError
from tests.constraints.helpers import build, learn, refusal, triples, write

SCHEMA = """
types:
  Person:
  Company:
  City: Place
  Country: Place
  City-state: [City, Country]
relations:
  born_in: {subject: Person, object: City, unique: subject}
  based_in:
    - {subject: Company, object: Place}
    - {subject: Person, object: Country}
  likes: {subject: Person}
"""
PREFIXES = """@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
"""


def turtle(folder, text, name="ontology.ttl"):
    return write(folder / name, PREFIXES + text)


def test_yaml_respects_subtypes_and_several_signatures(tmp_path):
    assert learn(tmp_path, write(tmp_path / "schema.yaml", SCHEMA)) == {
        "S-unique born_in",
        *(f"S-O {one} {other}" for one in ("born_in", "based_in", "likes") for other in ("born_in", "based_in")),
    }


def test_siblings_clash_unless_a_type_is_under_both(tmp_path):
    relations = "relations: {mayor: {subject: City}, anthem: {subject: Country}}\n"
    apart = write(tmp_path / "apart.yaml", relations + "types: {City: Place, Country: Place}")
    joined = write(tmp_path / "joined.yaml", relations + "types: {Monaco: [City, Country]}")
    assert (learn(tmp_path, apart), learn(tmp_path, joined)) == ({"S-S anthem mayor"}, set())


@pytest.mark.parametrize("role", ["kb", "constraints"])
def test_a_run_gets_the_schemas_names_and_its_constraints(tmp_path, role):
    built = build(tmp_path, [("Ada", "born_in", "Rome")], **{role: write(tmp_path / "schema.yaml", SCHEMA)})
    assert built.rules == {"S-unique born_in", "S-O born_in born_in"}
    assert built.rows("FROM schema_names") == {
        *(("relation", name) for name in ("born_in", "based_in", "likes")),
        *(("type", name) for name in ("Person", "Company", "City", "Country", "Place", "City-state")),
    }


def test_typed_mentions_get_the_types_that_each_slot_bars(tmp_path):
    mentions = triples([("Ada", "born_in", "Rome")]).assign(subject_type="Person", object_type="City")
    rules = build(tmp_path, mentions, constraints=write(tmp_path / "schema.yaml", SCHEMA)).rules
    assert {rule for rule in rules if "-type" in rule} == {
        *(f"S-type born_in {name}" for name in ("Company", "City", "Country", "Place", "City-state")),
        *(f"O-type born_in {name}" for name in ("Person", "Company")),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("relations: [", "is not YAML"),
        ("relations: " + "[" * 5000, "nested too deeply"),
        ("relation:\n  r: {}", "line 2: unknown key 'relation'"),
        ("relations:\n  r: {subject: A, unique: yes}", "line 2: unique is 'yes'"),
        ("relations:\n  r: {}\n  r: {}", "line 3: 'r' comes twice"),
        ("types: [Person]\nrelations:\n  r: {subject: Persn}", "line 3: the type 'Persn' is not under"),
        ("relations: {}\ntypes:\n  City: Place\n  Country: Plac", "line 4: 'Plac' is much like 'Place'"),
        ("relations:\n  r: {subject: Person, object: person}", "also written 'Person'"),
        ("relations:\n  r: {subject: {a: b}}", "expected a name"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_schema_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_yaml(text, "schema.yaml")


def test_yaml_values_stay_text():
    assert read_yaml("relations: {007: {subject: NO}}", "schema.yaml").of("S") == {"007": ["NO"]}


def test_owl(tmp_path, capsys):
    ontology = """
        :Person owl:disjointWith :Place . :City rdfs:subClassOf :Place . :Human owl:equivalentClass :Person .
        [] a owl:AllDisjointClasses ; owl:members (:Company :Person) .
        :born a owl:FunctionalProperty ; rdfs:domain :Human .
        :bornExactly rdfs:subPropertyOf :born .
        :birthplaceOf owl:inverseOf :born .
        :mayor a owl:InverseFunctionalProperty, owl:AsymmetricProperty ; rdfs:domain :City .
        :owns rdfs:domain [ owl:unionOf (:Company :Person) ] ."""
    people = ("born", "bornExactly")
    assert learn(tmp_path, turtle(tmp_path, ontology)) == {
        *("S-unique born", "S-unique bornExactly", "O-unique birthplaceOf", "O-unique mayor"),
        *(f"S-S {name} mayor" for name in people),
        "S-O mayor birthplaceOf",
        *("S=S born bornExactly", "S=O born birthplaceOf", "S=O bornExactly birthplaceOf"),
    }
    assert "not understood, and so not enforced: owl:AsymmetricProperty (1)." in capsys.readouterr().err


def test_several_domains_all_hold_and_an_impossible_one_bars_nothing(tmp_path):
    ontology = """:A owl:disjointWith :B . :both rdfs:domain :A, :C . :b rdfs:domain :B . :never rdfs:domain :A, :B ."""
    assert learn(tmp_path, turtle(tmp_path, ontology)) == {"S-S b both"}


def test_shacl_with_the_classes_of_another_file(tmp_path, capsys):
    shapes = """
        :P sh:targetClass :Person ; sh:property [ sh:path :born ; sh:maxCount 1 ; sh:class :City ],
            [ sh:path :friend ; sh:class :Person ],
            [ sh:path :name ; sh:maxCount 1 ], [ sh:path :parent ; sh:maxCount 2 ] .
        :C sh:targetClass :City ; sh:property [ sh:path :name ],
            [ sh:path [ sh:inversePath :capital ] ; sh:maxCount 1 ] .
        :Off sh:targetSubjectsOf :likes ; sh:deactivated true ; sh:property [ sh:path :likes ; sh:maxCount 1 ] ."""
    files = [turtle(tmp_path, shapes, "shapes.ttl"), turtle(tmp_path, ":Person owl:disjointWith :City .")]
    assert learn(tmp_path, *files) == {"S-unique born", "O-unique capital", "O-O born friend"}
    assert "sh:maxCount" in capsys.readouterr().err


def test_freebases_schema(tmp_path):
    def property_(number, name, owner, expected, unique):
        values = {"object.id": f'"{name}"', "property.schema": f"</m.{owner}>", "property.unique": f'"{unique}"'}
        values["property.expected_type"] = f"</m.{expected}>"
        return "".join(f"</m.0{number}>\t</type.{key}>\t{value}\t.\n" for key, value in values.items())

    text = (
        property_(1, "/people/person/home", "0p", "0l", "true") + "</m.02> </type.property.master_property> </m.01> .\n"
    )
    text += property_(2, "/location/location/home_of", "0l", "0p", "false")
    home, home_of = "/people/person/home", "/location/location/home_of"
    assert learn(tmp_path, write(tmp_path / "schema.txt", text)) == {
        *(f"S-unique {home}", f"O-unique {home_of}", f"S-O {home} {home}", f"S-O {home_of} {home_of}"),
        *(f"S-S {home_of} {home}", f"O-O {home_of} {home}"),
    }


@pytest.mark.parametrize("form", ["ttl", "json"])
@pytest.mark.slow
def test_an_ontology_without_disjointness_says_so_and_is_drafted(tmp_path, capsys, form):
    if form == "ttl":
        text = ':P1 rdfs:label "born" ; rdfs:domain :Q5 ; rdfs:range :City . :Q5 a owl:Class ; rdfs:label "Person" .'
        ontology = turtle(tmp_path, text)
    else:
        concepts = [{"qid": "Q5", "label": "Person"}, {"qid": "Q9", "label": "City"}]
        relations = [{"pid": "P1", "label": "born", "domain": "Q5", "range": "Q9"}]
        ontology = write(tmp_path / "ontology.json", json.dumps({"concepts": concepts, "relations": relations}))
    assert learn(tmp_path, ontology) == set()
    assert "--out schema.yaml" in capsys.readouterr().err
    mentions = write(tmp_path / "mentions.csv", "subject,relation,object\nAda,born,Rome\n")
    assert main(["learn", str(ontology), "--mentions", str(mentions), "--out", str(tmp_path / "draft.yaml")]) == 0
    assert yaml.safe_load((tmp_path / "draft.yaml").read_text()) == {
        "types": {"City": None, "Person": None},
        "relations": {"born": {"subject": "Person", "object": "City"}},
    }
    assert learn(tmp_path, tmp_path / "draft.yaml") == {"S-O born born"}


def test_facts_given_as_constraints_are_refused(tmp_path, capsys):
    facts = turtle(tmp_path, ":a :r :b .")
    assert "give it to --kb" in refusal(
        capsys, "check", write(tmp_path / "f.csv", "subject,relation,object\na,r,b"), "--constraints", facts
    )


def test_the_real_schemas_meet_real_mentions(shared_data, tmp_path):
    mentions = [("a", relation, "b") for relation in ("birthDate", "capital", "foundedBy")]
    rules = build(tmp_path, mentions, constraints=shared_data / "kb/dbpedia/ontology.ttl.gz").rules
    assert {"S-unique birthDate", "O-O capital foundedBy"} <= rules
    mentions = [("a", f"/people/person/{name}", "b") for name in ("place_of_birth", "nationality")]
    rules = build(tmp_path, mentions, constraints=shared_data / "kb/freebase/schema-properties.txt.gz").rules
    assert {rule for rule in rules if "unique" in rule} == {"S-unique /people/person/place_of_birth"}
