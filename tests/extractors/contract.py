"""What every extractor must do. The tests of each inherit one of these classes and give its `name`."""

from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest

import efire
from efire.extractors.base import load, train
from efire.extractors.extraction import extract, run_on, write_mentions
from efire.extractors.registry import settings_for
from efire.text.corpus import read_corpus
from efire.text.documents import Document


class Contract:
    name = ""
    options = MappingProxyType({})
    least_ap = 0.8
    repeatable = True
    tolerance = 1e-3

    @pytest.fixture(scope="class")
    @classmethod
    def training(cls, corpus):
        return corpus / "train.jsonl"

    @pytest.fixture(scope="class")
    @classmethod
    def unseen(cls, corpus):
        return corpus / "test.jsonl"

    @pytest.fixture(scope="class")
    @classmethod
    def expected(cls, truth):
        return truth

    @pytest.fixture(scope="class")
    @classmethod
    def model(cls, training, tmp_path_factory):
        path = tmp_path_factory.mktemp("model") / cls.name
        train(training, path, settings_for(cls.name, **cls.options))
        return path

    @pytest.fixture(scope="class")
    @classmethod
    def extractor(cls, model):
        return load(model)

    @pytest.fixture(scope="class")
    @classmethod
    def found(cls, extractor, unseen):
        return list(run_on(extractor, extractor.read(unseen)))

    def test_it_finds_facts_that_it_was_not_given(self, found, expected, tmp_path):
        write_mentions(found, tmp_path / "m.parquet")
        result = efire.resolve(tmp_path / "m.parquet", gold=expected, method="efire")
        assert result.summary["metrics"]["ap"] > self.least_ap

    def test_a_mention_has_names_and_probabilities(self, found):
        for mention in found:
            assert mention.subject.strip() and mention.object.strip()
            assert min(mention.scores.values(), default=0) >= 0 and sum(mention.scores.values()) <= 1.001

    def test_a_document_gives_the_same_whatever_is_beside_it(self, extractor, unseen, found):
        documents = list(extractor.read(unseen))
        alone = list(run_on(extractor, documents if extractor.whole_corpus else documents[: len(documents) // 4 + 1]))
        assert alone
        for one, other in zip(alone, found, strict=False):
            assert one._replace(scores={}) == other._replace(scores={})
            for relation in {*one.scores, *other.scores}:
                assert one.scores.get(relation, 0) == pytest.approx(other.scores.get(relation, 0), abs=self.tolerance)

    def test_no_text_gives_no_mentions(self, extractor):
        for documents in ([], [Document("empty", "", []), Document("blank", " \n", [])]):
            assert not list(run_on(extractor, documents))

    def test_training_again_gives_the_same_file(self, model, training, tmp_path):
        if not self.repeatable:
            pytest.skip("it is not trained twice")
        train(training, tmp_path / "again", settings_for(self.name, **self.options))
        assert (tmp_path / "again").read_bytes() == model.read_bytes()


class PairContract(Contract):
    def test_a_mention_gets_one_distribution_whatever_is_beside_it(self, extractor, unseen):
        mentions = list(read_corpus(unseen))[:40]
        together = extractor.distributions(mentions)
        assert together.shape == (len(mentions), len(extractor.relations))
        np.testing.assert_allclose(together.sum(1), 1, atol=1e-5)
        np.testing.assert_allclose(extractor.distributions(mentions[5:6]), together[5:6], atol=1e-5)

    def test_a_line_for_each_label_is_still_one_mention(self, model, write_lines, tmp_path):
        line = {"token": ["Unseen", "words"], "h": {"id": "NA", "pos": [0, 2]}, "t": {"id": "007", "pos": [1, 2]}}
        corpus = write_lines("c.jsonl", line | {"relation": "a"}, line | {"relation": "b"})
        assert extract(corpus, model, tmp_path / "m.parquet") == 1
        scores = pd.read_parquet(tmp_path / "m.parquet").groupby(["subject", "object", "sentence"]).score.sum()
        assert scores.to_dict() == {("NA", "007", "Unseen words"): pytest.approx(1, abs=2e-3)}
