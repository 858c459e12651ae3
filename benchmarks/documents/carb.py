"""Open extraction on CaRB: `python -m benchmarks.documents.carb DATA [--split dev] [--fit]`.

DATA/carb holds dev.jsonl.gz, test.jsonl.gz and, under systems/, published outputs that check this scorer.
With --fit, the confidence functions of `reverb` and `clauses` are fitted on dev and written into the package.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np

from efire.extractors import statements
from efire.extractors.clauses import Clauses
from efire.extractors.reverb import ReVerb
from efire.extractors.textrunner import TextRunner
from efire.text.corpus import read_lines
from efire.text.parsing import language, parse_texts

BE = {"be", "is", "am", "are", "was", "were", "been", "being"}
REPORTING = ("said", "told", "added", "adds", "says")


def read(path: Path) -> dict[str, list]:
    """Each sentence's tuples, as ((subject, predicate, the rest), confidence)."""
    lines = (json.loads(line) for _, line in read_lines(path))
    return {
        line["sentence"]: [
            ((" ".join(each["args"][:1]), each["pred"], " ".join(each["args"][1:])), each.get("confidence", 1))
            for each in line["tuples"]
        ]
        for line in lines
    }


def overlap(gold: tuple, found: tuple) -> tuple[float, float]:
    slots = [(Counter(one.split()), Counter(other.split())) for one, other in zip(gold, found, strict=True)]
    wanted, given = slots[1]
    shared = (wanted & given).total() + bool((given - wanted)["be"] and BE & set(wanted))
    if not shared or any(one and not other for one, other in slots):
        return 0, 0
    slots = [(one, other) for one, other in slots if one]
    shared += sum((one & other).total() for one, other in slots if one is not wanted)
    return shared / sum(other.total() for _, other in slots), shared / sum(one.total() for one, _ in slots)


def match(gold: tuple, found: tuple) -> tuple[float, float]:
    is_reported = any(word in gold[1] for word in REPORTING)
    return max(overlap(gold, found), overlap(gold, found[::-1]) if is_reported else (0, 0))


def paired(precisions: np.ndarray) -> np.ndarray:
    """Each prediction's precision, once gold and predictions are paired one to one, the best first."""
    left, earned = precisions.copy(), np.zeros(precisions.shape[1])
    for _ in range(min(left.shape)):
        row, column = np.unravel_index(left.argmax(), left.shape)
        earned[column], left[row], left[:, column] = left[row, column], -1, -1
    return earned


def matches(gold: list, found: list) -> np.ndarray:
    return np.array([[match(one, other) for other, _ in found] for one, _ in gold]).reshape(len(gold), len(found), 2)


def score(gold: dict[str, list], found: dict[str, list]) -> dict[str, float]:
    """The best F1 over thresholds of confidence, and the area under the curve."""
    gains: dict[float, np.ndarray] = {}
    for sentence in filter(gold.get, found):
        table, before = matches(gold[sentence], found[sentence]), np.zeros(3)
        confidences = np.array([confidence for _, confidence in found[sentence]])
        for threshold in sorted(set(confidences), reverse=True):
            kept = table[:, confidences >= threshold]
            now = np.array([paired(kept[..., 0]).sum(), kept[..., 1].max(1).sum(), kept.shape[1]])
            gains[threshold], before = gains.get(threshold, 0) + now - before, now
    earned, recalled, count = np.cumsum([gains[each] for each in sorted(gains, reverse=True)], 0).T
    precision, recall = earned / count, recalled / sum(map(len, gold.values()))
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    best, area = f1.argmax(), np.trapezoid([1, *precision], [0, *recall])
    figures = {"precision": precision[best], "recall": recall[best], "f1": f1[best], "auc": area, "all": f1[-1]}
    return {name: round(100 * float(value), 1) for name, value in figures.items()}


def fit(extractor, gold: dict[str, list], parses: dict) -> dict[str, float]:
    """Logistic regression on the precision that each statement earns."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    traits, earned = [], []
    for sentence in filter(gold.get, parses):
        found = list(extractor.statements(parses[sentence]))
        traits += [each.traits for each in found]
        earned += list(paired(matches(gold[sentence], [(each.texts(), 1) for each in found])[..., 0]))
    columns, share = DictVectorizer(), np.clip(earned, 0, 1)
    model = LogisticRegression(C=0.5, max_iter=500)
    model.fit(columns.fit_transform(traits * 2), np.repeat([1, 0], len(share)), np.r_[share, 1 - share])
    weights = {"": model.intercept_[0], **dict(zip(columns.feature_names_, model.coef_[0], strict=True))}
    return {name: round(float(weight), 2) for name, weight in weights.items() if abs(weight) >= 0.03}


def parsed(gold: dict[str, list]) -> dict:
    return {text: doc[:] for text, doc in zip(gold, parse_texts([text.split()] for text in gold), strict=True)}


def run(extractor, parses: dict) -> dict[str, list]:
    if isinstance(extractor, TextRunner):
        extractor.learn(parses.values())
    found = {text: extractor.statements(parse) for text, parse in parses.items()}
    return {text: [(each.texts(), extractor.confidence(each)) for each in own] for text, own in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    gold = read(options.data / "carb" / f"{'dev' if options.fit else options.split}.jsonl.gz")
    language()
    started = time.process_time()
    parses = parsed(gold)
    parsing = time.process_time() - started
    if options.fit:
        weights = {"clauses": fit(Clauses(), gold, parses), "reverb": fit(ReVerb(), gold, parses)}
        Path(statements.__file__).with_name("confidence.json").write_text(json.dumps(weights, indent=1) + "\n")
    for extractor in (ReVerb(), TextRunner(), Clauses()):
        started = time.process_time()
        found = run(extractor, parses)
        speed = len(gold) / (time.process_time() - started + parsing)
        print(type(extractor).__name__, score(gold, found), f"{speed:.0f} sentences a CPU second, with parsing")
    for path in [] if options.fit else sorted((options.data / "carb" / "systems").glob(f"*-{options.split}.jsonl.gz")):
        print(path.name, score(gold, read(path)))


if __name__ == "__main__":
    main()
