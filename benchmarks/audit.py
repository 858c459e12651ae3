"""The figures of docs/audit.md.

python -m benchmarks.audit DATA_FOLDER [--only classification planted swapped misplaced speed]
"""

import argparse
import logging
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import efire
from benchmarks.sets import TRIPLE, among
from benchmarks.speed import time_once
from efire.audit import SUSPECT
from efire.audit.run import audit
from efire.read.sources import sources_by_role
from efire.settings import Settings

PLANTED = 700


def split(data: Path, name: str, graph: str = "codex-s") -> pd.DataFrame:
    rows = pd.read_csv(data / "kb" / graph / f"{name}.tsv.gz", sep="\t", dtype=str, header=None)
    return rows.rename(columns=dict(enumerate([*TRIPLE, "correct"]))).query("relation != 'relation'")


def audited(**tables: object) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        audit(sources_by_role(tables), Settings(), Path(folder))
        return pd.read_parquet(Path(folder, "audit.parquet"))


def tally(found: pd.DataFrame, wrong: pd.DataFrame) -> str:
    suspects = found[found.suspicion >= SUSPECT]
    return (
        f"{among(found[:PLANTED], wrong).sum()} of {PLANTED} among the first {PLANTED}; {len(suspects):,} suspects, "
        f"of mean suspicion {suspects.suspicion.mean():.2f}, and {among(suspects, wrong).mean():.2f} of them planted"
    )


def classification(data: Path) -> None:
    """CoDEx's protocol: a threshold for each relation from `valid`, and accuracy on `test`."""
    valid, test, started = split(data, "valid"), split(data, "test"), time.process_time()
    result = efire.resolve(pd.concat([valid, test])[TRIPLE], kb=split(data, "train"))
    seconds = time.process_time() - started
    odds = pd.concat([result.facts, result.doubtful, result.rejected])[[*TRIPLE, "log_odds"]]
    valid, test = (each.merge(odds).assign(right=lambda rows: rows.correct == "yes") for each in (valid, test))

    def threshold(rows: pd.DataFrame) -> float:
        values = np.unique(rows.log_odds)
        cuts = np.r_[-np.inf, (values[1:] + values[:-1]) / 2, np.inf]
        return float(cuts[np.argmax([((rows.log_odds > cut) == rows.right).sum() for cut in cuts])])

    cuts = test.relation.map({name: threshold(rows) for name, rows in valid.groupby("relation")}).fillna(
        threshold(valid)
    )
    accuracy, auc = ((test.log_odds > cuts) == test.right).mean(), roc_auc_score(test.right, test.log_odds)
    print(f"CoDEx-S: accuracy {accuracy:.3f}, AUC {auc:.3f}, {seconds:.1f} CPU seconds")


def planted(data: Path) -> None:
    """Hard negatives are put in the graph. The design was chosen on those of CoDEx-S's `valid`."""
    for graph, name in (("codex-s", "valid"), ("codex-s", "test"), ("codex-m", "valid")):
        wrong = split(data, name, graph).query("correct == 'no'").sample(PLANTED, random_state=0)[TRIPLE]
        kb = pd.concat([split(data, "train", graph), wrong])
        print(f"{graph}, {name}: {tally(audited(kb=kb), wrong)}")
        if name == "test":
            labels = split(data, "valid").sample(400, random_state=0)
            print(f"  with 400 labels of other triples: {tally(audited(kb=kb, labels=labels), wrong)}")


def swapped(data: Path) -> None:
    """Facts are given the object of another fact of their relation."""
    graph = split(data, "train").sample(frac=1, random_state=0)
    others = graph.groupby("relation").object.transform(lambda objects: np.roll(objects, 1))
    wrong = graph.assign(object=others).pipe(lambda rows: rows[~among(rows, graph)])[:PLANTED]
    found = audited(kb=pd.concat([graph.drop(wrong.index), wrong]))
    print(f"codex-s, swapped objects: {tally(found, wrong)}")
    mended = found[among(found, wrong)].dropna(subset="suggestion").assign(object=lambda rows: rows.suggestion)
    print(f"  {len(mended)} of those have a suggestion, and {among(mended, graph).sum()} of these are true")


def misplaced(data: Path) -> None:
    """Facts are stated again the other way round, or with any entity as the object."""
    graph = split(data, "train")
    drawn = graph.sample(4 * PLANTED, random_state=2)
    anything = pd.concat([graph.subject, graph.object]).sample(len(drawn), random_state=2).to_numpy()
    turned = drawn.assign(subject=drawn.object, object=drawn.subject)
    for kind, rows in (("turned round", turned), ("any object", drawn.assign(object=anything))):
        wrong = rows[~among(rows, graph)][:PLANTED]
        print(f"codex-s, {kind}: {tally(audited(kb=pd.concat([graph, wrong])), wrong)}")


def speed(data: Path) -> None:
    ids = pd.read_csv(
        data / "kb/fb15k237/train2id.txt", sep=r"\s+", skiprows=1, names=["subject", "object", "relation"], dtype=str
    )
    for copies in (1, 10):
        kb = pd.concat(
            ids.assign(subject=f"Q{copy}00" + ids.subject, object=f"Q{copy}00" + ids.object)
            for copy in range(1, copies + 1)
        )
        with tempfile.TemporaryDirectory() as folder:
            kb[TRIPLE].to_parquet(path := Path(folder, "kb.parquet"), index=False)
            before = os.times()
            timing = time_once([sys.executable, "-m", "efire", "audit", path, "--out", Path(folder, "out")], np.inf, {})
        if timing.status:
            raise SystemExit(timing.printed)
        seconds = sum(os.times()[2:4]) - sum(before[2:4])
        print(
            f"FB15k-237 × {copies}: {len(kb):,} facts in {timing.seconds:.1f} s, {seconds:.1f} CPU seconds "
            f"and {timing.megabytes:,.0f} MB"
        )


if __name__ == "__main__":
    sections = {section.__name__: section for section in (classification, planted, swapped, misplaced, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    arguments = parser.parse_args()
    logging.getLogger("efire").setLevel(logging.ERROR)
    for name in arguments.only:
        sections[name](arguments.data)
