import pytest

from efire.errors import EfireError
from efire.extractors.entailment import entailment
from efire.extractors.extraction import run_on
from efire.extractors.premises import templates
from efire.extractors.relations import Relation, Slot
from efire.extractors.zero_shot import ZeroShot
from efire.text.documents import Document
from tests.extractors.biographies import UntrainedContract

pytestmark = [pytest.mark.text, pytest.mark.neural]

PERSON, PLACE, DATE = (Slot([tag], [tag]) for tag in ("person", "gpe", "date"))


def facts(text, *relations):
    found = run_on(ZeroShot(relations), [Document("a", text)])
    return {(each.subject, *each.scores, each.object) for each in found if max(each.scores.values()) > 0.4}


class TestZeroShot(UntrainedContract):
    tolerance = 0.03  # of half precision

    @pytest.fixture(scope="class")
    @classmethod
    def extractor(cls):
        return ZeroShot([Relation(name, PERSON, PLACE) for name in ("born_in", "died_in")])


def test_a_relation_goes_to_the_pair_that_has_it():
    text = "John Smith, who met Mary Jones in Paris, was born in Boston. Mary Jones was not born in Denver."
    assert facts(text, Relation("born_in", PERSON, PLACE)) == {("John Smith", "born_in", "Boston")}


def test_dates_in_brackets_are_a_life_and_a_phrase_stands_for_a_name():
    relations = Relation("dateOfBirth", PERSON, DATE), Relation("P570", PERSON, DATE, ["died in"])
    assert facts("John Smith (1900 – 1980) was a poet.", *relations) == {
        ("John Smith", "dateOfBirth", "1900"),
        ("John Smith", "P570", "1980"),
    }
    assert not facts("The first mayor was John Smith (1986 – 1993).", *relations)
    found = facts("They hired Mary Jones, John Smith (1900–1980) and Tom Hall.", *relations)
    assert {subject for subject, _, _ in found} == {"John Smith"}


def test_the_brackets_of_a_life_may_hold_places_and_follow_a_title():
    relations = Relation("born_in", PERSON, PLACE), Relation("died_in", PERSON, PLACE)
    text = "Sir John Smith, 1st Baronet (11 October 1874 in Boston–6 January 1915 in Berlin) was a doctor."
    assert facts(text, *relations) == {("John Smith", "born_in", "Boston"), ("John Smith", "died_in", "Berlin")}


def test_a_vague_relation_does_not_outbid_an_exact_one_and_is_still_found():
    relations = Relation("part_of"), Relation("plays_for"), Relation("located_in")
    assert facts("John Smith is a striker for Arsenal.", *relations) == {("John Smith", "plays_for", "Arsenal")}
    assert ("Boston", "located_in", "Massachusetts") in facts("Boston is a city in Massachusetts.", *relations)


def test_a_mutual_relation_holds_both_ways():
    found = facts("John Smith married Mary Jones in 1836.", Relation("spouse", PERSON, PERSON))
    assert found == {("John Smith", "spouse", "Mary Jones"), ("Mary Jones", "spouse", "John Smith")}


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("born_in", "X was born in Y"),
        ("died_in", "X died in Y"),
        ("WORK_FOR", "X works for Y"),
        ("part of", "X is part of Y"),
        ("acquired", "X acquired Y"),
        ("hasCapital", "Y is the capital of X"),
        ("http://schema.org/spouse", "Y is the spouse of X"),
        ("headquarters", "Y is the headquarters of X"),
        ("genre", "Y is the genre of X"),
        ("owns", "X owns Y"),
    ],
)
def test_a_name_becomes_a_sentence(name, said):
    assert [each.format(subject="X", object="Y") for each in templates(Relation(name))] == [said]


def test_a_folder_with_no_model_is_reported(tmp_path):
    with pytest.raises(EfireError, match="--entailment-model"):
        entailment(str(tmp_path), [("a", "b")])
