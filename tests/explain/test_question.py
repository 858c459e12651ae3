import pandas as pd
import pytest

import efire
from efire.cli import main
from tests.cases import TABLE_1, constraints_frame, mentions_frame, rows_of, triples_of

ONE_CAPITAL = constraints_frame([("S-unique", "capital", None), ("O-unique", "capital", None)])
ODD = '=[red]a,"b"\x1b[2J\n{rule}'


def resolve(mentions, constraints=ONE_CAPITAL, method="efire", **settings):
    return efire.resolve(mentions_frame(rows_of(mentions)), constraints=constraints, method=method, **settings)


@pytest.fixture(scope="module")
def table_1():
    crowded = ("Spain", "Madrid", {"NA": 0.3, "city": 0.25, "country": 0.2, "capital": 0.15})
    return resolve([*TABLE_1, crowded, ("Peru", "Lima", {"NA": 0.95, "capital": 0.05})])


def test_the_papers_example_is_explained(table_1):
    kept, rejected = table_1.explain("United States", "capital").decisions
    assert (kept.object, kept.verdict, kept.stage) == ("Washington D.C.", "kept", "easy")
    assert rejected.reason == "Lost to (United States, capital, Washington D.C.): a subject has one capital."
    assert "redundancy of 0.565 against 0.18" in rejected.notes[0]
    assert rejected.constraints[0]["source"] == "declared in DataFrame, row 1"
    assert [mention["score"] for mention in rejected.mentions] == [0.7, 0.6]


def test_an_entity_is_found_at_either_end_and_the_limit_is_said(table_1):
    assert {each.subject for each in table_1.explain("Australia").decisions} == {"Australia", "Geoff Ogilvy"}
    assert "more left out" in str(table_1.explain("Australia", limit=1))


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (("United States", "country", "Washington D.C."), "0.03, is below the floor of 0.1"),
        (("Spain", "capital", "Madrid"), "outside the top 3"),
        (("Peru", "capital", "Lima"), "reads the sentence as NA"),
        (("Peru", "city", "Lima"), "gives city a score. NA, meaning no relation, comes first in 1."),
        (("Lima", "capital", "Peru"), "Mentions the other way round: 1."),
    ],
)
def test_why_a_triple_was_never_a_candidate(table_1, question, cause):
    (decision,) = table_1.explain(*question).decisions
    assert decision.verdict == "never a candidate"
    assert cause in decision.reason


def test_an_unknown_name_gets_near_matches(table_1, capsys):
    assert main(["explain", str(table_1.folder), "united_stats"]) == 2
    assert 'Did you mean "United States"' in capsys.readouterr().err
    with pytest.raises(efire.InputError, match='Did you mean "largestCity"'):
        table_1.explain("Australia", "largest")


def test_a_name_is_looked_up_as_the_run_read_it():
    aliases = pd.DataFrame({"alias": ["USA"], "name": ["United States"]})
    result = resolve(TABLE_1, entity_aliases=aliases, normalize=True)
    assert result.explain("usa", "Capital", "new_york").decisions[0].object == "New York"


def test_a_margin_counts_what_leaves_and_what_enters():
    scores = {("A", "x"): 0.6, ("A", "y"): 0.5, ("B", "x"): 0.45}
    result = resolve([(s, o, {"capital": score}) for (s, o), score in scores.items()], method="chen")
    (decision,) = result.explain("A", "capital", "x").decisions
    assert decision.margin == pytest.approx(2 * (0.5 + 0.45) - 2 * 0.6)
    assert "Would leave: (A, capital, y), (B, capital, x)." in decision.notes


@pytest.mark.parametrize(("score", "stage"), [(0.99, "easy"), (0.6, "ilp")])
def test_a_tie_is_called_one(score, stage):
    result = resolve([("A", "x", {"capital": score}), ("A", "y", {"capital": score})])
    _, loser = result.explain("A", "capital").decisions
    assert (loser.stage, loser.margin) == (stage, 0 if stage == "ilp" else None)
    assert loser.notes[0].startswith("It was a tie")


