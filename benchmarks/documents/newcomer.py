"""A folder of articles and a schema, in one command: `python -m benchmarks.documents.newcomer DATA OUT [--articles N]`.

The articles are Re-DocRED's, as plain text. The command runs on an empty cache, and again with one article more.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.documents.articles import RELATIONS, SCHEMA, Gold, article, records
from efire.result import Result


def run(folder: Path) -> None:
    command = ["from-text", "articles", "--constraints", "schema.yaml", "--out", "out", "--cache", "cache"]
    started, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "efire", *command], cwd=folder, check=True)
    print(f"{time.perf_counter() - started:.0f} s, {sum(os.times()[2:4]) - used:.0f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--split", default="test")
    parser.add_argument("--articles", type=int, default=100)
    options = parser.parse_args()
    *articles, another = records(options.data, options.split)[: options.articles + 1]
    (options.out / "articles").mkdir(parents=True)
    (options.out / "schema.yaml").write_text(SCHEMA)
    for number, record in enumerate(articles):
        (options.out / "articles" / f"{number:03}.txt").write_text(article(record).text + "\n", "utf-8")
    run(options.out)
    gold, result = Gold(articles, RELATIONS), Result(options.out / "out")
    for table in ("scores", "facts"):
        triples = result.query(f"SELECT subject, relation, object FROM {table}").itertuples(index=False, name=None)
        print(table, gold.score(triples), flush=True)
    (options.out / "articles" / "another.txt").write_text(article(another).text + "\n", "utf-8")
    run(options.out)


if __name__ == "__main__":
    main()
