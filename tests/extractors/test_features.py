import pandas as pd
import pytest

from efire.errors import InputError
from efire.extractors.base import train
from efire.extractors.extraction import extract
from efire.extractors.registry import settings_for
from tests.extractors.contract import PairContract


@pytest.mark.text
class TestFeatures(PairContract):
    name = "features"


@pytest.mark.text
def test_a_language_without_a_parser_needs_its_entities_given(write_lines, tmp_path):
    lines = [
        {"token": [f"a{number}", verb, "b"], "h": {"pos": [0, 1]}, "t": {"pos": [2, 3]}, "relation": verb}
        for number, verb in enumerate(["sevdi", "gezdi"] * 4)
    ]
    model, out = tmp_path / "model", tmp_path / "m.parquet"
    train(write_lines("c.jsonl", *lines), model, settings_for("features", spacy_model="blank:tr"))
    entities = [{"start": 0, "end": 3}, {"start": 10, "end": 14}]
    extract(write_lines("given.jsonl", {"text": "Ali gezdi Roma.", "entities": entities}), model, out)
    scores = pd.read_parquet(out).query("subject == 'Ali'").set_index("relation").score
    assert scores.idxmax() == "gezdi"
    with pytest.raises(InputError, match="gives no entities"):
        extract(write_lines("bare.jsonl", {"text": "Ali gezdi Roma."}), model, out)
