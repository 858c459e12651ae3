"""Merging in a whole run."""

import io

import pandas as pd
import pytest

import efire
from efire.errors import InputError
from tests.cases import triples_of


def table(text):
    return pd.read_csv(io.StringIO(text), sep="|", dtype=str, skipinitialspace=True)


APPLE = table(
    """subject|relation|object
    Steve Jobs|founded|Apple Inc.
    Jobs|founded|Apple
    Steve Jobs|co-founded|Apple Computer, Inc.
    Apple Inc.|founded by|Steve Jobs
    Tim Cook|ceo_of|Apple
    Tim Cook|ceo_of|Apple Inc.
    Tim Cook|ceo_of|Apple Computer, Inc.
    Steve Jobs|born|1955
    Steve Jobs|born|February 24, 1955
    Bill Gates|born|1955"""
)
CEO = table("kind|relation\nS-unique|ceo_of")


def test_one_node_for_each_thing():
    result = efire.resolve(APPLE, constraints=CEO)
    assert set(triples_of(result.facts)) == {
        ("Steve Jobs", "founded", "Apple Inc."),
        ("Steve Jobs", "co-founded", "Apple Inc."),
        ("Tim Cook", "ceo_of", "Apple Inc."),
        ("Steve Jobs", "born", "February 24, 1955"),
        ("Bill Gates", "born", "1955"),
    }
    assert result.rejected.empty
    names = result.query("FROM names").set_index("name")
    assert names.reversed["founded by"] and names.subject["1955"] == "Steve Jobs"
    assert names.confidence.between(0.8, 1).all() and names.reason.str.len().all()
    explained = repr(result.explain("Apple Inc.", "founded by", "Jobs"))
    assert "(Steve Jobs, founded, Apple Inc.): KEPT" in explained
    assert 'Merged: "Jobs" into "Steve Jobs"' in explained and "stated as (Jobs, founded, Apple)" in explained
    stated = result.query("SELECT subject, object FROM scores WHERE stated_relation = 'founded by'")
    assert stated.to_numpy().tolist() == [["Steve Jobs", "Apple Inc."]]


@pytest.mark.slow
def test_the_order_of_the_rows_does_not_matter():
    first, second = (efire.resolve(rows, constraints=CEO) for rows in (APPLE, APPLE[::-1]))
    assert first.query("FROM names").equals(second.query("FROM names"))


@pytest.mark.slow
def test_what_is_switched_off():
    assert efire.resolve(APPLE, merge="off").query("FROM names").empty
    assert efire.resolve(APPLE, method="efire").query("FROM names").empty
    assert "1955" not in set(efire.resolve(APPLE, pooling=False).query("FROM names").name)
    with pytest.raises(InputError, match="needs --method efire-plus"):
        efire.resolve(APPLE, method="efire", merge="eager")


@pytest.mark.slow
def test_verdicts_win_labels_follow_and_gold_does_not():
    merges = table("kind|name|other|same\nentity|Jobs|Steve Jobs|no\nrelation|co-founded|founded|yes\nentity|a|b|")
    labels = table("subject|relation|object|correct\nTim Cook|ceo_of|Apple|no")
    gold = table("subject|relation|object\nSteve Jobs|founded|Apple Inc.\nJobs|founded|Apple")
    result = efire.resolve(APPLE, constraints=CEO, merges=merges, labels=labels, gold=gold)
    assert {fact for fact in triples_of(result.facts) if fact[1] != "born"} == {
        ("Steve Jobs", "founded", "Apple Inc."),
        ("Jobs", "founded", "Apple Inc."),
    }
    assert triples_of(result.rejected) == [("Tim Cook", "ceo_of", "Apple Inc.")]
    assert result.evaluate(gold)["correct"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("thing|a|b|yes", 'row 1: kind is "thing"'),
        ("entity|a|b|perhaps", 'same is "perhaps"'),
        ("entity|a|b|yes\nentity|c|b|yes\nentity|a|c|no", 'row 3: "a" and "c" differ here'),
    ],
)
def test_verdicts_that_cannot_be_followed(rows, message):
    with pytest.raises(InputError, match=message):
        efire.resolve(APPLE, merges=table(f"kind|name|other|same\n{rows}"))


