import pandas as pd
import pytest

import efire
from efire.engine.database import Database
from efire.names.notes import note_few_in_kb


def table(*rows, columns=("subject", "relation", "object")):
    return pd.DataFrame(rows, columns=columns)


def aliases(*rows):
    return table(*rows, columns=("alias", "name"))


def test_aliases_and_folding_reach_the_mentions_and_the_gold():
    result = efire.resolve(
        table(
            ("America", "has capital", "washington"),
            ("u.s.", "Capital", "Washington"),
            ("USA", "Capital", "Washington"),
        ),
        gold=table(("U.S.", "has_capital", '"WASHINGTON"')),
        entity_aliases=aliases(("America", "U.S."), ("U.S.", "USA")),
        relation_aliases=aliases(("Has_Capital", "Capital")),
        normalize=True,
    )
    facts = result.facts[["subject", "relation", "object", "mentions"]]
    assert facts.to_numpy().tolist() == [["USA", "Capital", "Washington", 3]]
    assert result.summary["metrics"]["ap"] == 1


def test_relations_that_become_one_add_their_scores(ingested):
    mention = table(*(("a", name, "b", 0.25, 1) for name in "pqr"), columns=("s", "r", "o", "score", "mention_id"))
    read = ingested(mention, relation_aliases=aliases(("p", "q"), ("r", "no_relation")))
    assert read.scores("relation, score") == [("NA", 0.25), ("q", 0.5)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a", "b"), ("a", "c")], 'row 2: "a" stands for "c" here and for "b" in row 1'),
        ([("a", "b"), ("b", "a")], "circle"),
        ([("a", "b"), ("b", "c"), ("c", "a")], "circle"),
        ([("a", " ")], "row 1: the alias or the name is empty"),
    ],
)
def test_contradictory_aliases_are_refused(ingested, rows, message):
    with pytest.raises(efire.InputError, match=message):
        ingested(table(("a", "r", "b")), entity_aliases=aliases(*rows))


def test_folding_keeps_freebase_ids_apart_and_joins_accents(ingested):
    read = ingested(table(("m.015gr", "r", "m.015gr_"), ("Zoë", "r", "Zoe\u0308"), ("Zoë", "r", "_")), normalize=True)
    assert read.query("SELECT name FROM entities") == [("_",), ("m.015gr",), ("m.015gr_",), ("Zoë",)]


def test_a_kb_that_spells_names_otherwise_is_pointed_out():
    with Database() as db:
        db.execute("CREATE TABLE entities AS SELECT 'New York' AS key, key AS name")
        db.execute("CREATE TABLE kb AS SELECT 'new_york' AS subject, 'usa' AS object")
        (note,) = note_few_in_kb(db)
        assert all(part in note for part in ("Only 0 of", "--normalize", "'New York'", "'new_york'"))
        db.execute("INSERT INTO kb VALUES ('New York', 'usa')")
        assert note_few_in_kb(db) == []
