"""The figures of docs/efire-plus.md.

python -m benchmarks.plus DATA_FOLDER [--only weights accuracy parts]
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.sets import FAMILIES, Set, all_sets, among, measure, score, show
from efire.evidence.model import UNCALIBRATED
from efire.evidence.terms import TERMS

RIVALS = ("efire", "efire-1s", "efire-2s", "chen", "max", "sum", "noisy-or")
PARTS = ("screen", "votes", "hierarchies", "soft_constraints", "context", "rules", "pooling")
VALUES = ", ".join(f"coalesce(max(value) FILTER (term = '{name}'), 0) AS {name}" for name in TERMS)
FEATURES = f"""SELECT s.name AS subject, r.name AS relation, o.name AS object, {VALUES}
FROM standings t JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation
JOIN entities o ON o.id = object LEFT JOIN terms ON terms.id = t.id
WHERE eligible GROUP BY ALL"""
STEP, ROUNDS, LEAST_GAIN = 2**0.5, 6, 5e-4


def ratio(each: Set, **options: Any) -> float:
    return float(score(each.run(**options).facts, each.table("gold"))["ap"] / each.reference["efire"]["ap"])


def accuracy(sets: list[Set]) -> None:
    rows, apart = {}, {}
    for each in sets:
        gold, kb, reference = each.table("gold"), each.table("kb"), each.reference
        facts = {method: each.run(method=method).facts for method in ("efire-plus", *RIVALS)}
        scores = {method: score(found, gold) for method, found in facts.items()}
        ours, best = scores["efire-plus"], max(RIVALS, key=lambda method: scores[method]["ap"])
        rows[each.name] = {
            **ours,
            **{f"reference {name}": reference["efire"][name] for name in ours},
            "ratio": ours["ap"] / reference["efire"]["ap"],
            "efire ap": scores["efire"]["ap"],
            "best rival": best,
            "its ap": scores[best]["ap"],
        }
        if among(gold, kb).any():
            new = gold[~among(gold, kb)]
            apart[each.name] = {name: score(found[~among(found, kb)], new)["ap"] for name, found in facts.items()}
    show(rows, "efire-plus")
    show(apart, "ap with the KB's triples taken out of result and gold")


def parts(sets: list[Set]) -> None:
    rows = {each.name: {"all": ratio(each), **{part: ratio(each, **{part: False}) for part in PARTS}} for each in sets}
    show(rows, "Ratio of ap to the reference, with one part off")


def weights(sets: list[Set]) -> None:
    """Search for weights without one family, and run that family with them."""
    tables = {}
    for each in sets:
        features, gold = each.run().query(FEATURES), each.table("gold")
        tables[each] = (features[list(TERMS)].to_numpy(float), among(features, gold), len(gold))
    references = {each: each.reference["efire"]["ap"] for each in sets}

    def merit(tried: Any, seen: list[Set]) -> float:
        aps = [measure(tables[each][0] @ tried, *tables[each][1:])["ap"] / references[each] for each in seen]
        return float(np.mean(aps))

    found, rows = {}, {}
    for family in dict.fromkeys(FAMILIES.values()):
        seen = [each for each in sets if FAMILIES[each.name] != family]
        best = np.ones(len(TERMS))
        top = merit(best, seen)
        for term, step in [(term, step) for term in range(len(TERMS)) for step in (STEP, 1 / STEP)] * ROUNDS:
            tried = best * np.where(np.arange(len(TERMS)) == term, step, 1)
            if (reached := merit(tried, seen)) > top + LEAST_GAIN:
                best, top = tried, reached
        found[family] = dict(zip(TERMS, best, strict=True))
        with tempfile.TemporaryDirectory() as folder:
            UNCALIBRATED.model_copy(update={"weights": found[family]}).save(Path(folder))
            for each in (each for each in sets if each not in seen):
                rows[each.name] = {"ratio": ratio(each, model=Path(folder, "model.json"))}
    show(found, "Weights found without each family")
    show(rows, "Ratio of ap to the reference, with the weights found without the set's family")

    default = np.array([term.weight for term in TERMS.values()])
    without = {name: default * (np.array(list(TERMS)) != name) for name in TERMS}
    losses = {
        each.name: {name: merit(default, [each]) - merit(tried, [each]) for name, tried in without.items()}
        for each in sets
    }
    show(losses, "What each term adds to the ratio, before constraints")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (accuracy, parts, weights)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    arguments = parser.parse_args()
    for name in arguments.only:
        sections[name](all_sets(arguments.data))
