import random

import pandas as pd
import pytest

from tests.constraints.helpers import build, learn, refusal, triples, world, write


def learn_from(folder, rows):
    triples(rows).to_csv(folder / "kb.csv", index=False)
    return learn(folder, folder / "kb.csv")


def test_types_and_uniqueness_are_learnt_with_support_and_strength(tmp_path):
    rules = learn_from(tmp_path, world())
    assert {"S-unique born_in", "S-unique capital", "O-unique capital", "S-S born_in capital"} <= rules
    assert not rules & {"O-unique born_in", "S-S born_in nationality", "O-O born_in capital", "S-O capital nationality"}
    table = pd.read_csv(tmp_path / "learnt.tsv", sep="\t").set_index(["kind", "relation"])
    assert table.loc["S-unique"].loc["born_in", ["origin", "support", "strength"]].tolist() == ["learnt", 40, 0.9366]


def test_small_slots_of_one_large_type_prove_nothing_of_each_other(tmp_path):
    rare = [(f"person {i}", "plays" if i < 12 else "coaches", f"team {i % 3}") for i in range(24)]
    rules = learn_from(tmp_path, world(600) + rare)
    assert "S-S coaches plays" not in rules
    assert "S-S born_in capital" in rules


def test_a_value_that_happens_not_to_repeat_is_not_unique(tmp_path):
    rng = random.Random(0)
    births = [(f"person {i}", "born_on", f"day {rng.randrange(2000)}") for i in range(1000)]
    starts = [(f"event {i}", "starts_on", f"day {day}") for i, day in enumerate(rng.sample(range(2000), 40))]
    rules = learn_from(tmp_path, world(1000) + births + starts)
    assert "S-unique born_on" in rules
    assert "O-unique starts_on" not in rules


def test_many_relations_dealt_at_random_teach_next_to_nothing(tmp_path):
    """Of the two million pairs of slots, some share a few of the popular entities."""
    rng = random.Random(0)
    ends = [f"E{int(10_000 * rng.random() ** 3)}" for _ in range(40_000)]
    facts = [(ends[2 * n], f"r{n % 1000}", ends[2 * n + 1]) for n in range(20_000)]
    assert len(learn_from(tmp_path, facts)) < 2000


def test_a_relation_that_every_entity_has_hides_no_clash(tmp_path):
    facts = world(200)
    kinds = {(name, "is_a", name.split()[0]) for fact in facts for name in fact[::2]}
    assert "S-S born_in capital" in learn_from(tmp_path, facts + sorted(kinds))


def test_learning_first_gives_what_a_run_learns(tmp_path):
    rules = learn_from(tmp_path, world())
    assert build(tmp_path, world(4), kb=triples(world())).rules == rules


def test_too_few_facts_are_said_to_be(tmp_path, capsys):
    assert learn_from(tmp_path, world(6)) == set()
    assert "prove no constraint" in capsys.readouterr().err


@pytest.mark.slow
def test_too_many_relations_are_refused_unless_few_are_in_use(tmp_path, capsys):
    kb = tmp_path / "kb.csv"
    triples([(f"s{i}", f"r{i % 5001}", f"o{i}") for i in range(50_010)]).to_csv(kb, index=False)
    assert "5,001 relations" in refusal(capsys, "learn", kb, "--out", tmp_path / "learnt.tsv")
    assert build(tmp_path, [("a", "r1", "b")], kb=kb).rules == set()


@pytest.mark.parametrize(("out", "cause"), [("kb.tsv", "is an input"), ("mine.yaml", "exists"), ("x.pdf", "end it")])
def test_no_file_of_the_users_is_lost(tmp_path, capsys, out, cause):
    files = [write(tmp_path / name, "subject\trelation\tobject\na\tr\tb\n") for name in ("kb.tsv", "mine.yaml")]
    assert cause in refusal(capsys, "learn", files[0], "--out", tmp_path / out)
    assert all(file.read_text().endswith("a\tr\tb\n") for file in files)
