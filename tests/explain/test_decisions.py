"""Every decision of random runs, checked against the oracle's idea of a conflict."""

import pytest

import efire
from efire.explain.decisions import RIVALS_SHOWN, decisions, gather
from efire.runs.folder import open_run
from tests.cases import PAPER_METHODS, constraints_frame, mentions_frame, random_case, triples_of
from tests.oracle import Rules


def every_decision(result):
    with open_run(result.folder) as db:
        candidates = "FROM ranking UNION ALL BY NAME FROM rejected"
        db.run("runs/ranking")
        db.execute(f"CREATE TABLE picked AS SELECT row_number() OVER () AS n, * FROM ({candidates})")
        return decisions(db, gather(db, 0.05, 100, 100), result.summary["settings"])


def triple(row):
    return row["subject"], row["relation"], row["object"]


@pytest.mark.parametrize(("seed", "method"), list(enumerate((*PAPER_METHODS, "efire-plus", "sum"))))
def test_every_decision_has_its_true_reason(seed, method):
    rows, constraints = random_case(seed)
    result = efire.resolve(mentions_frame(rows), constraints=constraints_frame(constraints), method=method)
    rules, facts, found = Rules(constraints), set(triples_of(result.facts)), every_decision(result)
    assert {triple(vars(each)) for each in found if each.verdict == "kept"} == facts
    doubtful = set(triples_of(result.doubtful))
    assert {triple(vars(each)) for each in found if each.verdict == "doubtful"} == doubtful
    kept, facts = facts, facts | doubtful
    assert len(found) == result.summary["candidates"]

    reasons = dict(zip(triples_of(result.rejected), result.rejected.reason, strict=True))
    for each in found:
        own, figures = triple(vars(each)), each.figures
        assert each.reason.endswith(".")
        if each.terms:
            assert sum(each.terms.values()) == pytest.approx(figures.get("log_odds", figures["weight"]), abs=1e-6)
        assert sum(one["redundancy"] or 0 for one in each.mentions) == pytest.approx(figures["redundancy_score"])
        if reasons.get(own) not in ("conflict", "self-conflict"):
            continue

        conflicting = {fact for fact in facts if rules.conflict(own, fact)}
        rivals = set(map(triple, each.rivals))
        assert rivals <= conflicting
        assert len(rivals) == min(len(conflicting), RIVALS_SHOWN)
        if reasons[own] == "conflict":
            assert any(f"Lost to ({', '.join(rival)})" in each.reason for rival in conflicting)

        cited = [(rule["kind"], rule["relation"], rule["other"]) for rule in each.constraints]
        assert len(each.remedies["allow"]) == 2
        assert any("more than one constraint" in note for note in each.notes) == (len(cited) > 1)
        assert all(any(Rules([rule]).conflict(own, fact) for fact in {own, *facts}) for rule in cited)
        others = Rules(rule for rule in constraints if rule not in cited)
        assert not any(others.conflict(own, fact) for fact in facts)

        reverse = own[::-1]
        legal = reverse != own and reverse not in kept and not any(rules.conflict(reverse, fact) for fact in facts)
        swappable = reasons[own] == "conflict" and not each.constraints[0]["kind"].endswith("unique")
        assert any("would have been legal" in note for note in each.notes) == (legal and swappable)
        assert any("was kept" in note for note in each.notes) == (reverse in kept)


def test_a_learnt_constraint_that_both_facts_outweigh_makes_no_rival():
    scores = {"strong": [0.99] * 6, "stronger": [0.99] * 7, "weak": [0.11], "shared": [0.99] * 5}
    rows = [(None, "a", "r", object, score) for object, each in scores.items() for score in each]
    rows += [(None, "b", "q", "shared", 0.99)] * 20
    rules = [
        constraints_frame([("S-unique", "r", None)], "learnt").assign(strength=0.8),
        constraints_frame([("O-O", "q", "r")]),
    ]
    found = every_decision(efire.resolve(mentions_frame(rows), constraints=rules, method="efire-plus"))
    rivals = {each.object: {rival["object"] for rival in each.rivals} for each in found if each.rivals}
    assert rivals == {"weak": {"strong", "stronger"}, "shared": {"shared"}}
    exceptions = {each.object for each in found if any("its own evidence outweighs" in note for note in each.notes)}
    assert exceptions == {"strong", "stronger"}
