import json

import numpy as np
import pandas as pd
import pytest

import efire
from efire.cli import main
from efire.errors import InputError
from tests.cases import constraints_frame, triples_of

TRIPLE = ["subject", "relation", "object"]


@pytest.fixture(scope="module")
def world():
    """Scores are true probabilities for `good`, and three times too high for `bad`."""
    rng, count = np.random.default_rng(0), 3000
    frame = pd.DataFrame({"subject": [f"s{n}" for n in range(count)], "relation": rng.choice(["good", "bad"], count)})
    frame = frame.assign(object="o" + frame.subject, score=rng.uniform(0.1, 1, count).round(3))
    correct = rng.random(count) < frame.score / np.where(frame.relation == "bad", 3, 1)
    return frame.assign(sentence="=" + frame.subject + " and " + frame.object), frame[TRIPLE].assign(correct=correct)


@pytest.fixture(scope="module")
def calibrated(world):
    return plus(world, labels=world[1][:600])


def plus(world, **options):
    return efire.resolve(world[0], method="efire-plus", **options)


def unlabelled(result, world):
    return pd.concat([result.facts, result.doubtful]).query("stage != 'pinned'").merge(world[1])


def test_probabilities_are_calibrated_and_order_the_facts(world, calibrated):
    facts = unlabelled(calibrated, world)
    by_relation = facts.groupby("relation")[["probability", "correct"]].mean()
    assert list(by_relation.probability) == pytest.approx(list(by_relation.correct), abs=0.05)
    assert facts.probability.is_monotonic_decreasing


def test_a_saved_model_gives_the_same_probabilities_and_cuts_by_precision(world, calibrated):
    result = plus(world, model=calibrated.folder / "model.json", min_precision=0.8)
    both = result.facts.merge(unlabelled(calibrated, world), on=TRIPLE)
    assert list(both.probability_x) == list(both.probability_y)
    assert both.correct.mean() > 0.75
    assert set(result.rejected.reason) == {"below-precision"}
    kept, next_best = result.facts.probability, result.rejected.query("weight == weight.max()").probability
    assert kept.mean() >= 0.8 > pd.concat([kept, next_best]).mean()


def test_with_labels_the_cut_goes_by_probability(world, calibrated):
    facts = calibrated.facts.query("stage != 'pinned'")
    assert 0.5 > facts.probability.min() >= calibrated.doubtful.probability.max() > 0.2


@pytest.mark.slow
def test_few_labels_stay_near_the_defaults(world):
    result = plus(world, labels=world[1][:12])
    weights = json.loads((result.folder / "model.json").read_text())["weights"]
    assert weights["confidence"] == pytest.approx(0.35, rel=0.5)
    assert any("rough" in note for note in result.summary["notes"])


@pytest.mark.slow
def test_a_kb_sets_the_scale_and_leaves_the_order(world):
    right = world[1][TRIPLE].where(world[1].correct, world[1][TRIPLE].assign(object="other" + world[1].object))
    options = {"kb": right[:1000], "constraints": constraints_frame([("S-unique", "good", None)], "learnt")}
    options["keep_doubtful"] = True
    result = plus(world, **options)
    assert result.summary["calibration"]["judged_by"] == "kb"
    assert result.facts.probability.mean() == pytest.approx(world[1].correct.mean(), abs=0.06)
    plain = result.facts.merge(plus(world, calibrate=False, **options).facts, on=TRIPLE)
    assert plain.rank_x.corr(plain.rank_y) > 0.9999


def test_min_precision_with_nothing_to_calibrate_on(world):
    with pytest.raises(InputError, match="efire review"):
        plus(world, min_precision=0.9, labels=world[1].query("correct")[:50])


@pytest.mark.parametrize("text", ["[1", '{"judged_by": "kb", "judgements": 1, "intercept": 0, "weights": {}}'])
def test_a_bad_model_is_refused(world, tmp_path, text):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(InputError, match="is not a model"):
        plus(world, model=tmp_path / "model.json")


@pytest.mark.slow
def test_a_sheet_comes_back_as_labels_and_is_never_overwritten(world, calibrated, tmp_path, capsys):
    path = tmp_path / "sheet.csv"
    review = ["review", str(calibrated.folder), "--out", str(path), "-n", "150"]
    assert main(review) == 0
    sheet = pd.read_csv(path)
    assert len(set(triples_of(sheet)) - set(triples_of(world[1][:600]))) == 150
    assert list(sheet.sentences) == list("'=" + sheet.subject + " and " + sheet.object)

    answers = np.where(sheet[TRIPLE].merge(world[1]).correct, "Yes", "no")
    sheet.assign(correct=["", *answers[1:]]).to_csv(path, index=False)
    result = plus(world, labels=path)
    facts = unlabelled(result, world)
    assert result.summary["calibration"] == {"judged_by": "labels", "judgements": 149}
    assert facts.probability.mean() == pytest.approx(facts.correct.mean(), abs=0.06)

    assert main(review) == 2
    assert "has answers in it" in capsys.readouterr().err


@pytest.mark.parametrize(("rows", "asked"), [(5, 5), (0, 0)])
def test_review_of_another_method(world, tmp_path, rows, asked):
    result = efire.resolve(pd.concat([world[0][:rows], world[0][:1].assign(score=0.01)]), method="efire")
    assert main(["review", str(result.folder), "--out", str(tmp_path / "sheet.tsv")]) == 0
    assert len(pd.read_csv(tmp_path / "sheet.tsv", sep="\t")) == asked
