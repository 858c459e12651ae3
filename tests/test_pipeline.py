import json
import random

import pandas as pd
import pytest

import efire
from efire.constraints.conflicts import ConflictError
from efire.solver.answer import Answer
from tests import oracle
from tests.cases import PAPER_METHODS, TABLE_1, constraints_frame, mentions_frame, random_case, rows_of, triples_of

ONE_CAPITAL = constraints_frame([("S-unique", "capital", None), ("O-unique", "capital", None)])
SETS = ["nyt-maxent", "nyt-lstm", "nyt-cnn-att", "dbpedia-maxent", "llm-vicuna", "dwie-3", "redocred-5", "tac-2013"]


@pytest.mark.parametrize("seed", range(16))
def test_the_product_equals_the_literal_method(seed):
    rows, constraints = random_case(seed)
    method = (*PAPER_METHODS, "efire", "efire", "efire-1s", "efire")[seed % 8]
    settings = {"alpha": 0.1, "epsilon": 0.8, "top_k": 2, "candidate_floor": 0.2} if seed % 3 == 0 else {}
    easy, chosen, lost = oracle.resolve(rows, constraints, method, **settings)

    result = efire.resolve(mentions_frame(rows), constraints=constraints_frame(constraints), method=method, **settings)

    facts, rejected = result.facts, result.rejected
    order = [
        *sorted(easy, key=lambda t: (-round(easy[t], 6), t)),
        *sorted(chosen, key=lambda t: (-round(chosen[t], 6), t)),
    ]
    assert triples_of(facts) == order
    assert list(facts.redundancy_score[: len(easy)]) == pytest.approx([easy[t] for t in order[: len(easy)]])
    assert list(facts.weight[len(easy) :]) == pytest.approx([chosen[t] for t in order[len(easy) :]])
    assert list(facts["rank"]) == list(facts.score.rank(method="min", ascending=False))
    assert result.summary["ilp_objective"] == pytest.approx(sum(chosen.values()))
    assert result.summary["optimal"]

    assert sorted(triples_of(rejected)) == sorted(lost)
    for row, loser, rival in zip(
        rejected.itertuples(), triples_of(rejected), triples_of(rejected, "rival_"), strict=True
    ):
        named = (
            row.constraint,
            row.constraint_relation,
            None if pd.isna(row.constraint_other) else row.constraint_other,
        )
        assert named in constraints
        assert row.reason == "self-conflict" or rival in order
        assert oracle.Rules([named]).conflict(loser, loser if row.reason == "self-conflict" else rival)


def test_table_1_has_the_redundancy_scores_of_the_paper():
    result = efire.resolve(mentions_frame(rows_of(TABLE_1)), constraints=ONE_CAPITAL, method="efire")
    capitals = pd.concat([result.facts, result.rejected]).query("subject == 'United States' and relation == 'capital'")
    assert dict(zip(capitals.object, capitals.redundancy_score.round(2), strict=True)) == {
        "Washington D.C.": 0.57,
        "New York": 0.18,
    }


@pytest.mark.parametrize(("settings", "capital"), [({}, "Washington D.C."), ({"method": "chen"}, "New York")])
def test_table_1_gets_its_capital(settings, capital):
    facts = efire.resolve(mentions_frame(rows_of(TABLE_1)), constraints=ONE_CAPITAL, **settings).facts
    assert list(facts.query("subject == 'United States' and relation == 'capital'").object) == [capital]


@pytest.mark.parametrize(("method", "weight"), [("max", 0.7), ("sum", 1.3), ("noisy-or", 0.88)])
def test_a_baseline_pools_scores_and_ignores_constraints(method, weight):
    result = efire.resolve(mentions_frame(rows_of(TABLE_1)), constraints=ONE_CAPITAL, method=method)
    capitals = result.facts.query("subject == 'United States' and relation == 'capital'")
    assert dict(zip(capitals.object, capitals.weight, strict=True)) == {"New York": weight, "Washington D.C.": 0.96}
    assert result.rejected.empty


