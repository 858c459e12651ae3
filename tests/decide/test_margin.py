import pytest

import efire
from efire.decide.margin import margin
from efire.runs.folder import open_run
from tests.cases import constraints_frame, mentions_frame


def test_the_margin_counts_what_leaves_and_what_can_then_enter():
    rows = [(0, "a", "r", "x", 0.9), (1, "a", "r", "y", 0.5), (2, "b", "r", "x", 0.3)]
    constraints = constraints_frame([("S-unique", "r", None), ("O-unique", "r", None)])
    result = efire.resolve(mentions_frame(rows), constraints=constraints, method="chen")
    with open_run(result.folder) as db:
        found = margin(db, result.folder, 1)
    assert (found.loss, found.leaving, found.entering, found.proved) == (pytest.approx(0.2), [0], [1, 2], True)
