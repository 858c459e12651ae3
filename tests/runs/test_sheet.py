"""Marks reach the facts that they were put on, whatever a spreadsheet did to the sheet."""

import csv
import shutil
import subprocess

import pandas as pd
import pytest

import efire
from efire.cli import main
from efire.read.sources import sources_by_role
from tests.cases import triples_of

# Each value, and what Excel makes of it.
VALUES = {
    "007": "7",
    "1959-03-04": "3/4/1959",
    "1234567890123456789": "1.23457E+18",
    "10.50": "10.5",
    "true": "TRUE",
    "4 March 1959": "4-Mar-59",
    "Málaga": "Málaga",
    "-5": "'-5",
}
# These cannot be told without the id.
GUESSES = {"1-2": "2-Jan", "MARCH1": "1-Mar", "3:5": "3:05", "(12)": "-12"}
FACTS = [(f"Thing {chr(65 + number)}", "has", value) for number, value in enumerate(VALUES | GUESSES)]
MENTIONS = pd.DataFrame(FACTS, columns=["subject", "relation", "object"]).assign(score=0.6)


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheet")
    efire.resolve(MENTIONS, method="efire").save(folder / "out")
    assert main(["review", str(folder / "out"), "--out", str(folder / "sheet.csv")]) == 0
    return folder / "sheet.csv"


def marked(sheet):
    return pd.read_csv(sheet, dtype=str, keep_default_na=False).assign(correct="no")


def vetoed(labels):
    return sorted(
        triples_of(efire.resolve(MENTIONS, labels=labels, method="efire").rejected.query("reason == 'vetoed'"))
    )


def test_ids_undo_a_spreadsheet_but_not_a_person(sheet, triples):
    rows = marked(sheet).replace({"object": VALUES | GUESSES})
    assert sorted(triples(rows, required=["correct"])) == FACTS
    edits = {"007": "8", "1959-03-04": "1960-03-04", "true": "false", "10.50": "free"}
    rows = marked(sheet).replace({"object": edits})
    assert sorted(triples(rows, required=["correct"])) == [(*fact[:2], edits.get(fact[2], fact[2])) for fact in FACTS]


@pytest.mark.slow
def test_a_sheet_without_ids_is_matched_by_value(sheet, tmp_path):
    marked(sheet).drop(columns="row_id").replace({"object": VALUES}).to_csv(tmp_path / "saved.csv", index=False)
    assert vetoed(tmp_path / "saved.csv") == FACTS


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_a_round_trip_through_libreoffice(sheet, tmp_path, form):
    marked(sheet).to_csv(tmp_path / "sheet.csv", index=False, encoding="utf-8-sig", quoting=csv.QUOTE_MINIMAL)
    # The eighth option has it detect dates and other special numbers, as Excel does.
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += ["--infilter=CSV:44,34,76,1,,1033,false,true", "--convert-to"]
    command += ["csv:Text - txt - csv (StarCalc):44,34,76" if form == "csv" else form]
    command += ["--outdir", tmp_path / "saved", tmp_path / "sheet.csv"]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    saved = tmp_path / "saved" / f"sheet.{form}"
    assert "007" not in set((pd.read_csv if form == "csv" else pd.read_excel)(saved, dtype=str).object)
    assert vetoed(saved) == FACTS
    with pytest.raises(efire.InputError, match="--labels"):
        sources_by_role({"mentions": saved})


@pytest.mark.slow
def test_sheets_and_exports_among_the_mentions_are_passed_over(sheet, tmp_path, caplog):
    MENTIONS.to_csv(tmp_path / "m.csv", index=False)
    shutil.copy(sheet, tmp_path / "todo.csv")
    shutil.copy(sheet.with_name("out") / "facts.parquet", tmp_path / "old.parquet")
    for name in ("g.jsonl", "g.csv", "g.ttl", "g.nt", "g.graphml", "g.graphrag"):
        assert main(["export", str(sheet.with_name("out")), "--to", str(tmp_path / name)]) == 0
    for given in (tmp_path, [path for path in tmp_path.iterdir() if path.suffix != ".graphrag"]):
        assert [source.path.name for source in sources_by_role({"mentions": given})["mentions"]] == ["m.csv"]
    assert len(sources_by_role({"mentions": tmp_path / "g.jsonl"})["mentions"]) == 1
    with pytest.raises(efire.InputError, match="--labels"):
        sources_by_role({"mentions": sheet})
