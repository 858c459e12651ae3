"""Keep the other files that users store, with what each gives: python -m tests.released.make_files (needs PyTorch)"""

import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import pandas as pd

import efire
from efire import example
from efire.cli import main
from efire.example.make_text import ENTITIES, TEXT

TRIPLE = ["subject", "relation", "object"]


def command(*words):
    assert main(list(map(str, words))) == 0


def make_sheet_and_model(target: Path, inputs: Path) -> None:
    """The sheet is filled from the example's gold, and the model is learnt from it."""
    mentions, kb, sheet = inputs / "mentions.csv", inputs / "kb.tsv", target / "sheet.csv"
    plain = efire.resolve(mentions, kb=kb)
    command("review", plain.folder, "--out", sheet, "-n", 60)
    rows = pd.read_csv(sheet, dtype=str, keep_default_na=False)
    gold = set(pd.read_csv(inputs / "gold.tsv", sep="\t")[TRIPLE].itertuples(index=False))
    rows["correct"] = ["yes" if triple in gold else "no" for triple in rows[TRIPLE].itertuples(index=False)]
    rows.to_csv(sheet, index=False)
    labelled = efire.resolve(mentions, kb=kb, labels=sheet)
    shutil.copy(labelled.folder / "model.json", target)
    modelled = efire.resolve(mentions, kb=kb, model=target / "model.json")
    weighed = pd.concat([modelled.facts, modelled.rejected]).dropna(subset="probability")
    weighed[[*TRIPLE, "probability"]].sort_values(TRIPLE).to_csv(target / "model-probabilities.csv", index=False)


def make_extractors(target: Path, scratch: Path) -> None:
    command("align", TEXT, "--kb", example.KB, "--entities", ENTITIES, "--out", scratch)
    lines = (scratch / "test.jsonl").read_text("utf-8").splitlines(keepends=True)
    (target / "sentences.jsonl").write_text("".join(lines[:20]), "utf-8")
    for name in ("maxent", "pcnn-att"):
        model, mentions = target / f"{name}.safetensors", scratch / f"{name}.parquet"
        command("train", scratch, "--model", name, "--out", model)
        command("extract", target / "sentences.jsonl", "--model", model, "--out", mentions)
        pd.read_parquet(mentions)[[*TRIPLE, "score"]].to_csv(target / f"{name}-scores.csv", index=False)


if __name__ == "__main__":
    run = Path(__file__).absolute().parent / version("efire")
    folder = run.with_name(f"{run.name}-files")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    make_sheet_and_model(folder, run / "inputs")
    with tempfile.TemporaryDirectory() as scratch:
        make_extractors(folder, Path(scratch))
