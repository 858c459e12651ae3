"""The figures of docs/calibration.md.

python -m benchmarks.calibration DATA_FOLDER [--only labels review kb] [--diagram docs/reliability.png]
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.sets import TRIPLE, Set, all_sets, among, score, show
from efire.runs.review import write_sheet

BINS, SHEET, SEEDS = 10, 200, 3


def unlabelled(frame: pd.DataFrame, *sheets: pd.DataFrame) -> pd.DataFrame:
    labels = pd.concat(sheets)
    pairs = pd.concat([labels, labels.rename(columns={"subject": "object", "object": "subject"})])
    return frame[~among(frame, pairs, ["subject", "object"])]


def usable(each: Set, labels: pd.DataFrame) -> pd.DataFrame:
    """tac-2013 accepts several answers in a slot declared unique. Pinning two is an error, so the first is kept."""
    if len(each.table("kb")):
        return labels
    unique = labels.relation.isin(each.table("constraints").relation) & (labels.correct == "true")
    return labels[~(unique & labels.duplicated(["subject", "relation", "correct"]))]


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
        gold, given = unlabelled(each.table("gold"), labels), usable(each, labels)
        runs = ({}, {"labels": given}, {"labels": given, "min_precision": 0.8})
        plain, facts, cut = (unlabelled(each.run(**options).facts, labels) for options in runs)
        rows[each.name] = {
            "labels": len(given),
            "ap without": score(plain, gold)["ap"],
            "ap": score(facts, gold)["ap"],
            "ratio": score(facts, gold)["ap"] / each.reference["efire_on_unlabelled_pairs"]["ap"],
            "calibration error": calibration_error(facts, gold),
            "facts at 0.8": len(cut),
            "precision": among(cut, gold).mean(),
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
    """A sheet from `review` against random ones, each time on the pairs that neither has."""
    rows = {}
    for each in sets:
        gold, first = each.table("gold"), each.run()
        with tempfile.TemporaryDirectory() as folder:
            write_sheet(first.folder, sheet := Path(folder, "sheet.csv"), SHEET)
            chosen = pd.read_csv(sheet, dtype=str, keep_default_na=False)
        candidates = pd.concat([first.facts, first.rejected]).query("mentions > 0")
        sheets = [chosen, *(candidates.sample(SHEET, random_state=seed) for seed in range(SEEDS))]
        answered = [s[TRIPLE].assign(correct=np.where(among(s, gold), "true", "false")) for s in sheets]
        reviewed, *randoms = (each.run(labels=usable(each, labels)).facts for labels in answered)
        trials = []
        for sheet, facts in zip(sheets[1:], randoms, strict=True):
            rest = unlabelled(gold, chosen, sheet)
            ours, theirs = unlabelled(reviewed, chosen, sheet), unlabelled(facts, chosen, sheet)
            trials.append(
                {
                    "ap, review": score(ours, rest)["ap"],
                    "ap, random": score(theirs, rest)["ap"],
                    "wins": score(ours, rest)["ap"] > score(theirs, rest)["ap"],
                    "all pairs, review": score(reviewed, gold)["ap"],
                    "all pairs, random": score(facts, gold)["ap"],
                    "error, review": calibration_error(ours, rest),
                    "error, random": calibration_error(theirs, rest),
                }
            )
        rows[each.name] = pd.DataFrame(trials).mean().to_dict()
    show(rows, f"{SHEET} labels, answered from the gold")


def judged_by_kb(sets: list[Set]) -> None:
    """No KB here judges enough candidates, so half of the gold is added to it."""
    rows: dict[str, dict[str, Any]] = {}
    for each in (each for each in sets if len(each.table("kb"))):
        gold = each.table("gold")
        kb = pd.concat([each.table("kb"), gold.sample(frac=0.5, random_state=0)])
        if "probability" in (facts := each.run(kb=kb).facts):
            rows[each.name] = {
                "ap": score(facts, gold)["ap"],
                "ap uncalibrated": score(each.run(kb=kb, calibrate=False).facts, gold)["ap"],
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
