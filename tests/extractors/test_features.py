import numpy as np
import pandas as pd
import pytest

from efire.errors import InputError
from efire.extractors.base import train
from efire.extractors.catalog.supervised import FeatureSettings
from efire.extractors.extraction import extract
from efire.extractors.features import Features
from efire.extractors.registry import settings_for
from efire.text.corpus import Argument, Mention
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


@pytest.mark.text
def test_without_wordnet_a_type_is_known_by_the_vector_of_its_last_word(tmp_path):
    import spacy

    nlp = spacy.blank("xx")
    for word, vector in {"artist": [1, 0], "scientist": [1, 0.1], "city": [0, 1]}.items():
        nlp.vocab.set_vector(word, np.array(vector, np.float32))
    nlp.to_disk(tmp_path)

    def mention(name, kind, relation=None):
        return Mention("A of B", ["a", "of", "b"], Argument(name, 0, 1, kind), Argument("B", 2, 3), relation)

    taught = [mention(f"{kind}{n}", kind, kind) for kind in ("MusicalArtist", "City") for n in range(6)]
    model = Features.fit(taught, FeatureSettings(spacy_model=str(tmp_path)), lambda share: None)
    best = model.distributions([mention("x", "Scientist"), mention("y", "CapitalCity")]).argmax(1)
    assert [model.relations[each] for each in best] == ["MusicalArtist", "City"]
