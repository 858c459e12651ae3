import random

import pandas as pd
import pytest

import efire
from efire.errors import InputError
from efire.evidence.terms import TERMS
from tests.cases import TABLE_1, constraints_frame, mentions_frame, random_case, rows_of, triples_of

TRIPLE = ["subject", "relation", "object"]


def plus(rows, columns=("score",), kb=None, **options):
    kb = kb and pd.DataFrame(kb, columns=TRIPLE)
    return efire.resolve(pd.DataFrame(rows, columns=[*TRIPLE, *columns]), kb, method="efire-plus", **options)


def by_triple(result, column):
    frame = pd.concat([result.facts, result.doubtful, result.rejected])
    return dict(zip(triples_of(frame), frame[column], strict=True))


def unique(relation, origin="declared"):
    return constraints_frame([("S-unique", relation, None)], origin)


@pytest.mark.parametrize("origin", ["declared", "learnt"])
def test_table_1(origin):
    result = efire.resolve(mentions_frame(rows_of(TABLE_1)), constraints=unique("capital", origin), method="efire-plus")
    capitals = {(s, o) for s, r, o in triples_of(result.facts) if r == "capital"}
    assert capitals == {("United States", "Washington D.C."), ("Australia", "Canberra")}
    assert "probability" not in result.facts
    sums = result.query("SELECT log_odds, terms FROM candidates WHERE status = 'open'")
    assert [sum(terms.values()) for terms in sums.terms] == pytest.approx(list(sums.log_odds))


def test_the_screen():
    text = "Ada was born in London, in the UK."
    rows = [("Ada", "born_in", place, "short", text) for place in ("London", "Paris", "United Kingdom")]
    rows += [("Ada", "knows", name, "long", "Ada knows a b c d e f") for name in "abcdef"]
    rows += [("Bo", "born_in", value, None, None) for value in ("Unknown", "null", "born in", "Place", "NA")]
    rows += [("Bo", "hails_from", "Oslo", None, None)]
    aliases = pd.DataFrame({"alias": ["UK"], "name": ["United Kingdom"]})
    known = constraints_frame([("O-O", "born_in", "knows")])
    result = plus(rows, ("document", "sentence"), constraints=known, closed_schema=True, entity_aliases=aliases)

    terms = result.query(
        "SELECT name, terms.grounding, terms.response FROM candidates JOIN entities e ON e.id = object"
    )
    terms = terms.set_index("name")
    assert list(terms.grounding[["London", "United Kingdom", "Paris"]]) == [0, 0, -0.5 * TERMS["grounding"].weight]
    assert terms.response["a"] < terms.response["London"] == 0
    assert dict(zip(result.rejected.object, result.rejected.reason, strict=True)) == {
        **dict.fromkeys(["Unknown", "null", "born in"], "placeholder"),
        "Oslo": "unknown-relation",
    }
    assert result.summary["unknown_relations"] == {"hails_from": 1}


def test_a_type_of_the_schema_is_a_placeholder_but_a_scored_null_is_a_name(tmp_path):
    (schema := tmp_path / "schema.yaml").write_text("relations: {born_in: {subject: Person, object: City}}")
    result = plus([("Ada", "born_in", "city", 0.9), ("Bo", "born_in", "null", 0.9)], constraints=schema)
    assert (list(result.facts.object), list(result.rejected.reason)) == (["null"], ["placeholder"])


@pytest.mark.slow
def test_a_source_has_one_vote():
    rows = [("a", "r", "loud", 1.0, "x")] * 30 + [("a", "r", "agreed", 0.6, source) for source in "yz"]
    assert list(plus(rows, ("score", "source"), constraints=unique("r")).facts.object) == ["agreed"]
    assert list(plus(rows, ("score", "source"), constraints=unique("r"), votes=False).facts.object) == ["loud"]
    assert list(plus(rows, ("score", "source"), min_sources=2).rejected.reason) == ["few-sources"]


def test_a_vote_goes_by_agreement_and_by_percentile():
    rows = [(f"s{n}", "r", "o", 0.5 + n / 100, source) for n in range(30) for source in "xy"]
    rows += [(f"t{n}", "r", "o", 1.0, "loner") for n in range(30)]
    rows += [("best", "r", "o", 0.9, "x"), ("worst", "r", "o", 0.2, "x")]
    rank = by_triple(plus(rows, ("score", "source")), "rank")
    assert rank["best", "r", "o"] < min(rank["worst", "r", "o"], rank["t0", "r", "o"])


def test_repeats_in_one_document_count_for_less():
    rows = [("a", "r", "x", 0.8, "one")] * 4 + [("b", "r", "y", 0.8, str(n)) for n in range(4)]
    assert list(plus(rows, ("score", "document")).facts.subject) == ["b", "a"]


