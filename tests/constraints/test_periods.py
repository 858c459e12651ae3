import random
from itertools import combinations

import pandas as pd
import pytest

import efire
from tests.cases import constraints_frame
from tests.solver.test_solve import brute_force

ONE_CHIEF = constraints_frame([("S-unique", "chief", None), ("O-unique", "chief", None)])


def run(rows, **settings):
    frame = pd.DataFrame(rows, columns=["subject", "object", "score", "valid_from", "valid_to"])
    return efire.resolve(frame.assign(relation="chief"), constraints=ONE_CHIEF, **settings)


@pytest.mark.parametrize("method", ["efire", "chen", "efire-plus"])
@pytest.mark.slow
def test_successive_chiefs_all_survive(method):
    rows = [
        *[("Microsoft", "Bill Gates", 0.99, "1975", "2000")] * 5,
        ("Microsoft", "Bill Gates", 0.99, None, None),
        ("Microsoft", "Bill Gates", 0.99, "1975", None),
        ("Microsoft", "Steve Ballmer", 0.9, "2000", "2014-02-04"),
        ("Microsoft", "Satya Nadella", 0.6, "2014-02-04", None),
        ("Microsoft", "Paul Allen", 0.5, "1980-05", "1980-05"),
        ("Microsoft", "Melinda Gates", 0.5, None, None),
    ]
    facts = run(rows, method=method).facts.astype(object).fillna("")
    assert set(zip(facts.object, facts.valid_from, facts.valid_to, strict=True)) == {
        ("Bill Gates", "1975", "2000"),
        ("Steve Ballmer", "2000", "2014-02-04"),
        ("Satya Nadella", "2014-02-04", ""),
    }


def test_a_second_term_leaves_the_years_between_free():
    rows = [("Disney", "Bob Iger", 0.99, 2005, 2020), ("Disney", "Bob Iger", 0.99, 2022, None)]
    facts = run([*rows, ("Disney", "Bob Chapek", 0.7, 2020, 2022)]).facts
    assert dict(zip(facts.object, facts.valid_from, strict=True)) == {"Bob Iger": "2005; 2022", "Bob Chapek": "2020"}


@pytest.mark.parametrize("seed", range(5))
def test_the_optimum_is_that_of_brute_force(seed):
    rng = random.Random(seed)
    rows = []
    for company, person in rng.sample([(c, p) for c in "ABC" for p in "stuvwxyz"], 18):
        start, stop = sorted(rng.sample(range(2000, 2012), 2))
        bounds = [None if rng.random() < 0.15 else f"{year}-06-01" for year in (start, stop)]
        rows.append((company, person, rng.randint(2, 9) / 10, *bounds))
    pairs = [
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(rows), 2)
        if (a[0] == b[0] or a[1] == b[1]) and (a[3] or "0") < (b[4] or "9") and (b[3] or "0") < (a[4] or "9")
    ]
    best = brute_force([2 * row[2] for row in rows], pairs)
    assert run(rows, method="chen").summary["ilp_objective"] == pytest.approx(best)


@pytest.mark.parametrize(
    ("start", "stop", "message"), [("01/02/2024", None, 'valid_from is "01/02/2024"'), ("2010", "2001", "is after")]
)
def test_an_unclear_period_is_refused(start, stop, message):
    with pytest.raises(efire.InputError, match=f"row 1: .*{message}"):
        run([("Microsoft", "Bill Gates", 0.9, start, stop)])
