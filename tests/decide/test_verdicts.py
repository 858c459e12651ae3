"""What efire-plus believes, doubts and rejects."""

import random

import pandas as pd
import pytest

import efire
from efire.cli import main
from tests.cases import constraints_frame, mentions_frame, random_case, triples_of
from tests.evidence.test_method import TRIPLE, by_triple, plus, unique
from tests.oracle import Rules


def objects(frame):
    return sorted(frame.object)


@pytest.mark.slow
def test_doubtful_candidates_follow_the_facts_and_can_be_kept():
    rows = [("a", "r", "x", 0.9), ("b", "r", "y", 0.8), ("c", "r", "z", 0.11)]
    gold = pd.DataFrame([("a", "r", "x"), ("c", "r", "z")], columns=TRIPLE)
    result = plus(rows, gold=gold)
    assert (objects(result.facts), objects(result.doubtful), list(result.doubtful["rank"])) == (["x", "y"], ["z"], [3])
    assert list(result.doubtful) == list(result.facts)
    assert result.summary["metrics"] == pytest.approx(
        {"p25": 1, "ap": (1 + 2 / 3) / 2, "max_f1": 0.8, "precision": 0.5, "recall": 0.5, "f1": 0.5}
    )
    assert "2 facts, 1 doubtful and 0 rejected candidates." in repr(result)
    assert objects(plus(rows, keep_doubtful=True).facts) == ["x", "y", "z"]


@pytest.mark.slow
def test_a_clean_graph_comes_back_as_it_is_though_it_has_exceptions():
    rng = random.Random(0)
    people = [f"person {n}" for n in range(400)]
    graph = [(each, "born_in", f"city {rng.randrange(30)}") for each in people]
    graph += [(each, "party", f"party {rng.randrange(12)}") for each in people + people[::20]]
    graph += [("city 1", "party", "party 2"), ("person 399", "born_in", "person 399")]
    stated = sorted({row for row in graph if row[0] not in people[:250]})
    result = plus(stated, (), kb=[row for row in graph if row not in stated])
    assert result.summary["constraints"] > 0
    assert sorted(triples_of(result.facts)) == stated
    assert result.doubtful.empty


def test_disbelieved_candidates_together_displace_no_fact():
    rows = [("a", "r", "x", 0.35), *[("a", "q", f"y{n}", 0.25) for n in range(6)]]
    result = plus(rows, constraints=constraints_frame([("S-S", "q", "r")]), context=False)
    weights = by_triple(result, "weight")
    assert sum(weights.values()) > 2 * weights["a", "r", "x"]
    assert triples_of(result.facts) == [("a", "r", "x")]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_the_kb_and_the_result_together_break_no_declared_constraint(seed):
    rows, constraints = random_case(seed)
    rules, kb = Rules(constraints), []
    for _, *fact, _ in random_case(seed + 9)[0]:
        if fact[1] != "NA" and not any(rules.conflict(tuple(fact), other) for other in [*kb, tuple(fact)]):
            kb.append(tuple(fact))
    result = efire.resolve(mentions_frame(rows), pd.DataFrame(kb, columns=TRIPLE), constraints_frame(constraints))
    kept = triples_of(result.facts) + triples_of(result.doubtful)
    assert not any(rules.conflict(one, other) for one in kept for other in kb + kept if one != other)
    lost = result.rejected.query("reason == 'contradicts-kb'")
    assert len(lost) > 0
    for own, rival in zip(triples_of(lost), triples_of(lost, "rival_"), strict=True):
        assert rival in kb
        assert rules.conflict(own, rival)


@pytest.mark.slow
def test_the_kbs_periods_apply_and_check_finds_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header = "subject,relation,object,score,valid_from,valid_to\n"
    (tmp_path / "kb.csv").write_text(header + "A,chief,old,,1990,2000\nB,chief,b,,,\n")
    (tmp_path / "m.csv").write_text(header + "A,chief,new,.9,2000,\nA,chief,odd,.3,1995,1996\nB,chief,c,.99,,\n")
    (tmp_path / "c.csv").write_text("kind,relation\nS-unique,chief\n")
    result = efire.resolve("m.csv", "kb.csv", "c.csv")
    assert objects(result.facts) == ["new"]
    assert dict(zip(result.rejected.object, result.rejected.rival_object, strict=True)) == {"odd": "old", "c": "b"}
    assert pd.read_csv(result.folder / "corrections.csv")[["object", "kb_object"]].values.tolist() == [["c", "b"]]
    assert main(["check", "m.csv", "--kb", "kb.csv", "--constraints", "c.csv", "--out", "found.csv"]) == 1
    assert objects(pd.read_csv("found.csv")) == ["c", "odd"]