PLACES = [("Europe", "contains", f"land{n}") for n in range(5)]
PLACES += [(f"land{n % 5}", "contains", f"town{n}") for n in range(15)]


def test_a_hierarchy_is_found_in_the_kb():
    rows = [(place, "contains", "town0", 0.9) for place in ("land1", "Europe")] + [("town3", "contains", "Europe", 0.9)]
    result = plus(rows, kb=PLACES)
    notes = by_triple(result, "note")
    assert result.summary["hierarchies"] == ["contains"]
    assert "not on one chain with land0" in notes["land1", "contains", "town0"]
    assert "Europe as the container" in notes["town3", "contains", "Europe"]
    assert triples_of(result.facts)[0] == ("Europe", "contains", "town0")


def test_a_declared_hierarchy_demotes_what_is_off_the_stronger_chain():
    rows = [("Paris", "in", "France", 0.98), ("France", "in", "Europe", 0.98)]
    rows += [("Paris", "in", "Europe", 0.7), ("Paris", "in", "Iran", 0.8)]
    facts = plus(rows, part_of=["in"], keep_doubtful=True).facts
    assert (facts.object.iloc[-1], facts.note.count()) == ("Iran", 1)
    assert "France" in facts.note.iloc[-1]
    with pytest.raises(InputError, match="'inn'"):
        plus(rows, part_of=["inn"])


@pytest.mark.parametrize(
    ("origin", "strength", "kept"),
    [("learnt", 0.85, ["France", "Poland"]), ("learnt", 0.99, ["France"]), ("declared", 0.85, ["France"])],
)
def test_strong_evidence_outweighs_only_a_weak_learnt_constraint(origin, strength, kept):
    rows = [("Curie", "citizen", land, 0.9) for land in ["France"] * 3 + ["Poland"] * 2]
    rows.append(("Curie", "citizen", "Peru", 0.6))
    constraints = unique("citizen", origin).assign(strength=strength)
    assert list(plus(rows, constraints=constraints).facts.object) == kept


def test_the_kb_tells_of_types_and_rivals():
    kb = [(f"p{n}", "born_in", f"c{n % 12}") for n in range(40)] + [(f"p{n}", "plays", "chess") for n in range(50)]
    rows = [(subject, "born_in", "Rome", 0.8) for subject in ("p45", "stranger", "c5")]
    rows += [("p1", "born_in", "c1", 0.5), ("p1", "born_in", "c2", 0.8)]
    result = plus(rows, kb=kb)
    odds = by_triple(result, "log_odds")
    assert odds["p45", "born_in", "Rome"] > odds["stranger", "born_in", "Rome"] > odds["c5", "born_in", "Rome"]
    assert "the KB has another value" in by_triple(result, "note")["p1", "born_in", "c2"]
    assert ("p1", "born_in", "c1") in triples_of(result.facts)


def test_rules_share_evidence_and_what_they_imply_is_only_doubtful():
    kb = [(f"land{n}", relation, f"town{n}") for n in range(20) for relation in ("capital", "has")]
    kb += [(f"land{n % 20}", "has", f"village{n}") for n in range(30)]
    rows = [(land, "capital", town, 0.95) for land, town in [("A", "a"), ("B", "b"), ("C", "c")]]
    rows += [("A", "capital", "z", 0.3), ("B", "has", "b", 0.5), ("D", "has", "d", 0.5)]
    veto = pd.DataFrame([("C", "has", "c", "no")], columns=[*TRIPLE, "correct"])
    result = plus(rows, kb=kb, labels=veto, constraints=unique("capital"))

    implied, odds = result.doubtful[result.doubtful.implied], by_triple(result, "log_odds")
    assert triples_of(implied) == [("A", "has", "a")]
    assert not result.facts.implied.any()
    assert "implied by (A, capital, a)" in implied.note.item()
    assert odds["B", "has", "b"] > odds["D", "has", "d"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_row_order_and_threads_change_nothing_and_every_conflict_has_a_rival(seed):
    rows, constraints = random_case(seed)
    kb = pd.DataFrame([(s, r, o) for _, s, r, o, _ in random_case(seed + 50)[0]], columns=TRIPLE)
    options = {"kb": kb, "constraints": constraints_frame(constraints, "learnt"), "method": "efire-plus"}
    one = efire.resolve(mentions_frame(rows), threads=1, **options)
    other = efire.resolve(mentions_frame(random.Random(seed).sample(rows, len(rows))), threads=3, **options)
    pd.testing.assert_frame_equal(one.facts, other.facts, check_exact=True)
    assert set(triples_of(one.rejected.query("reason == 'conflict'"), "rival_")) <= set(
        triples_of(pd.concat([one.facts, one.doubtful]))
    )


def test_no_candidate_at_all():
    assert plus([("a", "NA", "b", 0.9), ("a", "r", "c", 0.01)], kb=[("x", "r", "y")]).facts.empty
