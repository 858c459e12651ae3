import pytest

from efire.text.documents import Document
from efire.text.matcher import Matcher
from efire.text.parsing import ENGLISH
from efire.text.preparation import prepared

pytestmark = pytest.mark.text


def read(text, names=None):
    [document] = prepared([Document("a", text)], ENGLISH, True, True, names)
    return document


def named(text, names=None):
    return [(text[each.start : each.end], each.entity) for each in read(text, names).entities]


def test_pronouns_and_short_names_go_to_the_full_name():
    found = named("Marie Curie was born in Warsaw. She moved to Paris, where Curie taught. Her husband died.")
    assert [words for words, entity in found if entity == "Marie Curie"] == ["Marie Curie", "She", "Curie", "Her"]


def test_he_and_she_are_two_people():
    found = dict(named("Mary Smith lives in Ohio. She hired John Brown. He lives in Texas."))
    assert (found["She"], found["He"]) == ("Mary Smith", "John Brown")


def test_a_first_name_tells_who_is_meant_unless_nobody_else_is():
    found = dict(named("Charles Dickens married Catherine Hogarth in 1836. She was born in Edinburgh."))
    assert found["She"] == "Catherine Hogarth"
    assert dict(named("George Eliot wrote novels. She lived in London."))["She"] == "George Eliot"


def test_a_first_name_does_not_hand_a_pronoun_to_somebody_of_whom_nothing_is_known():
    found = dict(named("Christie Elliott is a footballer who trained with Yao Bin. He was born in Shields."))
    assert found["He"] == "Christie Elliott"


def test_his_wife_is_the_wife_of_the_man_beside_her():
    assert dict(named("Tom Hall was the son of John Smith and his wife Mary Jones."))["his"] == "John Smith"


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ('The cartoonist James Llewellyn "Jimmy" Frise drew it.', 'James Llewellyn "Jimmy" Frise', "PERSON"),
        ("Omero James Mumba (born 2 July 1989) is an actor.", "Omero James Mumba", "PERSON"),
        ("João Paulo de Leiria e Silva is a sport shooter.", "João Paulo de Leiria e Silva", "PERSON"),
        ("Ingrid Halvorsen was born in Bergen", "Bergen", "GPE"),
        ("John Smith (1815–1852) was a poet.", "1852", "DATE"),
        ("Louis Chollet (5 July 1815, Paris–21 March 1851) was an organist.", "21 March 1851", "DATE"),
    ],
)
def test_a_name_is_whole_and_has_the_type_that_its_place_shows(text, name, kind):
    assert (name, kind) in [(each.entity, each.type) for each in read(text).entities]


def test_a_name_that_the_tagger_misses_later_is_found_again():
    assert ("Turing", "Alan Turing") in named("Alan Turing was born in London. Turing worked for the Post Office.")


def test_a_quoted_sentence_says_whom_its_pronouns_stand_for():
    [*_, mention] = read("Marie Curie was a physicist. She was born in Warsaw.").mentions()
    assert mention.quoted == "She [Marie Curie] was born in Warsaw."


def test_a_description_and_an_acronym_go_to_what_was_so_called():
    found = dict(named("General Motors Corporation (GM) is a company. The company is large. It makes cars."))
    assert found["GM"] == found["The company"] == found["It"] == "General Motors Corporation"


def test_a_reference_to_nothing_is_no_entity():
    assert named("He left. The company closed. It is said that it rained.") == []


def test_dates_are_whole_and_a_range_is_two():
    found = read("John Smith (5 February 1911 – March 3, 1971) paid $1999 in 1950.").entities
    assert [each.entity for each in found if each.type == "DATE"] == ["5 February 1911", "March 3, 1971", "1950"]


def test_a_listed_name_wins_but_not_inside_a_longer_one():
    names = Matcher([("Q1", "aspirin", "Drug"), ("Q2", "York", None)])
    assert named("They sell aspirin in New York.", names) == [("aspirin", "Q1"), ("New York", "New York")]


@pytest.mark.parametrize(
    ("text", "is_fact"),
    [
        ("Microsoft bought Nokia.", True),
        ("Reporters said that Microsoft bought Nokia.", True),
        ("Microsoft not only bought Nokia, it kept it.", True),
        ("Microsoft, which bought Nokia, will not grow.", True),
        ("Microsoft did not hesitate, but bought Nokia.", True),
        ("Microsoft bought Nokia, not far from Helsinki.", True),
        ("Microsoft bought Nokia, not Siemens.", True),
        ("Microsoft bought Siemens, not Nokia.", False),
        ("Microsoft invested in Siemens, not in Nokia.", False),
        ("Microsoft no longer owns Nokia.", False),
        ("Microsoft did not buy Nokia.", False),
        ("Microsoft never bought Nokia.", False),
        ("Microsoft may buy Nokia.", False),
        ("Microsoft plans to buy Nokia.", False),
        ("Microsoft failed to buy Nokia.", False),
        ("If Microsoft bought Nokia, prices would rise.", False),
        ("Analysts denied that Microsoft bought Nokia.", False),
        ("It is not true that Microsoft bought Nokia.", False),
        ("There were rumours that Microsoft bought Nokia.", False),
        ("Rumours that Microsoft bought Nokia are false.", False),
        ("Did Microsoft buy Nokia?", False),
        ("Had Microsoft bought Nokia, prices would have risen.", False),
        ("Microsoft did not buy Siemens, nor did Microsoft buy Nokia.", False),
        ("At no time did Microsoft work with Nokia.", False),
        ("It is a myth that Microsoft bought Nokia.", False),
        ("It is a fact that Microsoft bought Nokia.", True),
        ("Provided that Microsoft buys Nokia, prices rise.", False),
        ("Only then did Microsoft buy Nokia.", True),
        ("If prices fall, Microsoft buys Nokia.", False),
        ("Microsoft owns Nokia, even if few know it.", True),
        ("Microsoft is going to buy Nokia.", False),
        ("Microsoft is about to buy Nokia.", False),
        ("Microsoft almost bought Nokia.", False),
        ("Microsoft was prevented from buying Nokia.", False),
        ("Microsoft failed after buying Nokia.", True),
        ("Microsoft bought Siemens instead of Nokia.", False),
        ("Microsoft bought Nokia rather than Siemens.", True),
        ("Microsoft invested not in Siemens but in Nokia.", True),
    ],
)
def test_what_is_denied_or_supposed_gives_no_pair(text, is_fact):
    assert (("Microsoft", "Nokia") in [each.pair for each in read(text).mentions()]) == is_fact


def test_a_heading_is_a_sentence_and_a_long_text_is_parsed_in_pieces():
    text = "Early life\n\n" + "John Smith was born in Ohio. " * 200
    document = read(text)
    sentences = [each.text for each in document.sentences()]
    assert document.parse.text == text
    assert sentences == ["Early life", *["John Smith was born in Ohio."] * 200]
