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
        "was born in",
    ]
    assert merged(";".join(f"Q{n}0, {name}, Q{n}1" for n, name in enumerate(names, 1))) == {
        "acquires": "acquired",
        "has acquired": "acquired",
        "was acquired by": "~acquired",
        "birth_place": "birthPlace",
        "natoinality": "nationality",
        "buys": "bought",
        "was born in": "born in",
    }


def test_synonyms_and_inverses_by_their_pairs(merged):
    assert merged(between_the_same("bought", "took over")) == {"took over": "bought"}
    assert merged(between_the_same("bought", "took over", pairs=2)) == {}
    inverse = ";".join(f"Q{n}0, owns, Q{n}1; Q{n}1, belongs to, Q{n}0" for n in range(1, 7))
    assert merged(inverse) == {"belongs to": "~owns"}


def test_the_pairs_of_one_subject_make_no_synonyms(merged):
    assert merged(";".join(f"Nolan, {did}, Q{n}" for n in range(8) for did in ("wrote", "directed"))) == {}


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
        ("overexpresses", "underexpresses"),
        ("sends", "receives"),
    ],
)
def test_opposites_and_ids_never_merge(merged, pair):
    assert merged(between_the_same(*pair), "eager") == {}


@pytest.mark.parametrize("pair", [("geboren in", "gestorben in"), ("mag", "mag nicht"), ("draft pick", "draft round")])
def test_what_may_be_opposites_is_not_merged_by_its_pairs(merged, pair):
    assert merged(between_the_same(*pair)) == {}


def test_forms_of_the_same_words_that_say_different_things(merged):
    pairs = [
        ("found in", "founded in"),
        ("bore", "bored"),
        ("has part", "is part"),
        ("was capital of", "is capital of"),
        ("was", "is"),
        ("was sold to", "sells to"),
        ("re-signed", "resigned"),
        ("padre de", "madre de"),
    ]
    names = [name for pair in pairs for name in pair]
    written = [f"Q{n}0, {name}, Q{n}1" for n, name in enumerate(names, 1)]
    written += ["sales, increased by, 5%; Acme, increased, wages; Ann, travelled by, train; Bob, travelled, Q2"]
    assert merged(";".join(written)) == {}


def test_the_past_stays_apart_where_the_facts_show_a_change(merged):
    assert merged("Ann, works for, Acme; Ann, worked for, Initech; Bob, working for, Acme") == {
        "working for": "works for"
    }
    assert merged("Acme, acquires, Q1; Acme, acquired, Q2; Acme, acquired, Q3") == {"acquires": "acquired"}


def test_a_homograph_is_merged_by_its_pairs(merged):
    assert merged(between_the_same("founded", "found", pairs=2) + "; Q8, founded, Q9") == {"found": "founded"}


def test_eager_drops_a_modifier_and_still_keeps_senses_apart(merged):
    written = "Q1, reports directly to, Q2; Q3, reports to, Q4; Q5, found in, Q6; Q7, founded in, Q8"
    assert merged(written, "eager") == {"reports directly to": "reports to"}


def test_of_turns_a_compound_round(merged):
    assert merged("Q1, place of birth, Q2; Q3, birthPlace, Q4") == {"place of birth": "birthPlace"}


def test_a_passive_is_not_turned_round_against_the_only_evidence(merged):
    assert merged("Acme, incorporated by, Ann; Acme, incorporates, motors") == {}
    assert merged("Acme, supplied by, Bolt; Acme, supplies, Cog; Bolt, supplies, Dyn") == {"supplied by": "~supplies"}
