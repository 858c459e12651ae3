"""What users stored with a release opens, and gives what it gave."""

import json
from pathlib import Path

import pandas as pd
import pytest

import efire
from efire.cli import main

TRIPLE = ["subject", "relation", "object"]
RELEASES = sorted(Path(__file__).parent.glob("*-files"))
pytestmark = pytest.mark.parametrize("files", RELEASES, ids=lambda folder: folder.name)


def resolved(files, **options):
    inputs = files.with_name(files.name.removesuffix("-files")) / "inputs"
    return efire.resolve(inputs / "mentions.csv", kb=inputs / "kb.tsv", **options)


def test_a_filled_sheet_pins_and_vetoes_its_rows(files):
    sheet, result = pd.read_csv(files / "sheet.csv"), resolved(files, labels=files / "sheet.csv")
    pinned, vetoed = result.facts.query("stage == 'pinned'"), result.rejected.query("reason == 'vetoed'")
    for mark, found in (("yes", pinned), ("no", vetoed)):
        assert sorted(found[TRIPLE].values.tolist()) == sorted(sheet[sheet.correct == mark][TRIPLE].values.tolist())


def test_a_model_opens_whole_and_gives_its_probabilities_but_for_evidence_that_has_changed(files):
    result, then = resolved(files, model=files / "model.json"), pd.read_csv(files / "model-probabilities.csv")
    assert json.loads((result.folder / "model.json").read_text()) == json.loads((files / "model.json").read_text())
    assert any("Learn it again" in note for note in result.summary["notes"])
    both = then.merge(pd.concat([result.facts, result.doubtful, result.rejected]), on=TRIPLE, suffixes=("_then", ""))
    assert len(both) == len(then) > 100
    # `rivals` now needs a constraint or the KB, weak mentions count, and `one_way` is gone.
    moved = (both.probability - both.probability_then).abs()
    assert moved.mean() < 0.02
    assert moved.max() < 0.1


@pytest.mark.parametrize("name", ["maxent", pytest.param("pcnn-att", marks=pytest.mark.neural)])
def test_an_extractor_gives_its_scores(files, name, tmp_path):
    model, out = files / f"{name}.safetensors", tmp_path / "mentions.parquet"
    assert main(["extract", str(files / "sentences.jsonl"), "--model", str(model), "--out", str(out)]) == 0
    now, then = pd.read_parquet(out), pd.read_csv(files / f"{name}-scores.csv", keep_default_na=False)
    assert now[TRIPLE].values.tolist() == then[TRIPLE].values.tolist()
    assert now.score.tolist() == pytest.approx(then.score.tolist(), abs=1e-5)
