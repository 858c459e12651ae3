import pandas as pd
import pytest

import efire
from tests.cases import PAPER_METHODS, TABLE_1, constraints_frame, mentions_frame, rows_of, triples_of

MENTIONS = mentions_frame(rows_of(TABLE_1))
ONE_CAPITAL = [("S-unique", "capital", None)]
WASHINGTON, NEW_YORK, BOSTON = (
    ("United States", "capital", city) for city in ("Washington D.C.", "New York", "Boston")
)


def run(labels, origin="declared", **settings):
    frame = pd.DataFrame([(*t, mark) for t, mark in labels], columns=["subject", "relation", "object", "correct"])
    return efire.resolve(MENTIONS, constraints=constraints_frame(ONE_CAPITAL, origin), labels=frame, **settings)


def capitals(result):
    return [fact for fact in triples_of(result.facts) if fact[:2] == WASHINGTON[:2]]


@pytest.mark.parametrize("method", [*PAPER_METHODS, "efire-plus"])
def test_a_pin_comes_first_and_beats_its_rivals_even_if_never_mentioned(method):
    result = run([(BOSTON, "Yes"), (NEW_YORK, None)], method=method)
    assert capitals(result) == [BOSTON] == triples_of(result.facts)[:1]
    lost = result.rejected.query("subject == 'United States' and relation == 'capital'")
    assert list(lost.stage) == ["pinned"] * 2
    assert triples_of(lost, "rival_") == [BOSTON] * 2


@pytest.mark.parametrize("method", ["efire", "efire-2s", "efire-plus", "sum"])
@pytest.mark.slow
def test_a_veto_lets_the_rival_in(method):
    result = run([(WASHINGTON, "0")], method=method)
    assert capitals(result) == [NEW_YORK]
    assert triples_of(result.rejected.query("reason == 'vetoed'")) == [WASHINGTON]


def test_pins_overrule_a_learnt_constraint_that_still_binds_the_rest():
    assert capitals(run([(BOSTON, True), (NEW_YORK, True)], "learnt", method="efire")) == [BOSTON, NEW_YORK]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([(BOSTON, "yes"), (BOSTON, "no")], r"row 1: .*Boston.* wrong in row 2"),
        ([(BOSTON, "maybe")], r'row 1: correct is "maybe"'),
    ],
)
def test_labels_that_cannot_be_honoured_name_their_rows(labels, message):
    with pytest.raises(efire.InputError, match=message):
        run(labels)


@pytest.mark.parametrize("method", ["efire", "efire-plus"])
@pytest.mark.slow
def test_of_two_values_marked_right_the_better_supported_is_kept_and_the_other_listed(method):
    result = run([(BOSTON, "yes"), (NEW_YORK, "yes")], method=method)
    assert capitals(result) == [NEW_YORK]
    lost = result.rejected.query("object == 'Boston'")
    assert lost[["reason", "rival_object"]].values.tolist() == [["conflict", "New York"]]
    assert any("Boston" in note and "row 1" in note and "better supported" in note for note in result.summary["notes"])
