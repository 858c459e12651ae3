import pytest

from efire.errors import InputError
from efire.text.corpus import read_corpus

LINE = {"token": ["Ada", "saw", "New", "York", "."], "h": {"id": "007", "pos": [0, 1]}, "t": {"pos": [2, 4]}}


def test_tokens_characters_and_python_literals_give_the_same_mention(write_lines):
    as_text = {"text": "Ada saw New York.", "h": {"id": "007", "pos": [0, 3]}, "t": {"pos": [8, 16]}}
    mentions = list(read_corpus(write_lines("c.jsonl", LINE, "", as_text, repr(LINE))))
    expected = ["ada", "saw", "new", "york", "."], ("007", 0, 1, None), ("New York", 2, 4, None)
    assert [(each.tokens, each.head, each.tail) for each in mentions] == [expected] * 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (LINE, "there is no `relation`"),
        (LINE | {"relation": "r", "t": {"pos": [4, 9]}}, r"pos \[4, 9\] covers no word of the 5 tokens"),
        (LINE | {"relation": "r", "h": {}}, "h.pos: Field required"),
        ("Ada saw New York.", "Invalid JSON"),
        ("{'token': print('run')}", ".* is neither JSON nor a Python literal"),
    ],
)
def test_a_bad_line_is_named(write_lines, line, message):
    with pytest.raises(InputError, match=f"c.jsonl, line 2: {message}"):
        list(read_corpus(write_lines("c.jsonl", LINE | {"relation": "r"}, line), labelled=True))
