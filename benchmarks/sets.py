"""The eleven benchmark sets, as the accuracy benchmarks of efire-plus run and score them."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import efire
from efire.runs.evaluate import METRICS, curve_metrics

TRIPLE = ["subject", "relation", "object"]
FAMILIES = {
    "nyt-lstm": "nyt",
    "nyt-maxent": "nyt",
    "nyt-cnn-att": "nyt",
    "dbpedia-maxent": "dbpedia",
    "llm-vicuna": "llm",
    "redocred-5": "documents",
    "dwie-3": "documents",
    "tac-2013": "tac",
    "crossre-5": "crossre",
    "materials-llm": "materials",
    "codex-s": "codex",
}


@dataclass(frozen=True)
class Set:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def reference(self) -> Any:
        return json.loads((self.folder.parent / "reference.json").read_text())[self.name]

    def table(self, name: str) -> pd.DataFrame:
        path = self.folder / f"{name}.tsv"
        return (
            pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
            if path.exists()
            else pd.DataFrame(columns=TRIPLE)
        )

    def run(self, **options: Any) -> efire.Result:
        """With the KB, or the constraints where there is none, and never the gold."""
        role = "kb" if (self.folder / "kb.tsv").exists() else "constraints"
        defaults = {"method": "efire-plus", role: self.folder / f"{role}.tsv"}
        return efire.resolve(self.folder / "mentions.csv.gz", **(defaults | options))


def all_sets(data: Path) -> list[Set]:
    logging.getLogger("efire").setLevel(logging.ERROR)
    return [Set(data / name) for name in FAMILIES]


def among(frame: pd.DataFrame, other: pd.DataFrame, columns: list[str] = TRIPLE) -> Any:
    return pd.MultiIndex.from_frame(frame[columns]).isin(list(other[columns].itertuples(index=False, name=None)))


def measure(merit: Any, right: Any, gold: int) -> dict[str, float]:
    """The metrics of facts in the order of their merit, ties together."""
    _, place = np.unique(-np.round(merit, 6), return_inverse=True)
    values = curve_metrics(np.bincount(place).cumsum(), np.bincount(place, right).cumsum(), gold)
    return dict(zip(METRICS, values, strict=True))


def score(facts: pd.DataFrame, gold: pd.DataFrame) -> dict[str, float]:
    return measure(-facts["rank"].to_numpy(float), among(facts, gold), len(gold))


def metrics(result: efire.Result, gold: pd.DataFrame) -> dict[str, float]:
    card = result.evaluate(gold)
    return {name: card[name] for name in (*METRICS, "precision", "recall", "f1")}


def show(rows: dict[str, dict[str, Any]], title: str) -> None:
    frame = pd.DataFrame(rows).T
    frame.loc["mean"] = frame.apply(pd.to_numeric, errors="coerce").mean()
    print(f"\n{title}\n{frame.to_string(float_format='{:.3f}'.format)}", flush=True)
