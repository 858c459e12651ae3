import json
import re

import pandas as pd
import pytest

import efire
from efire import example
from efire.decide.methods import BASELINES
from efire.engine.runner import execute
from efire.report import content
from efire.report.changes import what_changed
from tests.cases import constraints_frame, mentions_frame, random_case, triples_of


@pytest.fixture
def drafts(monkeypatch):
    """What the report's step returned in each run."""
    found = []

    def recording(call, *arguments, **hooks):
        output = execute(call, *arguments, **hooks)
        if call.step is content.draft_report:
            found.append(output.report)
        return output

    monkeypatch.setattr("efire.engine.runner.execute", recording)
    return found


def page_of(result):
    return (result.folder / "report.html").read_text("utf-8")


def embedded(page, name):
    return json.loads(re.search(rf'id="{name}" type="application/json">(.*?)</script>', page)[1])


@pytest.mark.slow
def test_the_baselines_are_those_that_the_methods_give(drafts):
    rows, constraints = random_case(3)
    mentions = mentions_frame(rows)
    gold = mentions[mentions.score > 0.5]
    efire.resolve(mentions, constraints=constraints_frame(constraints), gold=gold, method="efire", top_k=1)
    cards = dict(drafts[0]["accuracy"]["cards"])
    for method in BASELINES:
        card = efire.resolve(mentions, method=method, top_k=1).evaluate(gold)
        assert (cards[method]["ap"], cards[method]["facts"]) == (card["ap"], card["facts"])


def test_the_figures_agree_with_the_files(drafts):
    result = efire.resolve(example.MENTIONS, kb=example.KB, gold=example.GOLD, method="efire")
    (draft,) = drafts
    mentions, gold = pd.read_csv(example.MENTIONS).drop_duplicates("mention_id"), pd.read_csv(example.GOLD, sep="\t")
    for row, columns in zip(draft["corpus"], (["subject", "object"], ["subject"], ["object"]), strict=True):
        counts = mentions.groupby(columns).size()
        assert (row["total"], row["three"], row["five"]) == (len(counts), sum(counts >= 3), sum(counts >= 5))

    lost = len(set(triples_of(result.rejected)) & set(triples_of(gold)))
    assert sum(rule["true_facts"] for rule in draft["constraints"]) == draft["accuracy"]["lost"] == lost
    assert sum(rule["rejected"] for rule in draft["constraints"]) == len(result.rejected)
    assert sum(row["gold"] for row in draft["accuracy"]["relations"]) == len(gold)
    assert (result.folder / "tables" / "curves.svg").read_text() in page_of(result)
    assert "draft_report" in result.summary["seconds"]


def test_doubtful_constraints_are_marked(drafts):
    rows = [(s, relation, o, 0.99) for relation in "pqr" for s in ("abc" if relation == "p" else "d") for o in "xy"]
    rules = constraints_frame([("S-unique", relation, None) for relation in "pqr"], origin="learnt")
    mentions = pd.DataFrame(rows, columns=["subject", "relation", "object", "score"])
    efire.resolve(mentions, constraints=rules.assign(support=[500, 12, 500], strength=0.99), method="efire")
    doubts = {rule["relation"]: rule["doubts"] for rule in drafts[0]["constraints"]}
    assert doubts == {"p": ["confident facts lost"], "q": ["weak support"], "r": []}


def test_long_names_do_not_swell_the_page():
    rows = [(f"{n // 2}" + "<" * 2000, "r", f"{n}" + "語" * 2000) for n in range(400)]
    mentions = pd.DataFrame(rows, columns=["subject", "relation", "object"])
    page = page_of(efire.resolve(mentions, constraints=constraints_frame([("S-unique", "r", None)]), method="efire"))
    assert len(page.encode()) < 5_000_000
    extent = embedded(page, "extent")
    assert len(embedded(page, "rows")["numbers"]["n"]) == 2 * extent["listed"] > 0
    assert len(embedded(page, "decisions-data")["decisions"]["n"]) == 2 * extent["explained"]


def test_explanations_are_cut_before_rows(monkeypatch):
    monkeypatch.setattr(content, "MOST_BYTES", 40_000)
    result = efire.resolve(example.MENTIONS, kb=example.KB, method="efire")
    page = page_of(result)
    assert len(embedded(page, "rows")["numbers"]["n"]) == result.summary["candidates"]
    assert 0 < len(embedded(page, "decisions-data")["decisions"]["n"]) < result.summary["candidates"]


def test_a_baseline_that_is_ahead_is_explained_and_optimal_needs_a_contest():
    mentions = pd.DataFrame({"subject": "a", "relation": "r", "object": ["x", "y"], "score": [0.6, 0.5]})
    rules = constraints_frame([("S-unique", "r", None)])
    ruled, free = (efire.resolve(mentions, constraints=each, gold=mentions, method="chen") for each in (rules, None))
    text = " ".join(page_of(ruled).split())
    assert "1.000 against 0.500" in text
    assert "rejected 1 gold facts, 50.0% of the gold" in text
    assert ("proved optimal" in text, "proved optimal" in page_of(free)) == (True, False)
    assert 'id="ahead"' not in page_of(free)


@pytest.mark.slow
def test_changes_include_a_rejection_that_became_doubtful():
    mentions = pd.DataFrame({"subject": "a", "relation": "r", "object": ["x", "y"], "score": [0.99, 0.11]})
    before, after = (
        efire.resolve(mentions, constraints=constraints_frame([("S-unique", "r", None)])),
        efire.resolve(mentions),
    )
    for first, second, change in ((before, after, "freed"), (after, before, "rejected")):
        assert [(row["change"], row["object"]) for row in what_changed(first.folder, second.folder)["rows"]] == [
            (change, "y")
        ]
    assert what_changed(after.folder, after.folder)["rows"] == []


def test_an_empty_result_has_a_report():
    nothing = pd.DataFrame([("a", "NA", "b")], columns=["subject", "relation", "object"])
    assert "0 facts from 1 mention" in page_of(efire.resolve(nothing, gold=nothing.assign(relation="r")))
