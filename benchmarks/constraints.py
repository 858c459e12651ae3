"""Measure learnt constraints against each set's own constraints.tsv, and time learning as the KB grows.

python -m benchmarks.constraints ../shared/data [--only quality|speed]
"""

import argparse
import gzip
import logging
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

import duckdb
import pandas as pd

import efire

FREEBASE = "http://rdf.freebase.com/ns/"
# Linux's own high-water mark: getrusage would report this process's, which a child inherits.
MEASURED = r"""
import re, time
from efire.cli import main
assert main() == 0
peak = re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1]
print(f"{time.process_time():.1f} CPU s, {int(peak) // 1024} MB")
"""


def quality(data: Path) -> None:
    """Gold facts lost are those outside the largest conflict-free subset of the gold."""
    print("set", "lost % (given)", "lost % (learnt)", "ap (given)", "ap (learnt)", sep="\t")
    rows = []
    for kb in sorted(data.glob("*/kb.tsv")):
        if not kb.with_name("constraints.tsv").exists():
            continue
        folder = kb.parent
        gold = pd.read_csv(folder / "gold.tsv", sep="\t", dtype=str, keep_default_na=False).drop_duplicates()
        lost, ap = [], []
        for rules in ({"constraints": folder / "constraints.tsv"}, {"kb": kb}):
            kept = efire.resolve(gold, method="chen", **rules).summary
            assert kept["optimal"]
            lost.append(100 * kept["rejected"] / len(gold))
            run = efire.resolve(folder / "mentions.csv.gz", gold=gold, method="efire", **rules)
            ap.append(run.summary["metrics"]["ap"])
        rows.append([*lost, *ap])
        print(folder.name, *(f"{value:.4f}" for value in rows[-1]), sep="\t", flush=True)
    print("mean", *(f"{mean(column):.4f}" for column in zip(*rows, strict=True)), sep="\t")


def speed(data: Path, scratch: Path) -> None:
    fb, codex = data / "kb/fb15k237", data / "kb/codex-m/train.tsv.gz"
    queries = {
        "FB15k-237": f"FROM read_csv('{fb}/train2id.txt', delim = ' ', skip = 1, header = false) t(s, o, r)",
        "CoDEx-M": f"FROM read_csv('{codex}', header = false) t(s, r, o)",
    }
    for (name, query), path in zip(queries.items(), (fb, codex), strict=True):
        time_learning(name, scratch, path)
        copies = f"SELECT s || '/' || i AS subject, r AS relation, o || '/' || i AS object {query}, range(10) c(i)"
        duckdb.execute(f"COPY ({copies}) TO '{scratch}/ten.tsv' (DELIMITER '\t')")
        time_learning(f"{name}, ten copies", scratch, scratch / "ten.tsv")

    (scratch / "mentions.csv").write_text("subject,relation,object\n/m/01,/people/person/nationality,/m/02\n")
    for lines in (10**6, 10**7):
        with gzip.open(scratch / "dump.gz", "wt", compresslevel=1) as file:
            for i in range(lines):
                relation = "people.person.nationality" if i < 10_000 else f"music.artist.property_{i % 500}"
                file.write(f"<{FREEBASE}m.0{i}>\t<{FREEBASE}{relation}>\t<{FREEBASE}m.0c{i % 200}>\t.\n")
        time_learning(f"dump of {lines:,} lines", scratch, scratch / "dump.gz", "--mentions", scratch / "mentions.csv")
        if lines == 10**6:
            time_learning(f"dump of {lines:,} lines, all kept", scratch, scratch / "dump.gz")


def time_learning(title: str, scratch: Path, *arguments: object) -> None:
    command = [sys.executable, "-c", MEASURED, "learn", *map(str, arguments), "--out", str(scratch / "learnt.tsv")]
    cost = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    print(f"{title}: {cost}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("quality", "speed"))
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    if options.only != "quality":
        with tempfile.TemporaryDirectory() as folder:
            speed(options.data, Path(folder))
    if options.only != "speed":
        quality(options.data)
