import gzip

import pytest

from efire.errors import InputError
from efire.text.matcher import Matcher
from efire.text.sentences import read_sentences


def matcher(*names):
    return Matcher((name, name, None) for name in names)


@pytest.mark.parametrize(
    ("names", "text", "found"),
    [
        (["York", "New_York", "New York Times"], "The New York Times left York.", ["New York Times", "York"]),
        (["New York", "New York Times Square"], "New York Times", ["New York"]),
        (["Oman", "Rom"], "A Roman woman", []),
        (["Turkey"], "Turkey exports turkey to TURKEY.", ["Turkey", "TURKEY"]),
        (["Turkey"], "lower-cased news from turkey", ["turkey"]),
        (["new_york"], "In New  York's parks", ["New  York"]),
        (["O'Hare", "Zürich"], "From O’Hare to Zu\u0308rich", ["O’Hare", "Zu\u0308rich"]),
        (["İzmir", "Ankara"], "İzmir and Ankara", ["İzmir", "Ankara"]),
        (["Arion_(comics)", "-"], "Arion - a hero", ["Arion"]),
        (["北京", "中国"], "北京是中国的首都。", ["北京", "中国"]),
        ([], "Nothing to look for", []),
    ],
)
def test_matcher_finds_whole_names(names, text, found):
    assert [text[each.start : each.end] for each in matcher(*names).find(text)] == found


def test_an_ambiguous_name_is_not_guessed():
    both = matcher("Georgia_(country)", "Georgia_(state)", "Paris", "Paris_(mythology)")
    assert [each.entity for each in both.find("From Georgia to Paris")] == ["Paris"]
    assert both.ambiguous == ["georgia"]


def test_a_listed_name_that_the_kb_has_is_the_kbs_entity():
    listed = Matcher([("New_York", "New_York", None), (None, "New York", "LOC"), (None, "Rome", None)])
    assert listed.find("New York or Rome") == [("New_York", 0, 8, "LOC"), ("Rome", 12, 16, None)]


def read(path, *names):
    sentences = read_sentences(path, matcher(*names))
    return [(each.text, [each.text[start:end] for _, start, end, _ in each.entities]) for each in sentences]


def test_sentences_end_at_full_stops_but_not_inside_names_or_after_titles(write_lines):
    path = write_lines("a.txt", 'Dr. Ada joined Yahoo! Japan in St. Louis. "Ada left." Ada')
    assert read(path, "Ada", "Yahoo! Japan", "St. Louis") == [
        ("Dr. Ada joined Yahoo! Japan in St. Louis.", ["Ada", "Yahoo! Japan", "St. Louis"]),
        ('"Ada left."', ["Ada"]),
        ("Ada", ["Ada"]),
    ]


def test_wrapped_lines_are_joined_and_unpunctuated_ones_are_not(write_lines):
    path = write_lines("a.txt", "Ada was born in New", "York.", "", "Ada in Rome", "Rome again", "", "Rome fell.")
    texts = [text for text, _ in read(path, "Ada", "New York", "Rome")]
    assert texts == ["Ada was born in New York.", "Ada in Rome", "Rome again", "Rome fell."]


def test_a_bom_crlf_and_gzip_change_nothing(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("\ufeffAda saw\r\nRome.\r\n".encode()))
    assert read(tmp_path / "a.txt.gz", "Ada", "Rome") == [("Ada saw Rome.", ["Ada", "Rome"])]


def test_given_spans_are_taken_and_linked_to_the_kb(write_lines):
    spans = [{"pos": [4, 7], "id": "Q1", "type": "PER"}, {"start": 12, "end": 20}, {"start": 24, "end": 28}]
    path = write_lines("a.jsonl", {"id": 7, "text": "Hi. She saw New York or Rome.", "entities": spans})
    [sentence] = read_sentences(path, matcher("New_York", "Hi"))
    assert sentence[:3] == (
        "7",
        "She saw New York or Rome.",
        [("Q1", 0, 3, "PER"), ("New_York", 8, 16, None), ("Rome", 20, 24, None)],
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{broken", "line 2: Invalid JSON"),
        ({"body": "Ada"}, "line 2: text: Field required"),
        ({"text": "Ada", "entities": [{"pos": [1, 9]}]}, r"line 2: the span \[1, 9\]"),
    ],
)
def test_a_bad_line_is_named(write_lines, line, message):
    with pytest.raises(InputError, match=message):
        read(write_lines("a.jsonl", {"text": "Fine."}, line), "Ada")


def test_other_encodings_are_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes("Zürich".encode("cp1252"))
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read(tmp_path / "a.txt", "Zürich")
