import random

import pandas as pd
import pytest

import efire

SCHEMA = "relations:\n  'sale:goods': {unique: object}\n  'sale:buyer': {unique: both}\n"


def sale(name, goods, buyer, *scores):
    node = f"_:sale-{name}"
    return [(node, "sale:goods", goods, scores[0]), (node, "sale:buyer", buyer, scores[-1])]


@pytest.fixture
def resolve(tmp_path):
    (schema := tmp_path / "schema.yaml").write_text(SCHEMA)

    def resolved(rows, **options):
        mentions = pd.DataFrame(rows, columns=["subject", "relation", "object", "score"])
        return efire.resolve(mentions, constraints=schema, **options)

    return resolved


def sizes(table):
    return table.subject.str.removeprefix("_:sale-").value_counts().to_dict()


@pytest.mark.slow
def test_a_fact_that_loses_a_triple_is_dropped_and_stands_in_nobodys_way(resolve):
    rows = [*sale("a", "car", "Ann", 0.95), *sale("b", "car", "Bob", 0.8), *sale("c", "van", "Bob", 0.6)]
    # Each wins one conflict with the other.
    rows += [*sale("d", "cow", "Di", 0.9, 0.7), *sale("e", "cow", "Di", 0.6, 0.9)]
    # One that conflicts with itself, and a blank node that is no n-ary fact.
    rows += [*sale("f", "hat", "Fay", 0.9), ("_:sale-f", "sale:buyer", "Gus", 0.8), *sale("g", "hat", "Hal", 0.6)]
    rows += [("_:b1", "sale:goods", "car", 0.5), ("_:b1", "sale:buyer", "Ian", 0.9)]
    result = resolve(rows, keep_doubtful=True)
    assert sizes(result.facts) == {"a": 2, "c": 2, "d": 2, "g": 2, "_:b1": 1}
    rejected = result.rejected.set_index(["subject", "object"])
    assert rejected.loc["_:sale-b", "car"].rival_subject == "_:sale-a"
    assert rejected.loc["_:sale-f", "Fay"].reason == "incomplete"
    assert "n-ary" in str(result.explain("_:sale-f", "sale:buyer", "Fay"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_no_fact_is_split_between_the_tables(resolve, seed):
    draw = random.Random(seed)
    sales = (
        sale(at, f"g{draw.randrange(60)}", f"b{draw.randrange(60)}", draw.uniform(0.1, 1), draw.uniform(0.1, 1))
        for at in range(80)
    )
    result = resolve([row for each in sales for row in each], keep_doubtful=seed == 1)
    tables = [sizes(table) for table in (result.facts, result.doubtful, result.rejected)]
    assert tables[0] and tables[2]
    assert {size for table in tables for size in table.values()} == {2}
    assert result.rejected.query("reason == 'conflict'").rival_subject.notna().all()
