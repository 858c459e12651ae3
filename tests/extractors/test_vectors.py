import pytest

from efire.errors import InputError
from efire.extractors.vectors import read_word_vectors


@pytest.mark.parametrize("header", [[], ["3 2"]])
def test_glove_and_word2vec_text_are_read_alike(write_lines, header):
    path = write_lines("v.txt", *header, "City 1 2 ", "city 3 4", ". . . 5 6")
    assert {word: list(vector) for word, vector in read_word_vectors(path, {"city"}).items()} == {
        "city": [1, 2],
        ". . .": [5, 6],
    }


@pytest.mark.parametrize("line", ["town 1", "town 1 nan", "town", "1 2"])
def test_a_bad_vector_is_named(write_lines, line):
    with pytest.raises(InputError, match=r"v\.txt, line 2"):
        read_word_vectors(write_lines("v.txt", "city 1 2", line), {"city"})
