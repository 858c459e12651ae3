import json
import random

import pandas as pd
import pytest

import efire
from efire import example
from efire.cli import main
from efire.runs.compare import compare

COLUMNS = ["subject", "relation", "object"]


def write(path, rows, *extra):
    pd.DataFrame(rows, columns=[*COLUMNS, *extra]).to_csv(path, index=False)
    return path


def literal_metrics(ranks, gold):
    p25 = ap = max_f1 = before = 0
    for cut in sorted(set(ranks.values())):
        facts = {triple for triple, rank in ranks.items() if rank <= cut}
        precision, recall = len(facts & gold) / len(facts), len(facts & gold) / len(gold)
        ap += (recall - before) * precision
        p25 += (min(recall, 0.25) - min(before, 0.25)) * precision / 0.25
        max_f1 = max(max_f1, 2 * precision * recall / (precision + recall) if recall else 0)
        before = recall
    return {"p25": p25, "ap": ap, "max_f1": max_f1}


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.csv", [("a", "r", "x"), ("b", "r", "x"), ("c", "NA", "x")])


@pytest.fixture(scope="module")
def result():
    return efire.resolve(example.MENTIONS, kb=example.KB, gold=example.GOLD)


def test_metrics_equal_their_definitions(tmp_path):
    rng = random.Random(0)
    triples = [(f"s{s}", "r", f"o{o}") for s in range(6) for o in range(5)]
    gold = set(rng.sample(triples, 12))
    results = [{triple: rng.randint(1, 6) for triple in rng.sample(triples, size)} for size in (1, 5, 18, 30)]
    files = [
        write(tmp_path / f"{n}.csv", [(*t, r) for t, r in ranks.items()], "rank") for n, ranks in enumerate(results)
    ]
    for card, ranks in zip(compare(files, write(tmp_path / "gold.csv", sorted(gold))), results, strict=True):
        expected = literal_metrics(ranks, gold)
        assert {name: card[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("extra", "right", "wrong", "ap"),
    [
        (("rank", "score"), (1, 0.1), (2, 0.9), 0.5),
        (("score",), (-3,), (7,), 0.25),
        (("score",), (0.2,), (None,), 0.5),
        ((), (), (), 0.25),
    ],
)
def test_a_file_is_ranked_by_rank_else_score_else_tied(tmp_path, gold, extra, right, wrong, ap):
    facts = write(tmp_path / "facts.csv", [("a", "r", "x", *right), ("a", "r", "y", *wrong)] * 2, *extra)
    (card,) = compare([facts], gold)
    assert (card["ap"], card["facts"], card["gold"]) == (ap, 2, 2)


def test_a_rank_that_is_no_number_is_refused(tmp_path, gold):
    with pytest.raises(efire.InputError, match=r'facts.csv, row 2: the rank "best"'):
        compare([write(tmp_path / "facts.csv", [("a", "r", "x", "best")], "rank")], gold)


def test_labelled_pairs_are_left_out_in_either_order(tmp_path, gold):
    facts = write(tmp_path / "facts.csv", [("a", "r", "x"), ("b", "q", "x")])
    (card,) = compare([facts], gold, write(tmp_path / "labels.csv", [("x", "p", "b", "no")], "correct"))
    assert (card["ap"], card["facts"], card["gold"]) == (1, 1, 1)
    assert "Labelled entity pairs (1)" in card["protocol"]


def test_one_runs_labels_are_left_out_of_every_result(tmp_path, result):
    labels = write(tmp_path / "labels.csv", [("Abuja", "located_in", "Nigeria", "yes")], "correct")
    labelled = efire.resolve(example.MENTIONS, kb=example.KB, labels=labels)
    cards = compare([result.folder, labelled.folder], example.GOLD)
    assert cards[0]["gold"] == cards[1]["gold"] < result.evaluate(example.GOLD)["gold"]


def test_a_result_scores_as_its_run_did(result):
    card = result.evaluate(pd.read_csv(example.GOLD, sep="\t"))
    assert {name: card[name] for name in result.summary["metrics"]} == result.summary["metrics"]
    kb, gold = (pd.read_csv(path, sep="\t") for path in (example.KB, example.GOLD))
    assert card["gold_in_kb"] == len(kb.merge(gold))


def test_intervals_tell_a_real_difference_from_none(tmp_path, result, capsys):
    upside_down = tmp_path / "worse.csv"
    result.facts.assign(rank=-result.facts["rank"]).to_csv(upside_down, index=False)
    pd.concat([result.facts, result.doubtful]).to_csv(tmp_path / "same.csv", index=False)
    results = [result.folder, tmp_path / "same.csv", upside_down]
    assert main(["evaluate", *map(str, results), "--gold", str(example.GOLD), "--json"]) == 0
    base, same, worse = json.loads(capsys.readouterr().out)
    assert "difference" not in base
    assert same["difference"]["ap"] == {"value": 0, "low": 0, "high": 0}
    assert worse["difference"]["ap"]["low"] < worse["ap"] - base["ap"] < worse["difference"]["ap"]["high"] < 0


def test_the_command_prints_the_protocol_and_scores_an_empty_result(tmp_path, gold, capsys):
    empty = write(tmp_path / "empty.csv", [("a", "NA", "x")])
    assert main(["evaluate", str(gold), str(empty), "--gold", str(gold)]) == 0
    printed = capsys.readouterr().out
    assert "recall is over all 2 gold facts" in printed
    assert "-1.0000 [" in printed
