import pytest


def between_the_same(*relations, pairs=6):
    return ";".join(f"Q{n}0, {relation}, Q{n}1" for n in range(1, pairs + 1) for relation in relations)


def test_inflections_case_styles_typos_and_the_passive(merged):
    names = [
        "acquired",
        "acquired",
        "acquires",
        "has acquired",
        "was acquired by",
        "birth_place",
        "birthPlace",
        "birthPlace",
    ]
    names += [
        "nationality",
        "natoinality",
        "bought",
        "bought",
        "buys",
        "was defeated",
        "defeated",
        "born in",
        "born on",
    ]
    assert merged(";".join(f"Q{n}0, {name}, Q{n}1" for n, name in enumerate(names, 1))) == {
        "acquires": "acquired",
        "has acquired": "acquired",
        "was acquired by": "~acquired",
        "birth_place": "birthPlace",
        "natoinality": "nationality",
        "buys": "bought",
    }


def test_synonyms_and_inverses_by_their_pairs(merged):
    assert merged(between_the_same("bought", "took over")) == {"took over": "bought"}
    assert merged(between_the_same("bought", "took over", pairs=2)) == {}
    inverse = ";".join(f"Q{n}0, owns, Q{n}1; Q{n}1, belongs to, Q{n}0" for n in range(1, 7))
    assert merged(inverse) == {"belongs to": "~owns"}


def test_a_narrower_relation_is_no_synonym(merged):
    wider = ";".join(f"Q{n}0, works at, Q{n}1" for n in range(7, 30))
    assert merged(f"{between_the_same('runs', 'works at')}; {wider}") == {}


@pytest.mark.parametrize(
    "pair",
    [
        ("supports", "doesn't support"),
        ("likes", "dislikes"),
        ("born in", "died in"),
        ("imports from", "imports to"),
        ("president of", "former president of"),
        ("P19", "P20"),
    ],
)
def test_opposites_and_ids_never_merge(merged, pair):
    assert merged(between_the_same(*pair), "eager") == {}
