import pandas as pd
import pytest

import efire
from efire.constraints.files import read_constraints
from efire.engine.runner import Runner
from efire.errors import InputError
from efire.read.sources import sources
from efire.settings import Settings
from tests.constraints.helpers import build, rules_in, triples, world, write

HEADER = "kind,relation,other,action,origin,support,strength\n"
MENTIONS = triples([("Ada", "born_in", "Rome"), ("Ada", "born_in", "Oslo"), ("Ada", "capital", "Lima")])


def in_force(result):
    return pd.read_csv(result.folder / "constraints.tsv", sep="\t", dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("S-X,born_in,capital,,,,", 'unknown kind "S-X"'),
        ("S-S,born_in,,,,,", "needs a second relation"),
        ("S-type,born_in,,,,,", "needs a type"),
        ("O-O,born_in,born_in,,,,", "twice"),
        ("S-unique,,,,,,", "has no relation"),
        ("S-unique,born_in,capital,,,,", "about one relation"),
        ("S-unique,born_in,,permit,,,", 'unknown action "permit"'),
        ("S-unique,born_in,,,guessed,,", 'unknown origin "guessed"'),
        ("S-unique,born_in,,,,-3,", 'support "-3"'),
        ("S-unique,born_in,,,,,nan", 'strength "nan"'),
        ("S-unique,born_in,,,,,1.5", 'strength "1.5"'),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    mine = write(tmp_path / "mine.csv", f"{HEADER}O-unique,capital,,,,,\n{row}\n")
    with pytest.raises(InputError, match=f"mine.csv, row 3: .*{cause}"):
        Runner(Settings(), tmp_path)(read_constraints, *sources(mine))


def test_case_decimal_commas_and_repeats_make_no_difference(tmp_path):
    rows = ["Kind;Relation;Other;Action;Origin;Strength;Support", "s-UNIQUE;born_in;;Forbid;Learned;0,9;1.200"]
    rows += ["s-s;born_in;capital;;;;", "S-S;capital;born_in;;learnt;0,5;"]
    built = build(tmp_path, MENTIONS, constraints=write(tmp_path / "mine.csv", "\n".join(rows)))
    assert built.rows("SELECT * EXCLUDE (file) FROM constraints") == {
        ("S-S", "born_in", "capital", "forbid", "declared", None, None, 3),
        ("S-unique", "born_in", None, "forbid", "learnt", 1200, 0.9, 2),
    }


@pytest.mark.slow
def test_the_users_file_adds_to_and_takes_from_the_kb_and_all_survives_a_round_trip(tmp_path):
    mine = write(tmp_path / "mine.csv", "kind,relation,other,action\nS-S,capital,born_in,allow\nO-unique,born_in,,\n")
    first = efire.resolve(MENTIONS, kb=triples(world()), constraints=mine, method="efire")
    rules = rules_in(first.folder / "constraints.tsv")
    assert {"O-unique born_in", "S-unique born_in"} <= rules
    assert "S-S born_in capital" not in rules
    assert sorted(first.facts.relation) == ["born_in", "capital"]
    again = efire.resolve(MENTIONS, constraints=first.folder / "constraints.tsv", method="efire")
    assert in_force(again).equals(in_force(first))
    assert again.facts.equals(first.facts)


def test_an_allowed_clash_leaves_its_reverse_in_force(tmp_path):
    rows = "kind,relation,other,action\nS-O,born_in,capital,\nS-O,capital,born_in,\nS-O,capital,born_in,allow\n"
    assert build(tmp_path, MENTIONS, constraints=write(tmp_path / "mine.csv", rows)).rules == {"S-O born_in capital"}


def test_a_clash_between_relations_that_are_merged_is_not_uniqueness(tmp_path):
    mine = write(tmp_path / "mine.csv", "kind,relation,other\nS-S,born_in,Born In\nO-unique,BORN_IN,\n")
    assert build(tmp_path, MENTIONS, constraints=mine, normalize=True).rules == {"O-unique born_in"}


@pytest.mark.slow
def test_relations_that_no_mention_has_are_noted_and_refused_when_they_are_all(tmp_path):
    mine = write(tmp_path / "mine.csv", "kind,relation\nS-unique,born_inn\n")
    with pytest.raises(InputError, match=r"shares no relation.*born_inn.*capital"):
        build(tmp_path, MENTIONS, constraints=mine)
    write(mine, "kind,relation\nS-unique,born_inn\nS-unique,capital\n")
    assert "no mention has: born_inn" in build(tmp_path, MENTIONS, constraints=mine).notes
