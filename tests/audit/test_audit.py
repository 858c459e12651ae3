import json
import random

import pandas as pd
import pytest

from efire.cli import main

TRIPLE = ["subject", "relation", "object"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def audit(rows, *options):
    pd.DataFrame(rows, columns=TRIPLE).to_csv("kb.csv", index=False)
    assert main(["audit", "kb.csv", "--out", "out", *options]) == 0
    return pd.read_parquet("out/audit.parquet")


@pytest.mark.slow
def test_planted_mistakes_come_first_with_the_right_value_and_labels_win(tmp_path):
    rng, rows = random.Random(0), []
    for n in range(400):
        land = rng.randrange(6)
        rows += [(f"p{n}", "born_in", f"town {land}{rng.randrange(3)}"), (f"p{n}", "speaks", f"language {land}")]
        rows += [(f"p{n}", "citizen", f"land {land}")]
    right = {subject: land for subject, relation, land in rows[:18] if relation == "citizen"}
    wrong = [(subject, "citizen", f"land {(int(land[-1]) + 1) % 6}") for subject, land in right.items()]
    rows = [row for row in rows if row[1] != "citizen" or row[0] not in right] + wrong
    (tmp_path / "labels.csv").write_text("subject,relation,object,correct\n" + ",".join(rows[-50]) + ",no\n")
    found = audit(rows, "--labels", "labels.csv")

    assert len(found) == len(rows)
    assert found.suspicion.is_monotonic_decreasing
    assert (tuple(found[TRIPLE].iloc[0]), found.reason[0]) == (rows[-50], "your labels mark it wrong")
    first = found[: 4 * len(wrong)].query("relation == 'citizen' and subject in @right")
    assert dict(zip(first.subject, first.suggestion, strict=True)) == right
    assert (found.suspicion >= 0.25).sum() <= 4 * len(wrong)
    assert found.suggestion[found.suspicion < 0.25].isna().all()
    assert len(pd.read_csv("kb.csv")) == len(rows)


def test_a_small_graph_is_checked_against_its_constraints_and_its_text_stays_text(tmp_path):
    (tmp_path / "c.csv").write_text("kind,relation\nS-unique,born_in\n")
    rows = [("<b>Ann", "born_in", "=Oslo"), ("<b>Ann", "born_in", "Rome"), ("Acme Inc.", "in", "Rome")]
    found = audit([*rows, ("Acme, Inc", "in", "Rome")], "--constraints", "c.csv")
    assert (
        found.reason[0]
        == "you declared that a subject has one born_in, " + "and the graph also has (<b>Ann, born_in, =Oslo)"
    )
    assert found.suggestion.isna().all()
    assert found.suspicion[0] > 0.9 > 0.1 > found.suspicion[1]
    assert "<b>" not in (tmp_path / "out/report.html").read_text()
    assert "'=Oslo" in (tmp_path / "out/audit.csv").read_text()
    assert json.loads((tmp_path / "out/summary.json").read_text())["duplicates"] == 1


def test_a_schema_alone_is_refused(tmp_path, capsys):
    (tmp_path / "s.yaml").write_text("relations: {born_in: {subject: Person}}")
    assert main(["audit", "s.yaml"]) == 2
    assert "no facts to audit" in capsys.readouterr().err


def test_a_uniform_graph_has_no_suspect():
    assert audit([(f"a{n}", "is", "thing") for n in range(120)]).suspicion.max() < 0.1


@pytest.mark.slow
def test_a_triple_that_is_turned_round_is_suspect_and_the_top_of_a_hierarchy_is_not():
    rng, rows = random.Random(0), [(f"land {n}", "in", "Europe") for n in range(5)]
    rows += [(f"town {n}", "in", f"land {n % 5}") for n in range(150)]
    rows += [(f"p{n}", "plays", f"game {game}") for n in range(150) for game in rng.sample(range(12), 3)]
    found = audit([*rows, ("game 1", "plays", "p7")])
    assert list(found.iloc[0][TRIPLE]) == ["game 1", "plays", "p7"]
    assert "other way round" in found.reason[0]
    assert found.query("object == 'Europe'").suspicion.max() < 0.25
