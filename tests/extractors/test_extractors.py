"""The paper's extractors, and training and extraction as commands."""

import pickle
import sys

import pandas as pd
import pytest

from efire.cli import main
from efire.extractors.base import load, train
from efire.extractors.settings import TrainSettings
from efire.text.corpus import read_corpus
from tests.extractors.contract import PairContract


class TestMaxEnt(PairContract):
    name = "maxent"

    def test_types_and_the_id_of_a_record_reach_the_mentions(self, model, write_lines, tmp_path):
        ada, rome = {"pos": [0, 3], "type": "PER"}, {"pos": [9, 13], "type": "LOC"}
        for record in ({"h": ada, "t": rome}, {"entities": [ada, rome]}):
            corpus = write_lines("c.jsonl", {"id": 7, "text": "Ada left Rome.", **record})
            assert main(["extract", str(corpus), "--model", str(model), "--out", str(tmp_path / "m.parquet")]) == 0
            first = pd.read_parquet(tmp_path / "m.parquet").iloc[0]
            assert list(first[["subject", "subject_type", "object_type", "document"]]) == ["Ada", "PER", "LOC", "7"]


@pytest.mark.neural
class TestCnn(PairContract):
    name = "cnn"


@pytest.mark.neural
class TestPcnn(PairContract):
    name = "pcnn"


@pytest.mark.neural
class TestCnnAtt(PairContract):
    name = "cnn-att"


@pytest.mark.neural
class TestPcnnAtt(PairContract):
    name = "pcnn-att"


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


def test_the_list_says_what_each_extractor_lacks(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert main(["extractors"]) == 0
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines()}
    assert " yes " in lines["maxent"] and "lacks spacy" in lines["clauses"] and "spacy download" in lines["For"]


def test_an_option_of_another_extractor_is_refused(corpus, capsys):
    assert main(["train", str(corpus), "--model", "maxent", "--spacy-model", "x"]) == 2
    assert "maxent has no use for --spacy-model" in capsys.readouterr().err
