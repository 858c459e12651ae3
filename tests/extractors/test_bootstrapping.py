import pytest

from efire.extractors.base import extractor_class
from efire.extractors.extraction import run_on
from efire.from_text.judge import judge_by
from efire.text.documents import Document
from tests.extractors.biographies import FACTS, LIVES, SCHEMA, TEXTS, UntrainedContract

pytestmark = pytest.mark.text

BIRTHS = [fact for fact in FACTS if fact[1] == "born_in"]


class TestSnowball(UntrainedContract):
    name = "snowball"

    @pytest.fixture(scope="class")
    @classmethod
    def extractor(cls):
        return extractor_class(cls.name)(FACTS[:4])

    def scores(self, texts, seeds, **options):
        found = run_on(extractor_class(self.name)(seeds, **options), [Document(text, text) for text in texts])
        return {(each.subject, *each.scores, each.object): max(each.scores.values()) for each in found}

    def test_facts_that_it_found_teach_it_a_new_pattern(self):
        texts = [*TEXTS[:6], *(f"{name} grew up near {born}." for name, born, _ in LIVES[2:])]
        assert BIRTHS[6] not in self.scores(texts, BIRTHS[:2], rounds=1)
        assert BIRTHS[6] in self.scores(texts, BIRTHS[:2])

    def test_constraints_between_rounds_hold_back_a_pattern_that_drifts(self, tmp_path):
        # One seed died where he was born, so "died in" looks like a way to state a birthplace.
        texts = [*TEXTS, "John Smith died in Boston."]
        (tmp_path / "schema.yaml").write_text(SCHEMA)
        free = self.scores(texts, BIRTHS[:3])
        held = self.scores(texts, BIRTHS[:3], judge=judge_by([tmp_path / "schema.yaml"], tmp_path))
        name, born, died = LIVES[5]
        assert held.get((name, "born_in", died), 0) < 0.5 < free[name, "born_in", died]
        assert held[name, "born_in", born] > 0.8


class TestDipre(TestSnowball):
    name = "dipre"
