"""The figures of docs/efire-plus.md.

python -m benchmarks.plus DATA_FOLDER [--only accuracy rivals clean weights]
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import efire
from benchmarks.sets import FAMILIES, Set, all_sets, among, metrics, show
from efire.decide.log_odds import CUT
from efire.evidence.model import UNCALIBRATED
from efire.evidence.terms import INTERCEPT, TERMS

RIVALS = ("efire", "efire-1s", "efire-2s", "chen", "max", "sum", "noisy-or")
VALUES = ", ".join(f"coalesce(max(value) FILTER (term = '{name}'), 0) AS {name}" for name in TERMS)
FEATURES = f"""SELECT s.name AS subject, r.name AS relation, o.name AS object, {VALUES}
FROM standings t JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation
JOIN entities o ON o.id = object LEFT JOIN terms ON terms.id = t.id
WHERE eligible GROUP BY s.name, r.name, o.name ORDER BY hash(s.name, r.name, o.name)"""
STEP, ROUNDS, LEAST_GAIN = 2**0.5, 5, 1e-3


def accuracy(sets: list[Set]) -> None:
    rows = {}
    for each in sets:
        result = each.run()
        rows[each.name] = metrics(result, each.table("gold")) | {"noise": result.summary["noise"]}
    show(rows, "efire-plus")


def rivals(sets: list[Set]) -> None:
    rows = {
        each.name: {name: metrics(each.run(method=name), each.table("gold"))["ap"] for name in RIVALS} for each in sets
    }
    show(rows, "ap of the paper's methods and the baselines")


def clean(sets: list[Set]) -> None:
    """A set's gold as its mentions should come back as it is. A merged name stands for those that it took in."""
    rows = {}
    for each in sets:
        kb = each.folder / "kb.tsv"
        summary = efire.resolve(each.table("gold"), kb=kb if kb.exists() else None).summary
        rows[each.name] = {"kept": summary["facts"] / summary["candidates"], "noise": summary["noise"]}
    show(rows, "The gold as mentions")


def weights(sets: list[Set]) -> None:
    """Search for weights without one family, and run that family with them."""
    tables = {}
    for each in sets:
        features, gold = each.run().query(FEATURES), each.table("gold")
        tables[each] = features[list(TERMS)].to_numpy(float), among(features, gold), len(gold)

    def figures(tried: Any, each: Set) -> tuple[float, float]:
        """ap and F1, before constraints. The last weight is the intercept."""
        values, right, gold = tables[each]
        log_odds = values @ tried[:-1] + tried[-1]
        right = right[np.argsort(-log_odds, kind="stable")]
        hits, facts = right.cumsum(), np.count_nonzero(log_odds >= CUT)
        return (hits[right] / (np.flatnonzero(right) + 1)).sum() / gold, 2 * right[:facts].sum() / (facts + gold)

    found, rows = {}, {}
    for family in dict.fromkeys(FAMILIES.values()):
        seen = [each for each in sets if FAMILIES[each.name] != family]
        best = np.r_[np.ones(len(TERMS)), INTERCEPT]
        top = np.mean([sum(figures(best, each)) for each in seen])
        for term, step in [(term, step) for term in range(len(best)) for step in (STEP, 1 / STEP)] * ROUNDS:
            tried = best * np.where(np.arange(len(best)) == term, step, 1)
            if (reached := np.mean([sum(figures(tried, each)) for each in seen])) > top + LEAST_GAIN:
                best, top = tried, reached
        found[family] = dict(zip([*TERMS, "intercept"], best, strict=True))
        with tempfile.TemporaryDirectory() as folder:
            model = {"weights": dict(zip(TERMS, best, strict=False)), "intercept": best[-1]}
            UNCALIBRATED.model_copy(update=model).save(Path(folder))
            for each in (each for each in sets if each not in seen):
                rows[each.name] = metrics(each.run(model=Path(folder, "model.json")), each.table("gold"))
    show(found, "Weights found without each family")
    show(rows, "With the weights found without the set's family")

    default = np.array([*(term.weight for term in TERMS.values()), INTERCEPT])
    without = {name: default * (np.array([*TERMS, ""]) != name) for name in TERMS}
    losses = {
        each.name: {name: figures(default, each)[0] - figures(tried, each)[0] for name, tried in without.items()}
        for each in sets
    }
    show(losses, "What each term adds to ap, before constraints")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (accuracy, rivals, clean, weights)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    arguments = parser.parse_args()
    for name in arguments.only:
        sections[name](all_sets(arguments.data))
