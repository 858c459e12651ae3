"""What must hold where two features meet."""

import os
import subprocess
import sys

import pandas as pd
import pytest

import efire
from efire.cli import main
from tests.cases import constraints_frame, triples_of

ONE_CHIEF = constraints_frame([("S-unique", "chief", None)])


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, *lines):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return name

    return write


def notes(result):
    return " ".join(result.summary["notes"])


@pytest.mark.slow
def test_only_facts_that_break_a_learnt_constraint_are_excused_from_a_check(write):
    write("m.csv", "subject,relation,object,score", *["A,chief,x,.99", "A,chief,y,.99", "B,chief,z,.99"] * 4)
    write("learnt.csv", "kind,relation,origin,strength", "S-unique,chief,learnt,0.8")
    efire.resolve("m.csv").save("free")
    assert main(["check", "free", "--constraints", "learnt.csv"]) == 1

    soft = efire.resolve("m.csv", constraints="learnt.csv")
    assert dict(zip(soft.facts.object, soft.facts.overrules, strict=True)) == {"x": True, "y": True, "z": False}
    soft.save("soft")
    assert main(["check", "soft", "--constraints", "learnt.csv"]) == 0


def test_a_run_is_checked_under_its_own_naming(write):
    write("m.csv", "subject,relation,object", "A,Chief,x", "a,Chief,y")
    write("c.csv", "kind,relation", "S-unique,chief")
    efire.resolve("m.csv", normalize=True).save("out")
    assert main(["check", "out", "--constraints", "c.csv"]) == 1


def test_two_periods_from_one_sentence_are_no_repeat(write):
    rows = ["A,chief,x,Twice.,1976,1985", "A,chief,x,Twice.,1997,2011"]
    result = efire.resolve(write("m.csv", "subject,relation,object,sentence,start_date,end_date", *rows))
    assert list(result.facts.valid_to) == ["1985; 2011"]


def test_a_pin_holds_only_for_its_period(write):
    write("m.csv", "subject,relation,object,valid_from,valid_to", "A,chief,x,1906,1919", "A,chief,y,2008,2009")
    write(
        "l.csv", "subject,relation,object,correct,valid_from,valid_to", "A,chief,p,yes,2006,2014", "A,chief,q,1,2014,"
    )
    assert sorted(efire.resolve("m.csv", constraints=ONE_CHIEF, labels="l.csv").facts.object) == ["p", "q", "x"]


@pytest.mark.parametrize("column", ["confidence_score", "Confidence (0-1)", "model prob"])
def test_a_column_named_like_a_score_is_one_and_an_unused_column_is_named(write, column):
    write("m.csv", f"subject,relation,object,{column},trust", "A,chief,x,0.99,1", "A,chief,y,0.2,2")
    result = efire.resolve("m.csv", method="max")
    assert list(result.facts.weight) == [0.99, 0.2]
    assert "did not use trust" in notes(result)


def test_sources_that_share_a_mention_id_each_have_a_mention(write):
    write("m.csv", "mention_id,subject,relation,object,score,source", "1,A,r,x,0.9,one", "1,A,r,x,0.8,two")
    assert list(efire.resolve("m.csv", min_sources=2).facts.mentions) == [2]


def test_a_sheet_among_the_mentions_is_no_evidence(write):
    write("in/m.csv", "subject,relation,object", "A,r,x", "B,r,y")
    write("in/sheet.csv", "subject,relation,object,correct", "A,r,x,yes", "B,r,y,")
    assert main(["resolve", "in", "--labels", "in/sheet.csv"]) == 0
    assert (
        efire.Result("out").summary["mentions"] == efire.resolve("in", labels="in/sheet.csv").summary["mentions"] == 2
    )


def test_a_sheet_as_gold_counts_its_right_rows_and_an_idle_veto_is_named(write):
    write("m.csv", "subject,relation,object", "A,r,x", "B,r,y")
    write("sheet.csv", "subject,relation,object,correct", "A,r,x,yes", "B,r,y,no", "Anne,r,y,no")
    assert efire.resolve("m.csv").evaluate("sheet.csv")["precision"] == 0.5
    assert "1 of the facts marked wrong, first in sheet.csv, row 4" in notes(efire.resolve("m.csv", labels="sheet.csv"))


def test_export_spares_the_runs_input_and_its_rdf_can_be_the_gold(write):
    write("m.jsonl", '{"subject": "A", "relation": "r", "object": "x"}')
    efire.resolve("m.jsonl").save("out")
    assert main(["export", "out", "--to", "m.jsonl"]) == 2
    assert main(["export", "out", "--to", "g.ttl"]) == 0
    assert efire.Result("out").evaluate("g.ttl")["f1"] == 1


def test_a_types_name_is_a_placeholder_only_under_the_schemas_relations(write):
    write("s.yaml", "relations:", "  capital: {subject: Country, object: City}")
    write("m.csv", "subject,relation,object,score", "Dolly Parton,genre,Country,0.99", "France,capital,City,0.99")
    assert list(efire.resolve("m.csv", constraints="s.yaml").facts.object) == ["Country"]


def test_a_row_that_only_starts_like_the_header_is_data(write):
    write("m.csv", "subject,object,relation", "subject,object,precedes", "subject,object,relation")
    assert triples_of(efire.resolve("m.csv", method="efire").facts) == [("subject", "precedes", "object")]


def test_explain_takes_a_display_name_and_an_empty_result_gives_its_cause():
    mentions = pd.DataFrame([{"subject_id": "Q1", "subject": "Ann", "relation": "r", "object": "x", "score": 0.9}])
    assert [each.verdict for each in efire.resolve(mentions).explain("Ann").decisions] == ["kept"]
    assert "--candidate-floor 0.1" in notes(efire.resolve(mentions.assign(score=0.05)))


def test_a_pin_that_no_mention_states_is_named(write):
    write("m.csv", "subject,relation,object", "A,r,x")
    write("l.csv", "subject,relation,object,correct", "A,r,x,yes", "a,r,x,yes")
    assert "1 of the facts marked right, first in l.csv, row 3" in notes(efire.resolve("m.csv", labels="l.csv"))


def test_a_name_that_the_terminal_cannot_show_is_escaped(write):
    efire.resolve(write("m.csv", "subject,relation,object", "A,r,S\u00e3o Paulo")).save("out")
    command = [sys.executable, "-m", "efire", "explain", "out", "A"]
    printed = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True)
    assert rb"S\xe3o Paulo" in printed.stdout
