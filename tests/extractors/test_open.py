import pytest

from benchmarks.documents import carb
from efire.extractors.base import extractor_class
from efire.extractors.clustering import group_phrases
from efire.extractors.extraction import run_on
from efire.text.documents import Document
from tests.extractors.biographies import UntrainedContract


def facts(name, text):
    return {
        (each.subject, *each.scores, each.object) for each in run_on(extractor_class(name)(), [Document("a", text)])
    }


@pytest.mark.text
class TestClauses(UntrainedContract):
    name, space = "clauses", " "

    @pytest.fixture(scope="class")
    @classmethod
    def extractor(cls):
        return extractor_class(cls.name)()

    def test_what_is_denied_or_supposed_is_no_fact(self):
        text = "Microsoft did not buy Nokia. Google may buy Nokia. Apple plans to buy Nokia. Amazon bought Twitch."
        assert facts(self.name, text) == {("Amazon", "bought", "Twitch")}

    def test_what_is_ruled_out_is_no_fact(self):
        text = "Ada was born in neither Paris nor Rome. Ada did not join IBM, nor did she join Intel."
        assert facts(self.name, text) == set()


class TestReVerb(TestClauses):
    name = "reverb"


class TestTextRunner(TestClauses):
    name = "textrunner"


@pytest.mark.text
def test_clauses_reads_lists_participles_and_relative_clauses():
    text = "Mary Jones, who was born in Boston, worked in Paris and Rome. She served as mayor of Denver."
    assert facts("clauses", text) == {
        ("Mary Jones", "born in", "Boston"),
        ("Mary Jones", "worked in", "Paris"),
        ("Mary Jones", "worked in", "Rome"),
        ("Mary Jones", "served as", "mayor"),
        ("Mary Jones", "served as mayor of", "Denver"),
    }


def test_phrases_with_like_slots_are_grouped_under_the_commonest():
    kinds = {
        ("bought", "acquired", "took over"): ("ORG", "ORG"),
        ("born in", "native of", "hails from"): ("PER", "LOC"),
    }
    uses = [
        (phrase, f"{types[0]}{n}", f"{types[1]}{n + 9}", *types, "")
        for phrases, types in kinds.items()
        for phrase in phrases
        for n in range(4 if phrase == phrases[0] else 3)
    ]
    assert group_phrases(uses, 2) == {phrase: phrases[0] for phrases in kinds for phrase in phrases}


@pytest.mark.slow
def test_the_scorer_gives_carbs_own_figures(shared_data):
    folder = shared_data / "text" / "carb"
    figures = carb.score(carb.read(folder / "test.jsonl.gz"), carb.read(folder / "systems" / "openie4-test.jsonl.gz"))
    assert [figures[name] for name in ("precision", "recall", "f1", "auc")] == [55.3, 43.7, 48.8, 27.2]
