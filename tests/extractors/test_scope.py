import json

import pandas as pd
import pytest

from efire.cli import main

TELLINGS = [
    ("was born in", "born_in", "city", ["Oslo", "Paris", "Lima"]),
    ("visited", "NA", "city", ["Cairo", "Tokyo", "Berlin"]),
    ("is the father of", "father_of", "person", ["Tom", "Ann", "Omar"]),
    ("met", "NA", "person", ["Li", "Maria", "Bob"]),
]


def line(subject, words, relation, kind, name):
    tokens = [subject, *words.split(), name, "."]
    tail = {"pos": [len(tokens) - 2, len(tokens) - 1], "type": kind}
    return json.dumps({"token": tokens, "h": {"pos": [0, 1], "type": "person"}, "t": tail, "relation": relation})


@pytest.mark.text
@pytest.mark.parametrize("model", ["features", "universal-schema"])
def test_a_folder_of_text_gives_only_the_kinds_of_pair_that_the_corpus_had(model, tmp_path, monkeypatch):
    """The corpus has no dates, and never shows a pair the wrong way round."""
    monkeypatch.chdir(tmp_path)
    lines = [line(who, *told, name) for who in ("Carl", "Ivan", "Hugo") for *told, names in TELLINGS for name in names]
    (tmp_path / "train.jsonl").write_text("\n".join(lines))
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text("Nora Fischer was born in Madrid in 1980.")
    (tmp_path / "texts/b.txt").write_text("Paul Meyer is the father of John Meyer.")
    assert main(["train", "train.jsonl", "--model", model]) == 0
    assert main(["extract", "texts", "--model", "model.safetensors"]) == 0
    sure = pd.read_parquet("mentions.parquet").query("score > 0.4 and relation != 'NA'")
    assert sure[["subject", "relation", "object", "document"]].to_numpy().tolist() == [
        ["Nora Fischer", "born_in", "Madrid", "a.txt"],
        ["Paul Meyer", "father_of", "John Meyer", "b.txt"],
    ]
