"""The contract of every extractor."""

import pickle
import sys

import duckdb
import numpy as np
import pytest

import efire
from efire.cli import main
from efire.extractors.base import MODELS, load, train
from efire.extractors.extraction import extract
from efire.extractors.settings import TrainSettings
from efire.text.corpus import read_corpus

EVERY_MODEL = [pytest.param(name, marks=() if name == "maxent" else pytest.mark.neural) for name in MODELS]


@pytest.fixture(scope="module", params=EVERY_MODEL)
def model(request, corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / request.param
    assert main(["train", str(corpus), "--model", request.param, "--out", str(path)]) == 0
    return path


def test_it_finds_facts_that_it_was_not_trained_on(model, corpus, truth, tmp_path):
    assert (
        main(["extract", str(corpus / "test.jsonl"), "--model", str(model), "--out", str(tmp_path / "m.parquet")]) == 0
    )
    result = efire.resolve(tmp_path / "m.parquet", gold=truth, method="efire")
    assert result.summary["metrics"]["ap"] > 0.8


def test_a_mention_gets_one_distribution_whatever_is_beside_it(model, corpus):
    extractor, mentions = load(model), list(read_corpus(corpus / "test.jsonl"))
    together = extractor.distributions(mentions)
    assert together.shape == (len(mentions), len(extractor.relations))
    np.testing.assert_allclose(together.sum(1), 1, atol=1e-5)
    np.testing.assert_allclose(extractor.distributions(mentions[5:6]), together[5:6], atol=1e-5)


def test_training_again_gives_the_same_file(model, corpus, tmp_path):
    train(corpus / "train.jsonl", tmp_path / "again", TrainSettings(model=model.name))
    assert (tmp_path / "again").read_bytes() == model.read_bytes()


def test_a_line_for_each_label_is_still_one_mention(model, write_lines, tmp_path):
    line = {"token": ["Unseen", "words"], "h": {"id": "NA", "pos": [0, 2]}, "t": {"id": "007", "pos": [1, 2]}}
    assert (
        extract(
            write_lines("c.jsonl", line | {"relation": "a"}, line | {"relation": "b"}), model, tmp_path / "m.parquet"
        )
        == 1
    )
    rows = (
        duckdb.read_parquet(str(tmp_path / "m.parquet")).aggregate("subject, object, sentence, sum(score)").fetchall()
    )
    assert rows == [("NA", "007", "Unseen words", pytest.approx(1, abs=1e-3))]


def test_maxent_learns_a_single_relation(write_lines, tmp_path):
    lines = [
        {"token": [f"a{n}", verb, f"b{n}"], "h": {"pos": [0, 1]}, "t": {"pos": [2, 3]}, "relation": relation}
        for n, (verb, relation) in enumerate([("owns", "owner_of"), ("met", "NA")] * 10)
    ]
    train(write_lines("c.jsonl", *lines), tmp_path / "model", TrainSettings())
    extractor = load(tmp_path / "model")
    best = extractor.distributions(list(read_corpus(tmp_path / "c.jsonl"))).argmax(1)
    assert [extractor.relations[each] for each in best] == [line["relation"] for line in lines]


def test_a_pickle_is_not_opened_and_earlier_mentions_stay(corpus, write_lines, tmp_path, capsys):
    (tmp_path / "model").write_bytes(pickle.dumps({"weights": [1]}))
    earlier = write_lines("m.parquet", "earlier")
    assert main(["extract", str(corpus), "--model", str(tmp_path / "model"), "--out", str(earlier)]) == 2
    assert "is not a model" in capsys.readouterr().err
    assert earlier.read_text() == "earlier\n"


def test_training_refuses_a_corpus_of_one_label(write_lines, tmp_path, capsys):
    line = {"token": ["a", "b"], "h": {"pos": [0, 1]}, "t": {"pos": [1, 2]}, "relation": "NA"}
    assert main(["train", str(write_lines("c.jsonl", line)), "--out", str(tmp_path / "model")]) == 2
    assert "too little to learn from" in capsys.readouterr().err


def test_a_model_is_not_written_over_its_corpus(corpus, capsys):
    assert main(["train", str(corpus), "--out", str(corpus / "train.jsonl")]) == 2
    assert "is an input" in capsys.readouterr().err


def test_without_pytorch_the_message_says_how_to_install_it(corpus, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "efire.extractors.neural", raising=False)
    assert main(["train", str(corpus), "--model", "pcnn", "--out", str(tmp_path / "model")]) == 2
    assert "pip install" in capsys.readouterr().err
