"""The figures of docs/efire-plus.md.

python -m benchmarks.plus DATA_FOLDER [--only accuracy rivals without_kb clean weights]
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

import efire
from benchmarks.sets import FAMILIES, Set, all_sets, among, measure, metrics, show
from efire.decide.log_odds import CUT
from efire.evidence.model import UNCALIBRATED
from efire.evidence.terms import TERMS

RIVALS = ("efire", "efire-1s", "efire-2s", "chen", "max", "sum", "noisy-or")
VALUES = ", ".join(f"coalesce(max(value) FILTER (term = '{name}'), 0) AS {name}" for name in TERMS)
FEATURES = f"""SELECT s.name AS subject, r.name AS relation, o.name AS object, {VALUES}
FROM standings t JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation
JOIN entities o ON o.id = object LEFT JOIN terms ON terms.id = t.id
WHERE eligible GROUP BY s.name, r.name, o.name ORDER BY hash(s.name, r.name, o.name)"""
PENALTY = 0.1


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


def without_kb(sets: list[Set]) -> None:
    """On the input of benchmarks/psl.py. PSL ranks every candidate, and so do the last two columns."""
    rows = {}
    for each in (each for each in sets if (each.folder / "constraints.tsv").exists()):
        gold, given = each.table("gold"), {"kb": None, "constraints": each.folder / "constraints.tsv"}
        merged, apart = each.run(**given), each.run(**given, merge="off")
        rows[each.name] = {
            "ap": metrics(merged, gold)["ap"],
            "--merge off": metrics(apart, gold)["ap"],
            "every candidate": of_every_candidate(merged, gold),
            "every candidate, --merge off": of_every_candidate(apart, gold),
        }
    show(rows, "ap with a set's constraints and no KB")


def of_every_candidate(result: efire.Result, gold: pd.DataFrame) -> float:
    candidates = pd.concat([result.facts, result.doubtful, result.rejected]).dropna(subset="log_odds")
    return measure(candidates.log_odds.to_numpy(float), among(candidates, gold), len(gold))["ap"]


class Judged(NamedTuple):
    """A set's candidates: their terms, which of them are in the gold, and the gold's size."""

    values: Any
    right: Any
    gold: int

    @classmethod
    def of(cls, each: Set) -> "Judged":
        features, gold = each.run().query(FEATURES), each.table("gold")
        return cls(features[list(TERMS)].to_numpy(float), among(features, gold), len(gold))

    def ap(self, weights: Any) -> float:
        return measure(self.values @ weights, self.right, self.gold)["ap"]

    def f1(self, weights: Any, intercept: float) -> float:
        facts = self.values @ weights + intercept >= CUT
        return float(2 * self.right[facts].sum() / (facts.sum() + self.gold))


def learnt(seen: list[Judged]) -> tuple[Any, float]:
    """Weights by a logistic regression that draws each towards 1, and the intercept that then gives the best F1.

    Each set has a level of its own, since golds are not equally complete, and all sets weigh the same.
    """
    lengths = [len(each.right) for each in seen]
    rows = np.c_[np.concatenate([each.values for each in seen]), np.eye(len(seen)).repeat(lengths, axis=0)]
    sign = np.where(np.concatenate([each.right for each in seen]), 1, -1)
    share = np.repeat([1 / each.right.sum() for each in seen], lengths)
    penalty = np.r_[np.full(len(TERMS), PENALTY), np.zeros(len(seen))]

    def loss(tried: Any) -> tuple[float, Any]:
        margin, pull = sign * (rows @ tried), penalty * (tried - 1)
        return share @ np.logaddexp(0, -margin) + pull @ (tried - 1) / 2, pull - (share * sign * expit(-margin)) @ rows

    found = minimize(loss, np.ones(len(penalty)), jac=True, method="L-BFGS-B").x[: len(TERMS)]
    return found, max(np.arange(-3, 1, 0.1), key=lambda tried: sum(each.f1(found, tried) for each in seen))


def weights(sets: list[Set]) -> None:
    """Learn weights without one family, and run that family with them."""
    tables, found, rows = {each: Judged.of(each) for each in sets}, {}, {}
    for family in dict.fromkeys(FAMILIES.values()):
        best, intercept = learnt([tables[each] for each in sets if FAMILIES[each.name] != family])
        model = {"weights": dict(zip(TERMS, best, strict=True)), "intercept": intercept}
        found[family] = model["weights"] | {"intercept": intercept}
        with tempfile.TemporaryDirectory() as folder:
            UNCALIBRATED.model_copy(update=model).save(Path(folder))
            for each in (each for each in sets if FAMILIES[each.name] == family):
                rows[each.name] = metrics(each.run(model=Path(folder, "model.json")), each.table("gold"))
    show(found, "Weights found without each family")
    show(rows, "With the weights found without the set's family")

    default = np.array([term.weight for term in TERMS.values()])
    without = {name: default * (np.array(list(TERMS)) != name) for name in TERMS}
    losses = {
        each.name: {name: table.ap(default) - table.ap(tried) for name, tried in without.items()}
        for each, table in tables.items()
    }
    show(losses, "What each term adds to ap, before constraints")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (accuracy, rivals, without_kb, clean, weights)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    arguments = parser.parse_args()
    for name in arguments.only:
        sections[name](all_sets(arguments.data))
