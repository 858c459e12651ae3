import random

import numpy as np
import pytest
from scipy import sparse

from efire.evidence.graph.cooccurrence import Cooccurrence
from efire.evidence.graph.graph import Facts, Graph
from efire.evidence.graph.paths import DOUBT, Rules
from tests.cases import triples_of
from tests.evidence.test_method import by_triple, plus


def facts_of(rows):
    return Facts(*np.array(rows).T, np.ones(len(rows)))


def test_a_prediction_is_that_of_a_regression_without_its_entity_and_its_trait():
    traits = (np.random.default_rng(0).random((30, 6)) < 0.5).astype(float)
    model = Cooccurrence(sparse.csr_array(traits), penalty=2)
    for entity, trait in [(0, 1), (7, 4), (29, 0)]:
        others = np.delete(np.delete(traits, entity, 0), trait, 1)
        weights = np.linalg.solve(others.T @ others + 2 * np.eye(5), others.T @ np.delete(traits[:, trait], entity))
        expected = np.delete(traits[entity], trait) @ weights
        assert model.predict(np.array([entity]), np.array([trait])) == pytest.approx(expected)


def test_a_two_step_rule_is_counted_without_the_fact_that_it_judges():
    born_in, city_of, citizen = range(3)
    rows = [(n, born_in, 10 + n) for n in range(10)] + [(10 + n, city_of, 20) for n in range(10)]
    facts = facts_of(rows + [(n, citizen, 20) for n in range(8)])
    paths, confidence = Rules(Graph(facts, 21, 3), facts, 100).confidences(
        facts_of([(0, citizen, 20), (9, citizen, 20)])
    )
    assert list(paths.row) == [0, 1]
    assert list(confidence) == pytest.approx([7 / (10 + DOUBT), 8 / (10 + DOUBT)])


def test_what_fits_the_kb_ranks_first_and_says_why():
    rng, kb = random.Random(0), []
    for n in range(300):
        land = rng.randrange(6)
        kb += [(f"p{n}", "born_in", f"town {land}-{rng.randrange(3)}"), (f"p{n}", "speaks", f"language {land}")]
        kb += [(f"p{n}", "citizen", f"land {land}")]
    right = [row for row in kb[:120] if row[1] == "citizen"]
    wrong = [(person, relation, f"land {(int(land[-1]) + 1) % 6}") for person, relation, land in right]
    result = plus(
        right + wrong, (), kb=[row for row in kb if row not in right], keep_doubtful=True, soft_constraints=False
    )
    assert set(triples_of(result.facts)) == set(right)
    assert sum("by the KB" in str(by_triple(result, "note")[row]) for row in wrong) > len(wrong) / 2


def test_copies_of_one_source_are_one_witness():
    rng, rows = random.Random(0), []
    for n in range(300):
        for sources in (["seed 1", "seed 2", "seed 3", "seed 4", "seed 5"], ["rules"], ["model"]):
            value = "true" if rng.random() < 0.7 else f"wrong {rng.random()}"
            rows += [(f"s{n}", "r", value, source) for source in sources]
    rows += [("x", "r", "copied", f"seed {n}") for n in range(1, 6)] + [
        ("x", "r", "agreed", s) for s in ("rules", "model")
    ]
    odds = by_triple(plus(rows, ("source",), plausibility=False), "log_odds")
    assert odds["x", "r", "agreed"] > odds["x", "r", "copied"]


def test_a_source_is_trusted_by_relation():
    rng, rows = random.Random(0), []
    for n in range(400):
        for source, relation in ((source, relation) for source in "abc" for relation in "rq"):
            skill = 0.1 if (source, relation) in (("a", "q"), ("b", "r")) else 0.8
            rows.append((f"s{n}", relation, "true" if rng.random() < skill else f"wrong {rng.random()}", source))
    rows += [("x", relation, source, source) for relation in "rq" for source in "ab"]
    odds = by_triple(plus(rows, ("source",), plausibility=False), "log_odds")
    assert odds["x", "r", "a"] > odds["x", "r", "b"]
    assert odds["x", "q", "b"] > odds["x", "q", "a"]


@pytest.mark.slow
def test_weak_mentions_add_up_to_a_candidate():
    rows = [("a", "r", "x", 0.06)] * 3 + [("b", "r", "y", 0.06)]
    assert list(by_triple(plus(rows), "mentions").items()) == [(("a", "r", "x"), 3)]
    assert not by_triple(plus(rows, weak_mentions=False), "mentions")
    assert not by_triple(plus(rows, candidate_floor=0.15), "mentions")
