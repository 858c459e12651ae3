"""On random schemas and graphs, `efire check` agrees with pySHACL and with an OWL RL reasoner."""

import random
from itertools import combinations

import owlrl
import pandas as pd
import pyshacl
import pytest
from owlrl.Namespaces import ERRNS
from rdflib import OWL, RDF, RDFS, SH, BNode, Graph, Literal, Namespace
from rdflib.collection import Collection

from efire.cli import main

EX = Namespace("http://example.org/")
CLASSES, PROPERTIES, THINGS = ([EX[name] for name in names] for names in ("ABCD", "pqrs", "abcdefgh"))
SEEDS = range(12)
pytestmark = pytest.mark.slow


def graph_of(triples):
    graph = Graph()
    for triple in triples:
        graph.add(triple)
    return graph


def random_data(draw, facts, typed):
    triples = [(draw.choice(THINGS[:4]), draw.choice(PROPERTIES), draw.choice(THINGS)) for _ in range(facts)]
    things = sorted({end for triple in triples for end in triple[::2]})
    return graph_of(triples + [(draw.choice(things), RDF.type, draw.choice(CLASSES)) for _ in range(typed)])


def in_conflict(folder, data, schema):
    data.serialize(folder / "data.nt", "nt", encoding="utf-8")
    schema.serialize(folder / "schema.ttl")
    paths = [str(folder / name) for name in ("data.nt", "schema.ttl", "found.csv")]
    assert main(["check", paths[0], "--constraints", paths[1], "--out", paths[2]]) < 2
    return set(pd.read_csv(paths[2]).iloc[:, 1:4].itertuples(index=False, name=None))


def random_shapes(draw):
    shapes = Graph()
    for number in range(4):
        shape, part, path = EX[f"Shape{number}"], BNode(), draw.choice(PROPERTIES)
        by_slot = draw.choice([SH.targetSubjectsOf, SH.targetObjectsOf]), draw.choice([path, *PROPERTIES])
        shapes.add((shape, *(by_slot if draw.random() < 0.4 else (SH.targetClass, draw.choice(CLASSES)))))
        if draw.random() < 0.3:
            shapes.add((inverse := BNode(), SH.inversePath, path))
            path = inverse
        shapes += [(shape, SH.property, part), (part, SH.path, path)]
        if (kind := draw.random()) < 0.6:
            shapes.add((part, SH.maxCount, Literal(1)))
        if 0.4 < kind < 0.8:
            shapes.add((part, SH["class"], draw.choice(CLASSES)))
        elif kind >= 0.8:
            choices = [BNode(), BNode()]
            shapes += [
                (choice, SH["class"], each) for choice, each in zip(choices, draw.sample(CLASSES, 2), strict=True)
            ]
            shapes.add((part, SH["or"], Collection(shapes, BNode(), choices).uri))
    return shapes


@pytest.mark.parametrize("seed", SEEDS)
def test_shacl(tmp_path, seed):
    draw = random.Random(seed)
    data, shapes = random_data(draw, facts=24, typed=8), random_shapes(draw)
    data.add((EX.B, RDFS.subClassOf, EX.A))
    report, expected = pyshacl.validate(data, shacl_graph=shapes)[1], set()
    for result in report.subjects(RDF.type, SH.ValidationResult):
        focus, path, value = (report.value(result, each) for each in (SH.focusNode, SH.resultPath, SH.value))
        inverse = report.value(path, SH.inversePath)
        expected |= set(data.triples((value, inverse, focus) if inverse else (focus, path, value)))
    assert in_conflict(tmp_path, data, shapes) == {tuple(map(str, triple)) for triple in expected}


def random_ontology(draw):
    """One side of a property has at most one class, so that none is impossible."""
    p, q, r, s = draw.sample(PROPERTIES, 4)
    axioms = [
        (p, RDF.type, draw.choice([OWL.FunctionalProperty, OWL.InverseFunctionalProperty])),
        (q, draw.choice([OWL.inverseOf, RDFS.subPropertyOf, OWL.equivalentProperty]), p),
        draw.choice([(r, RDFS.subPropertyOf, q), (r, RDF.type, OWL.SymmetricProperty), (r, RDFS.subPropertyOf, p)]),
        (EX.B, RDFS.subClassOf, EX.A),
        (EX.A, OWL.disjointWith, EX.C),
    ]
    slots = [(p, draw.choice([RDFS.domain, RDFS.range])), (s, RDFS.domain), (s, RDFS.range)]
    return graph_of(axioms + [(*slot, draw.choice(CLASSES)) for slot in slots])


def is_consistent(triples, ontology):
    """Under efire's assumption that two names are two things."""
    graph = graph_of([*triples, *ontology])
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    return (None, ERRNS.error, None) not in graph and not any(
        (a, OWL.sameAs, b) in graph for a, b in combinations(THINGS, 2)
    )


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_owl_rl(tmp_path, seed):
    """What passes is consistent, and each triple in conflict is inconsistent with its rival."""
    draw = random.Random(seed)
    data, ontology = random_data(draw, facts=7, typed=2), random_ontology(draw)
    found = in_conflict(tmp_path, data, ontology)
    types = set(data.triples((None, RDF.type, None)))
    sound = {triple for triple in set(data) - types if tuple(map(str, triple)) not in found}
    held = {end for triple in sound for end in triple[::2]}
    assert is_consistent(sound | {each for each in types if each[0] in held}, ontology)
    by_name = {tuple(map(str, triple)): triple for triple in data}
    for row in pd.read_csv(tmp_path / "found.csv").itertuples(index=False, name=None):
        assert not is_consistent(types | {by_name[each] for each in (row[1:4], row[8:11]) if each in by_name}, ontology)
