import pytest

from efire.evidence.spellings import pools


def pooled(*values, established=()):
    return [[values[n] for n in pool] for pool in pools(values, [value in established for value in values])]


@pytest.mark.parametrize(
    "values",
    [
        ("61", "61-year-old", "aged 61", "61 years old"),
        ("1959", "1959-xx-xx", "1959-03", "March 1959", "4th March 1959", "Mar. 4 , 1959", "1959-03-04"),
        ("Obama", "Barack Obama", "barack_hussein_obama"),
        ("Acme", "Acme, Inc."),
        ("the Netherlands", "Netherlands"),
        ("Jens Härtel", "jens hartel"),
    ],
)
def test_spellings_of_one_value_pool(values):
    assert pooled(*values) == [list(values)]


@pytest.mark.parametrize(
    "values",
    [
        ("6", "61", "610", "61 million", "6.1", "-61"),
        ("1959-03-04", "1959-03-05", "1959-04-03", "1959"),
        ("1959-xx-04", "1960"),
        ("York", "New York"),
        ("Virginia", "West Virginia"),
        ("Mexico", "Mexico City"),
        ("Washington", "Washington D.C."),
        ("president", "vice president"),
        ("John Smith", "Jane Smith", "Smith"),
        ("John Smith", "John Smith Jr."),
        ("George W. Bush", "George H. W. Bush", "George Bush"),
        ("Paris, Texas", "Texas", "Paris"),
        ("C", "C++"),
        ("_", "."),
    ],
)
def test_different_values_never_pool(values):
    assert pooled(*values) == []


def test_an_established_name_is_short_for_nothing():
    assert pooled("Canada", "Air Canada", established=["Canada"]) == []
