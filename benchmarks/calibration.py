"""The figures of docs/calibration.md.

python -m benchmarks.calibration DATA_FOLDER [--only labels review kb] [--diagram docs/reliability.png]
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import efire
from benchmarks.sets import TRIPLE, Set, all_sets, among, score, show
from efire.runs.review import write_sheet

BINS, SHEET, LEAST_KEPT = 10, 200, 20


def unlabelled(frame: pd.DataFrame, *sheets: pd.DataFrame) -> pd.DataFrame:
    labels = pd.concat(sheets)
    pairs = pd.concat([labels, labels.rename(columns={"subject": "object", "object": "subject"})])
    return frame[~among(frame, pairs, ["subject", "object"])]


def ranking(result: efire.Result) -> pd.DataFrame:
    return pd.concat([result.facts, result.doubtful])


def precision_asked(facts: pd.DataFrame, gold: pd.DataFrame, precision: float) -> tuple[int, float]:
    """How many facts --min-precision would keep, and their precision."""
    kept = facts[facts.probability.expanding().mean().to_numpy() >= precision]
    return len(kept), among(kept, gold).mean() if len(kept) >= LEAST_KEPT else np.nan


def reliability(facts: pd.DataFrame, gold: pd.DataFrame) -> pd.DataFrame:
    judged = facts.assign(right=among(facts, gold), bin=np.minimum(facts.probability * BINS // 1, BINS - 1))
    return judged.groupby("bin").agg(said=("probability", "mean"), right=("right", "mean"), facts=("right", "size"))


def calibration_error(facts: pd.DataFrame, gold: pd.DataFrame) -> float:
    bins = reliability(facts, gold)
    return float(np.average((bins.said - bins.right).abs(), weights=bins.facts))


def with_labels(sets: list[Set], diagram: Path | None) -> None:
    rows, curves = {}, {}
    for each in sets:
        labels = each.table("labels")
        gold = unlabelled(each.table("gold"), labels)
        plain, facts = (unlabelled(ranking(each.run(**options)), labels) for options in ({}, {"labels": labels}))
        rows[each.name] = {
            "labels": len(labels),
            "ap without": score(plain, gold)["ap"],
            "ap": score(facts, gold)["ap"],
            "calibration error": calibration_error(facts, gold),
            **dict(zip(("facts at 0.8", "precision"), precision_asked(facts, gold, 0.8), strict=True)),
        }
        curves[each.name] = reliability(facts, gold).query("facts >= 20")
    show(rows, "With labels.tsv, on the unlabelled pairs")
    if diagram:
        draw(curves, diagram)


def draw(curves: dict[str, pd.DataFrame], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((5.2, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for name, bins in curves.items():
        axes.plot(bins.said, bins.right, marker=".", linewidth=1, label=name)
    axes.set(xlabel="probability given", ylabel="share that is in the gold", xlim=(0, 1), ylim=(0, 1))
    axes.legend(frameon=False, fontsize=8)
    figure.savefig(path, dpi=100)


def review(sets: list[Set]) -> None:
    """A sheet from `review`, answered from the gold, and the result on the pairs that it lacks."""
    rows = {}
    for each in sets:
        gold = each.table("gold")
        with tempfile.TemporaryDirectory() as folder:
            write_sheet((first := each.run()).folder, path := Path(folder, "sheet.csv"), SHEET)
            sheet = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")[TRIPLE]
        facts = unlabelled(ranking(each.run(labels=sheet.assign(correct=among(sheet, gold)))), sheet)
        gold = unlabelled(gold, sheet)
        rows[each.name] = {
            "ap without": score(unlabelled(ranking(first), sheet), gold)["ap"],
            "ap": score(facts, gold)["ap"],
            "calibration error": calibration_error(facts, gold),
        }
        for asked in (0.8, 0.9):
            rows[each.name] |= zip(
                (f"facts at {asked}", f"precision at {asked}"), precision_asked(facts, gold, asked), strict=True
            )
    show(rows, f"{SHEET} labels from review")


def judged_by_kb(sets: list[Set]) -> None:
    """No KB here judges enough candidates, so half of the gold is added to it."""
    rows: dict[str, dict[str, Any]] = {}
    for each in (each for each in sets if len(each.table("kb"))):
        gold = each.table("gold")
        kb = pd.concat([each.table("kb"), gold.sample(frac=0.5, random_state=0)])
        if "probability" in (facts := ranking(each.run(kb=kb))):
            rows[each.name] = {
                "ap": score(facts, gold)["ap"],
                "ap uncalibrated": score(ranking(each.run(kb=kb, calibrate=False)), gold)["ap"],
                "calibration error": calibration_error(facts, gold),
            }
    show(rows, "Calibrated by a KB that holds half of the gold")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=("labels", "review", "kb"), default=("labels", "review", "kb"))
    parser.add_argument("--diagram", type=Path)
    arguments = parser.parse_args()
    sections = {"labels": lambda sets: with_labels(sets, arguments.diagram), "review": review, "kb": judged_by_kb}
    for name in arguments.only:
        sections[name](all_sets(arguments.data))
