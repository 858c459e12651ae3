"""Distant supervision and universal schema, alone and together, on a New York Times and a DBpedia corpus."""

import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from efire.experiments.survey.trial import Row, Trial
from efire.extractors.extraction import extract
from efire.result import resolve
from efire.runs.compare import compare
from efire.text.corpus import NA, read_corpus, read_lines

# Published on the whole of Riedel et al.'s corpus, and so comparable only in their order.
PUBLISHED = {
    "maxent": "39.9 precision at 10% recall (Mintz et al.)",
    "multir": "60.9 precision at 10% recall",
    "miml": "60.7 precision at 10% recall",
    "universal-schema": "69 weighted MAP, against 57 for MIML-RE",
}
LIKELY = 0.3


class Task(NamedTuple):
    training: Path
    unseen: Path
    kb: Path
    gold: Path


def task_of(trial: Trial, data: str) -> Task:
    """The corpora have no dev split, so that is a fifth of the training pairs. A sample is of the training lines."""
    import pandas as pd

    source, tables = trial.file(f"{data}-text", "train"), trial.folders[f"{data}-maxent"]
    task = Task(source, trial.file(f"{data}-text", "test"), tables / "kb.tsv", tables / "gold.tsv")
    if trial.split == "test" and not trial.most:
        return task
    lines = [(line.strip(), each) for (_, line), each in zip(read_lines(source), read_corpus(source), strict=True)]
    if trial.split == "dev":
        held = [(line, each) for line, each in lines if _is_dev(each.pair)]
        lines, kb = (
            [(line, each) for line, each in lines if not _is_dev(each.pair)],
            pd.read_table(task.kb, na_filter=False),
        )
        task = Task(source, *(trial.scratch / name for name in ("dev.jsonl", "kb.csv", "gold.tsv")))
        task.unseen.write_text("\n".join(line for line, _ in held), "utf-8")
        kb[[not _is_dev(pair) for pair in zip(kb.subject, kb.object, strict=True)]].to_csv(task.kb, index=False)
        gold = [(*each.pair, each.relation) for _, each in held if each.relation != NA]
        pd.DataFrame(gold, columns=["subject", "object", "relation"]).to_csv(task.gold, sep="\t", index=False)
    (training := trial.scratch / "train.jsonl").write_text("\n".join(line for line, _ in trial.sample(lines)), "utf-8")
    return task._replace(training=training)


def _is_dev(pair: tuple[str, str]) -> bool:
    return zlib.crc32("|".join(sorted(pair)).encode()) % 5 == 0


def _mentions(trial: Trial, task: Task, model: str) -> Path:
    trial.train(task.training, model)
    with trial.timing("extraction"):
        count = extract(task.unseen, trial.scratch / model, out := trial.scratch / f"{model}.parquet")
    trial.extracted = count
    return out


def alone(task: Task, mentions: Path) -> float:
    """The `ap` of an extractor's own ranking, in which a triple has its best score."""
    return float(compare([mentions], task.gold)[0]["ap"])


def resolved(task: Task, mentions: Sequence[Path]) -> float:
    return float(resolve(list(mentions), kb=task.kb, gold=task.gold).summary["metrics"]["ap"])


def unstated(task: Task, mentions: Path) -> dict[str, float]:
    """The gold facts that no sentence is labelled with, and how many of them are found."""
    import pandas as pd

    gold = pd.read_table(task.gold, na_filter=False)
    likely = pd.read_parquet(mentions, filters=[("score", ">=", LIKELY)])
    facts, found = (set(zip(each.subject, each.object, each.relation, strict=True)) for each in (gold, likely))
    facts -= {(*each.pair, each.relation) for each in read_corpus(task.unseen)}
    return {"unstated facts": len(facts), "found": len(facts & found)}


def _single(trial: Trial, data: str, model: str) -> dict[str, float]:
    task = task_of(trial, data)
    mentions = _mentions(trial, task, model)
    # Only in DBpedia's corpus does a label say what its own sentence states.
    return {"ap": alone(task, mentions)} | (unstated(task, mentions) if data == "dbpedia" else {})


def _together(trial: Trial, data: str) -> dict[str, float]:
    task = task_of(trial, data)
    files = [_mentions(trial, task, model) for model in PUBLISHED]
    own, best = max((alone(task, file), file) for file in files)
    return {
        "ap": resolved(task, files),
        "as sources": resolved(task, [_as_source(file) for file in files]),
        "best one alone": own,
        "best one resolved": resolved(task, [best]),
    }


def _as_source(mentions: Path) -> Path:
    import pandas as pd

    pd.read_parquet(mentions).assign(source=mentions.stem).to_parquet(out := mentions.with_suffix(".source.parquet"))
    return out


def _rows(data: str) -> list[Row]:
    folders = f"{data}-text", f"{data}-maxent"
    singles = [
        Row(f"{model}-{data}", folders, partial(_single, data=data, model=model), published * (data == "nyt"))
        for model, published in PUBLISHED.items()
    ]
    return [*singles, Row(f"together-{data}", folders, partial(_together, data=data))]


ROWS = [*_rows("nyt"), *_rows("dbpedia")]
