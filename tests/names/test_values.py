import pytest

from efire.names.values import agreement, value_of


def agrees(rough, exact):
    one, two = value_of(rough), value_of(exact)
    return one is not None and two is not None and agreement(one, two)


@pytest.mark.parametrize(
    ("rough", "exact", "reason"),
    [
        ("February 24, 1955", "1955-02-24", "the same date"),
        ("24th of Feb. 1955", "24/02/1955", "the same date"),
        ("1955", "24 February 1955", "a less precise date"),
        ("1955-02-xx", "1955-02-24", "a less precise date"),
        ("1,500,000", "1500000.0", "the same number"),
        ("45", "45-year-old", "the same number"),
        ("1.5 km", "1500 metres", "the same quantity"),
        ("$1.2 billion", "$1,234,000,000", "a rounder quantity"),
        ("1.8 m", "183 cm", "a rounder quantity"),
    ],
)
def test_values_that_agree(rough, exact, reason):
    assert agrees(rough, exact) == reason


@pytest.mark.parametrize(
    ("rough", "exact"),
    [
        ("03/04/2020", "2020-03-04"),
        ("03/04/2020", "2020-04-03"),
        ("1955-02-24", "1955"),
        ("2008-09", "September 2008"),
        ("10", "10.5"),
        ("1,5", "1.5"),
        ("1.1", "1.10"),
        ("7", "007"),
        ("10 kg", "10 g"),
        ("10 mW", "10 MW"),
        ("$5", "€5"),
        ("2 m", "183 cm"),
        ("50", "50 Cent Band"),
        ("31 February 1955", "1955"),
    ],
)
def test_values_that_do_not(rough, exact):
    assert not agrees(rough, exact)
