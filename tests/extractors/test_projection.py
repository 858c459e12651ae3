from itertools import permutations

import pytest

from efire.errors import InputError
from efire.extractors.projection import project
from efire.text.corpus import read_corpus

# No name is spelt alike in the two languages, and the verb moves to the end.
PLACES = {"Germany": "Almanya", "Egypt": "Misir", "Greece": "Yunan Cumhuriyeti", "Hungary": "Macaristan"}
VERBS = {"borders": "komsudur", "visited": "gezdi", "praised": "ovdu"}
FACTS = [(one, verb, other) for one, other in permutations(PLACES, 2) for verb in VERBS]
PARALLEL = [
    {"source": f"{one} {verb} {other}.", "target": f"{PLACES[one]} bugun {PLACES[other]} {VERBS[verb]}."}
    for one, verb, other in FACTS
]


def labelled(one, verb, other):
    return {
        "token": [one, verb, other, "."],
        "h": {"pos": [0, 1], "type": "GPE"},
        "t": {"pos": [2, 3]},
        "relation": verb,
    }


def test_labels_land_on_the_entities_translations(write_lines, tmp_path):
    corpus = write_lines("c.jsonl", *(labelled(*fact) for fact in [*FACTS[::2], ("Peru", "borders", "Chile")]))
    assert project(corpus, write_lines("p.jsonl", *PARALLEL), tmp_path / "out.jsonl") == (18, 19)
    for mention, (one, verb, other) in zip(read_corpus(tmp_path / "out.jsonl"), FACTS[::2], strict=True):
        names = [mention.sentence[slice(*mention.characters(side))] for side in (mention.head, mention.tail)]
        assert all(name and name in PLACES[source] for name, source in zip(names, (one, other), strict=True))
        assert (mention.pair, mention.relation, mention.head.type) == ((one, other), verb, "GPE")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([{"source": "Something else.", "target": "Baska."}], "translates no sentence"),
        ([{"source": "Germany borders Egypt.", "target": " "}], "translates no sentence"),
        ([PARALLEL[0], {"en": "a", "tr": "b"}], "line 2: source"),
    ],
)
def test_parallel_text_that_is_of_no_use_is_refused(write_lines, tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        project(write_lines("c.jsonl", labelled(*FACTS[0])), write_lines("p.jsonl", *lines), tmp_path / "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


def test_a_sentence_is_found_however_its_accents_are_encoded(write_lines, tmp_path):
    corpus = write_lines("c.jsonl", labelled("Zo\u00eb", "visited", "Rome"))
    parallel = write_lines("p.jsonl", {"source": "Zoe\u0308 visited Rome.", "target": "Zoe\u0308 besuchte Rom."})
    assert project(corpus, parallel, tmp_path / "out.jsonl") == (1, 1)
