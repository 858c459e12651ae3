import random

import pandas as pd
import pytest

import efire
from efire.cli import main
from tests.constraints.helpers import refusal, triples, world, write


def conflicts(folder, facts, rules, *options):
    """Each row in conflict, with its rival's."""
    facts.to_csv(folder / "facts.csv", index=False)
    write(folder / "rules.csv", rules)
    files = [str(folder / name) for name in ("facts.csv", "rules.csv", "found.csv")]
    status = main(["check", files[0], "--constraints", files[1], "--out", files[2], *options])
    found = pd.read_csv(files[2])
    assert status == (1 if len(found) else 0)
    return dict(zip(found.row, found.rival_row, strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_each_conflict_is_found_as_by_comparing_all_pairs(tmp_path, seed):
    rows = random.Random(seed).sample([(s, r, o) for s in "abcdefghij" for r in "pqr" for o in "abcdefghij"], 12)

    def clash(one, other):
        unique = one != other and one[:2] == other[:2] and one[1] == "p"
        across = one[1] == other[1] == "q" and (one[0] == other[2] or other[0] == one[2])
        return unique or across or ({one[1], other[1]} == {"p", "r"} and one[2] == other[2])

    found = conflicts(tmp_path, triples(rows), "kind,relation,other\nS-unique,p,\nS-O,q,q\nO-O,p,r\n")
    assert set(found) == {row for row, one in enumerate(rows, 2) if any(clash(one, other) for other in rows)}
    assert all(clash(rows[row - 2], rows[rival - 2]) for row, rival in found.items())


def test_a_repeated_triple_is_no_conflict_and_spellings_may_be_merged(tmp_path, capsys):
    facts = triples([("Ada", "born", "Rome"), ("Ada", "born", "Rome"), ("ada", "born", "Oslo")])
    assert conflicts(tmp_path, facts, "kind,relation\nS-unique,born\n") == {}
    assert conflicts(tmp_path, facts, "kind,relation\nS-unique,born\n", "--normalize") == {2: 4, 4: 2}
    assert "(ada, born, Oslo)" in capsys.readouterr().out


def test_uniqueness_binds_only_where_periods_overlap(tmp_path):
    facts = triples([("Acme", "chief", name) for name in "abc"])
    facts = facts.assign(valid_from=["1990", "2000", "2005"], valid_to=["2000", "2010", None])
    assert conflicts(tmp_path, facts, "kind,relation\nS-unique,chief\n") == {3: 4, 4: 3}


@pytest.mark.parametrize(("origin", "found"), [("learnt", {}), ("declared", {2: 3, 3: 2})])
def test_facts_that_overrule_are_bound_only_by_declared_constraints(tmp_path, capsys, origin, found):
    facts = triples([("Ada", "citizen", "Peru"), ("Ada", "citizen", "Chad")]).assign(overrules=True)
    assert conflicts(tmp_path, facts, f"kind,relation,origin\nS-unique,citizen,{origin}\n") == found
    assert "2 of the triples are marked `overrules`" in capsys.readouterr().err


@pytest.mark.slow
def test_a_run_passes_its_own_check(tmp_path):
    triples(world()).to_csv(tmp_path / "kb.csv", index=False)
    mentions = triples([("Ada", "born_in", "Rome"), ("Ada", "born_in", "Oslo"), ("Rome", "born_in", "Lima")])
    efire.resolve(mentions, kb=tmp_path / "kb.csv").save(tmp_path / "out")
    assert main(["check", str(tmp_path / "out"), "--kb", str(tmp_path / "kb.csv")]) == 0


def test_a_check_against_nothing_is_refused(tmp_path, capsys):
    assert "--kb or --constraints" in refusal(capsys, "check", write(tmp_path / "facts.csv", "subject,relation,object"))


@pytest.mark.parametrize(
    ("facts", "status"),
    [
        (":a <http://other.org/b> :x, :y . :c :b :x .", 0),
        (":a <http://other.org/b> :x, :y .", 2),
        (":c :b 1.5, 1.50, 15e-1 . :d :b 100, +100, 100.0 .", 0),
        (':c :b "1.5", "1.50" .', 1),
        (":c :b 1.50, 1.510 .", 1),
        (':c :b 0, -0.0, 0.00 . :d :b 1.10, 1.1 . :e :version "1.10" .', 0),
        (':c :b "1.10", "1.1" . :d :price 1.10 .', 1),
        (':c :b true, "1"^^xsd:boolean . :d :b false, "0"^^xsd:boolean .', 0),
        (':c :b true, 1 . :d :b "1"^^xsd:boolean .', 1),
        (':c :b "2020-01-02T00:00:00Z"^^xsd:dateTime, "2020-01-01T24:00:00.00+00:00"^^xsd:dateTime .', 0),
        (':c :b "2020-01-01T12:00:00Z"^^xsd:dateTime, "2020-01-01T13:00:00+01:00"^^xsd:dateTime .', 1),
    ],
)
def test_rdf_terms_are_compared_as_rdf_means_them(tmp_path, facts, status):
    prefix = "@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> . "
    schema = write(tmp_path / "s.ttl", prefix + ":b a <http://www.w3.org/2002/07/owl#FunctionalProperty> .")
    assert main(["check", str(write(tmp_path / "d.ttl", prefix + facts)), "--constraints", str(schema)]) == status
