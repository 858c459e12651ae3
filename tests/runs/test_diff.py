import csv

import pytest

from efire.cli import main
from efire.runs.publish import kept_runs, latest_run

HEADER = "subject,relation,object,score\n"
BEFORE = "France,capital,Lyon,0.7\nFrance,capital,Paris,0.6\nPeru,capital,Lima,0.9\nChad,capital,Abéché,0.8\n"
AFTER = (
    "France,capital,Lyon,0.7\n" + "France,capital,Paris,0.6\n" * 3 + "Peru,capital,Lima,0.9\n=Mali,capital,Bamako,0.8\n"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.tsv").write_text("kind\trelation\nS-unique\tcapital\n")
    (tmp_path / "gold.csv").write_text("subject,relation,object\nFrance,capital,Lyon\nChad,capital,Abéché\n")
    (tmp_path / "before.csv").write_text(HEADER + BEFORE)
    (tmp_path / "after.csv").write_text(HEADER + AFTER)
    assert resolve("before.csv") == 0
    return tmp_path


def resolve(mentions, *options):
    return main(["resolve", mentions, "--constraints", "rules.tsv", "--method", "efire", *options])


def test_diff_says_what_changed_and_why(folder, capsys):
    resolve("after.csv", "--top-k", "2")
    assert main(["diff", "out", "--out", "changes.csv"]) == 0
    with (folder / "changes.csv").open() as file:
        changes = {(row["change"], row["object"]): row["why"] for row in csv.DictReader(file)}
    assert changes == {
        ("overturned", "Lyon"): "now loses to (France, capital, Paris) by S-unique",
        ("lost", "Abéché"): "no mention makes it a candidate now",
        ("gained", "Paris"): "had lost to (France, capital, Lyon) by S-unique; mentions went from 1 to 3",
        ("gained", "Bamako"): "a new candidate, with 1 mention",
    }
    shown = capsys.readouterr().out
    for line in ("2 gained, 1 lost, 1 overturned: 80.00%", "after.csv was added", "top_k was 3, is 2"):
        assert line in shown
    assert main(["diff", "out", "--out", "changes.csv"]) == 2


def test_diff_needs_two_runs(capsys):
    assert main(["diff", "out"]) == main(["diff", "out", "nowhere"]) == 2
    assert main(["diff", "out", "out"]) == 0
    assert "The facts are the same." in capsys.readouterr().out


def test_the_gate_leaves_the_pointer(folder, capsys):
    first = latest_run(folder / "out")
    assert resolve("after.csv", "--max-p25-drop", "0.1") == 2
    assert resolve("after.csv", "--gold", "gold.csv", "--max-p25-drop", "0.49", "--max-changed", "0.79") == 1
    said = capsys.readouterr().err
    assert "p25 fell from 0.5000 to 0.0000" in said
    assert "80.00% of the facts changed" in said
    assert latest_run(folder / "out") == first
    assert resolve("after.csv", "--gold", "gold.csv", "--max-p25-drop", "0.5", "--max-changed", "0.8") == 0
    assert latest_run(folder / "out") == kept_runs(folder / "out")[2]