@pytest.mark.slow
@pytest.mark.parametrize("normalize", [False, True])
def test_names_take_those_of_the_kb_whose_own_stay_apart(normalize):
    kb = table(
        """subject|relation|object
        Marie Curie|birthPlace|Warsaw
        Acme|basedIn|Warsaw
        Acme Inc.|basedIn|Paris
        World Health Organization|basedIn|Geneva"""
    )
    mentions = table(
        """subject|relation|object
        Curie|birth place|Warsaw
        WHO|is based in|Geneva
        Acme|is based in|Ulm
        Acme Inc.|is based in|Ulm"""
    )
    assert set(triples_of(efire.resolve(mentions, kb, normalize=normalize).facts)) == {
        ("Marie Curie", "birthPlace", "Warsaw"),
        ("World Health Organization", "basedIn", "Geneva"),
        ("Acme", "basedIn", "Ulm"),
        ("Acme Inc.", "basedIn", "Ulm"),
    }


@pytest.mark.slow
def test_short_names_and_references_are_decided_in_each_document():
    mentions = table(
        """subject|relation|object|document
        Marie Curie|discovered|polonium|a
        Curie|born in|Warsaw|a
        She|died in|Passy|a
        Pierre Curie|taught at|Sorbonne|b
        Curie|studied|magnetism|b
        Jaws|is a|film|c
        The film|director|Steven Spielberg|c
        The film|director|Peter Weir|d
        Her|director|Spike Jonze|e"""
    )
    result = efire.resolve(mentions)
    assert set(triples_of(result.facts)) >= {
        ("Marie Curie", "born in", "Warsaw"),
        ("Marie Curie", "died in", "Passy"),
        ("Pierre Curie", "studied", "magnetism"),
        ("Jaws", "director", "Steven Spielberg"),
    }
    assert triples_of(result.rejected) == [("The film", "director", "Peter Weir")]
    assert set(result.query("FROM names WHERE name = 'Curie'").document) == {"a", "b"}


@pytest.mark.slow
def test_he_is_no_company_no_one_of_two_and_may_be_helium():
    mentions = table(
        """subject|relation|object|document
        General Motors|makes|cars|a
        She|born in|Ohio|a
        Ann Lee|married|Boris Petrov|b
        he|studied at|Yale|b
        He|boils at|4 K|c
        Ne|boils at|27 K|c"""
    )
    result = efire.resolve(mentions)
    assert result.names.empty and set(result.rejected.subject) == {"She", "he"}


@pytest.mark.slow
def test_a_doubtful_value_never_replaces_a_sure_one():
    slots = [("Air Canada", "Canada"), ("John Quincy Adams", "John Adams"), ("Neu Ulm", "Ulm"), ("1955", "1955-02-24")]
    rows = [
        (f"Q{n}", "has", name, score)
        for n, (sure, weak) in enumerate(slots)
        for name, score in ((sure, 0.97), (weak, 0.2), (weak, 0.2))
    ]
    mentions = pd.DataFrame(rows, columns=["subject", "relation", "object", "score"])
    result = efire.resolve(mentions, constraints=table("kind|relation\nS-unique|has"))
    assert set(result.facts.object) == {sure for sure, _ in slots}


@pytest.mark.slow
def test_ids_are_not_even_compared():
    ids = ["m.010016~3", "/m/0d060g", "Q42", "ent7", "SF13_ENG_019", "CUST-00017", "http://a.org/Paris", "1234"]
    result = efire.resolve(
        pd.DataFrame({"subject": ids, "relation": "/people/person/nationality", "object": ids[::-1]})
    )
    assert "find_merges" not in result.summary["seconds"] and result.names.empty


@pytest.mark.slow
def test_a_near_miss_can_be_given_back_with_a_yes():
    mentions = table("subject|relation|object\nRon Wayne|drew|logo\nRonald Wayne|wrote|manual")
    first = efire.resolve(mentions)
    sheet = pd.read_csv(first.folder / "near_merges.csv").assign(same="yes")
    assert first.names.empty and set(efire.resolve(mentions, merges=sheet).facts.subject) == {"Ronald Wayne"}