@pytest.mark.parametrize("method", ["efire", "chen"])
def test_row_order_threads_files_and_unrelated_data_change_nothing(method):
    rows, constraints = random_case(3)
    settings = {"constraints": constraints_frame(constraints), "method": method}
    first = efire.resolve(mentions_frame(rows), threads=1, **settings).facts

    random.Random(0).shuffle(rows)
    halves = [mentions_frame([row for row in rows if row[0] % 2 == half]) for half in (0, 1)]
    pd.testing.assert_frame_equal(efire.resolve(halves, threads=4, **settings).facts, first)

    unrelated = mentions_frame([(n, f"0{s}", r, f"0{o}", c) for n, s, r, o, c in random_case(4)[0]])
    crowded = triples_of(efire.resolve([*halves, unrelated], **settings).facts)
    entities = {name for row in rows for name in (row[1], row[3])}
    assert [fact for fact in crowded if fact[0] in entities] == triples_of(first)


@pytest.mark.parametrize("settings", [{}, {"method": "efire"}, {"method": "sum"}])
def test_input_that_is_all_na_gives_an_empty_result_and_says_so(settings):
    result = efire.resolve(mentions_frame([(1, "a", "NA", "b", 0.9)]), constraints=ONE_CAPITAL, **settings)
    assert result.facts.empty and result.rejected.empty
    assert any("NA" in note for note in result.summary["notes"])


def test_an_answer_that_breaks_a_constraint_is_never_written(monkeypatch):
    monkeypatch.setattr("efire.decide.ilp.solve", lambda problem, weight, *_: Answer(weight > 0, weight.sum(), True))
    with pytest.raises(ConflictError, match="S-unique"):
        efire.resolve(mentions_frame(rows_of(TABLE_1)), constraints=ONE_CAPITAL, method="chen")


def test_a_run_out_of_time_is_conflict_free_and_states_a_true_gap():
    rows, constraints = random_case(1)
    _, best, _ = oracle.resolve(rows, constraints, "chen")
    result = efire.resolve(
        mentions_frame(rows), constraints=constraints_frame(constraints), method="chen", time_limit=1e-9
    )
    summary = result.summary
    assert not summary["optimal"]
    assert summary["ilp_objective"] <= sum(best.values()) + 1e-6 <= summary["ilp_objective"] * (1 + summary["gap"])
    assert not oracle.conflicting_pairs(triples_of(result.facts), oracle.Rules(constraints))


@pytest.mark.parametrize("method", PAPER_METHODS)
@pytest.mark.parametrize("name", SETS)
@pytest.mark.slow
def test_the_reference_values_hold(shared_data, name, method):
    expected = json.loads((shared_data / "reference.json").read_text())[name]
    files = {role: shared_data / name / f"{role}.tsv" for role in ("constraints", "gold")}
    summary = efire.resolve(shared_data / name / "mentions.csv.gz", method=method, **files).summary
    assert summary["mentions"] == expected["mentions"]
    assert summary["easy_facts"] == expected[method]["easy_facts"]
    assert summary["ilp_objective"] == pytest.approx(expected[method]["ilp_objective"], abs=0.002)
    for metric in ("p25", "ap", "max_f1"):
        assert summary["metrics"][metric] == pytest.approx(expected[method][metric], abs=0.005)


@pytest.mark.slow
def test_a_result_that_is_sorted_in_slices_is_the_same(monkeypatch):
    rows, constraints = random_case(1)
    whole = efire.resolve(mentions_frame(rows), constraints=constraints_frame(constraints))
    monkeypatch.setattr("efire.decide.rank.SLICE", 3)
    sliced = efire.resolve(mentions_frame(rows), constraints=constraints_frame(constraints))
    assert min(len(whole.facts), len(whole.rejected)) > 3
    for table in ("facts", "doubtful", "rejected"):
        pd.testing.assert_frame_equal(getattr(sliced, table), getattr(whole, table))