def test_a_later_start_ends_an_open_period():
    rows = [("rule", "limit", "50", 0.9, "2010")] * 3 + [("rule", "limit", "30", 0.9, "2024")]
    result = plus([*rows, ("rule", "limit", "40", 0.5, "2024")], ("score", "valid_from"), constraints=unique("limit"))
    assert result.facts[["object", "valid_to"]].fillna("").values.tolist() == [["50", "2024"], ["30", ""]]


@pytest.mark.slow
def test_a_sure_second_value_outweighs_a_learnt_uniqueness_with_exceptions():
    rows = [("Obama", "child", "Malia", 0.95), ("Obama", "child", "Sasha", 0.94), ("Obama", "child", "Bo", 0.6)]
    rules = constraints_frame([("S-unique", "child", None), ("O-unique", "child", None)], "learnt")
    assert objects(plus(rows, constraints=rules.assign(strength=[0.87, 0.99])).facts) == ["Malia", "Sasha"]


@pytest.mark.slow
def test_values_that_nothing_sets_against_each_other_are_not_demoted():
    rows = [("Apple", "introduced", name) for name in ("iMac", "iPod", "iPhone")] + [("July", "chief", "Cook")]
    assert set(plus(rows, ()).facts["rank"]) == {1}


@pytest.mark.slow
def test_a_real_score_beats_a_blank_and_is_never_taken_for_one():
    rows = [("France", "capital", "Paris", 0.7), ("France", "capital", "Lyon", None)]
    assert objects(plus(rows, constraints=unique("capital")).facts) == ["Paris"]
    rows = [
        (f"P{score}", "born_in", "Oslo", score, f"She was born in Oslo, {n}.")
        for n, score in enumerate((0.74, 0.75, 0.76))
    ]
    assert list(plus(rows, ("score", "sentence")).facts.subject) == ["P0.76", "P0.75", "P0.74"]


def test_a_null_word_that_the_sentence_has_is_a_name():
    rows = [
        ("Unknown", "director", "Serra", 0.99, "Unknown is a film by Serra."),
        ("?", "by", "XXX", 0.99, "? is by XXX."),
    ]
    rows += [("Jaws", "cost", "amount", None, "Jaws is a film."), ("Jaws", "sequel", "unknown", 0.9, "Jaws is a film.")]
    rows += [
        ("Heat", "cost", "amount", 0.9, "Heat is a film."),
        ("Beowulf", "by", "unknown", 0.9, "Beowulf's is unknown."),
    ]
    result = plus(rows, ("score", "sentence"))
    assert objects(result.facts) == ["Serra", "XXX"]
    assert list(result.rejected.reason) == ["placeholder"] * 4


def test_mentions_whose_sentences_lack_the_names_add_next_to_nothing():
    rows = [(name, "owns", "Acme", f"{name} owns Acme.") for name in ("Ann", "Bo")] + [
        ("Bo", "owns", "Acme", "Acme is Bo's.")
    ]
    rows += [("Ann", "owns", "Acme", f"It rained on day {n}.") for n in range(5)]
    assert list(plus(rows, ("sentence",)).facts.subject) == ["Bo", "Ann"]


@pytest.mark.slow
def test_a_schema_sets_a_candidate_against_a_relation_that_only_the_kb_has(tmp_path):
    schema = tmp_path / "schema.yaml"
    schema.write_text("relations: {born_in: {subject: Person, object: City}, mayor: {subject: City, object: Person}}")
    kb = [("Oslo", "mayor", "Anne")]
    result = plus([("Oslo", "born_in", "Bergen", 0.9), ("Bo", "born_in", "Oslo", 0.9)], kb=kb, constraints=schema)
    assert triples_of(result.rejected, "rival_") == [("Oslo", "mayor", "Anne")]
    assert list(result.facts.subject) == ["Bo"]


def test_names_worded_otherwise_in_their_sentences_are_no_doubt_but_an_invented_object_is():
    said = [
        ("field", "physics", "Curie studied physics."),
        ("born_on", "1867-11-07", "Marie Curie was born on 7 November 1867."),
        ("nationality", "Poland", "Marie Curie was a Polish chemist."),
        ("born_in", "Warsaw", "She was born in Warsaw."),
        ("spouse", "Pierre Curie", "Marie Curie married Pierre Curie."),
        ("employer", "Harvard", "Marie Curie worked in a shed."),
    ]
    result = plus([("Marie Curie", *row) for row in said], ("sentence",), merge="off")
    assert (len(result.facts), objects(result.doubtful)) == (5, ["Harvard"])


@pytest.mark.slow
def test_a_year_starts_before_a_month_in_it():
    rows = [("A", "chief", "Di", 0.9, "2020"), ("A", "chief", "Ed", 0.9, "2020-06")]
    facts = plus(rows, ("score", "valid_from"), constraints=unique("chief")).facts
    assert dict(zip(facts.object, facts.valid_to.fillna(""), strict=True)) == {"Di": "2020-06", "Ed": ""}