@pytest.mark.slow
def test_the_lines_given_overrule_and_names_stay_text(tmp_path, capsys):
    mentions = [("A", "x", {"capital": 0.99}), ("A", ODD, {"capital": 0.6})]
    result = resolve(mentions)
    winner, loser = result.explain("A", "capital").decisions
    for name, lines in (winner.remedies | loser.remedies).items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))

    vetoed, pinned = (resolve(mentions, labels=tmp_path / name) for name in ("veto.csv", "pin.csv"))
    assert triples_of(vetoed.facts) == triples_of(pinned.facts) == [("A", "capital", ODD)]
    assert len(resolve(mentions, [ONE_CAPITAL, tmp_path / "allow.csv"]).facts) == 2
    assert vetoed.explain("x", "capital").decisions[0].reason.startswith("Vetoed")
    beaten = pinned.explain("x", "capital").decisions[0]
    assert (beaten.notes[0], list(beaten.remedies)) == ("Your labels pin its rival.", ["allow"])

    assert main(["explain", str(pinned.folder), "A"]) == 0
    assert capsys.readouterr().out.count('=[red]a,"b"\\x1b[2J\\n{rule}') == 2


def test_a_taggers_type_is_a_rival():
    row = {"subject": "Paris", "relation": "born_in", "object": "John", "score": 0.3}
    mentions = pd.DataFrame([row | {"subject_type": "GPE", "object_type": "PER", "subject_type_score": 1}])
    result = efire.resolve(mentions, constraints=constraints_frame([("S-type", "born_in", "GPE")]), method="chen")
    (decision,) = result.explain("Paris", "born_in").decisions
    assert decision.reason == "Lost to (Paris, type, GPE): no GPE is a subject of born_in."
    assert "The reversed triple (John, born_in, Paris) would have been legal." in decision.notes
    assert decision.margin > 0


def test_a_holder_at_another_time_is_no_rival():
    rows = [("old", 0.9, "1900", "1950"), ("new", 0.8, "1960", "2000"), ("wrong", 0.5, "1970", "1980")]
    mentions = pd.DataFrame(rows, columns=["object", "score", "valid_from", "valid_to"])
    result = efire.resolve(mentions.assign(subject="A", relation="capital"), constraints=ONE_CAPITAL)
    assert [rival["object"] for rival in result.explain("wrong", "capital").decisions[0].rivals] == ["new"]


def test_the_verdicts_of_efire_plus_are_explained():
    rows = [("Ann", "age", "61", 0.9), ("Ann", "born", "unknown", 0.9), ("Ann", "knows", "Bo", 0.11)]
    mentions = pd.DataFrame([*rows, ("Ann", "height", "2", 0.9)], columns=["subject", "relation", "object", "score"])
    kb = pd.DataFrame({"subject": ["Ann"], "relation": "height", "object": "1"})
    result = efire.resolve(mentions, kb, constraints_frame([("S-unique", "height", None)]))
    found = {each.object: each for each in result.explain("Ann").decisions}
    assert [found[name].verdict for name in ("61", "Bo", "unknown")] == ["kept", "doubtful", "rejected"]
    assert "null word" in found["unknown"].reason
    assert "not believed: its mentions score it low" in found["Bo"].reason
    assert found["2"].reason == "The KB has (Ann, height, 1), and you declared that a subject has one height."
    assert "DOUBTFUL" in repr(result.explain("Ann", "knows"))


def test_the_votes_of_sources_are_shown():
    mentions = pd.DataFrame({"subject": "a", "relation": "r", "object": ["x", "x", "y"], "source": ["p", "q", "p"]})
    decision, _ = efire.resolve(mentions, method="efire-plus").explain("a", "r").decisions
    assert sorted(vote.split()[0] for vote in decision.figures["votes"].split("; ")) == ["p", "q"]
