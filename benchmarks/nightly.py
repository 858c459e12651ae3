"""What the flow costs over `resolve`, and what 1% of new data costs to ingest.

python -m benchmarks.nightly MENTIONS.parquet CONSTRAINTS.tsv    (with PREFECT_API_URL set)
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from efire.cli.server import prefect_session
from efire.ingest.mentions import ingest_all
from efire.job import Job
from efire.read.keys import read_naming

FILES = 100


def overhead(mentions: Path, constraints: Path, scratch: Path, repeats: int) -> None:
    unset = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    ways = {
        "resolve": ("resolve", "none", os.environ),
        "run, empty cache": ("run", "server", os.environ),
        "run, nothing changed": ("run", "server", os.environ),
        "run, empty cache, no server": ("run", "embedded", unset),
    }
    seconds: dict[str, list[float]] = {way: [] for way in ways}
    for repeat in range(repeats):
        for way, (command, cache, environment) in ways.items():
            folder = scratch / f"{cache}-{repeat}"
            options = [mentions, "--constraints", constraints, "--method", "efire", "--cache", folder, "--out", folder]
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "efire", command, *options], env=environment, capture_output=True, check=True
            )
            seconds[way].append(time.perf_counter() - started)
    for way, each in seconds.items():
        print(f"{way:30} median {statistics.median(each):5.1f} s, from {min(each):.1f} to {max(each):.1f}")


def new_data(mentions: Path, scratch: Path) -> None:
    from prefect import flow

    from efire.tasks.runner import flow_runner

    job = Job(mentions=[scratch / "mentions"], cache=scratch / "cache")
    job.mentions[0].mkdir()

    def add(part: int) -> None:
        rows = duckdb.read_parquet(str(mentions)).filter(f"hash(mention_id) % {FILES + 1} = {part}")
        rows.write_parquet(str(job.mentions[0] / f"{part}.parquet"))

    @flow(name="efire-benchmark")
    def ingest(title: str) -> None:
        with flow_runner(job.settings, job) as run:
            naming = run(read_naming, [], [])
            started = time.perf_counter()
            _, merged = ingest_all(run, job.sources(), naming, [])
            seconds = time.perf_counter() - started - merged.seconds
        print(f"{title:30} hashing and ingesting {seconds:.2f} s, merging names {merged.seconds:.2f} s")

    for part in range(FILES):
        add(part)
    ingest(f"{FILES} files")
    add(FILES)
    ingest("one more")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mentions", type=Path)
    parser.add_argument("constraints", type=Path)
    parser.add_argument("--repeats", type=int, default=5, help="of each whole process; 0 leaves them out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.repeats:
            overhead(options.mentions, options.constraints, Path(scratch), options.repeats)
        with prefect_session():
            new_data(options.mentions, Path(scratch))
