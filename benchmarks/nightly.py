"""What the flow costs over `resolve`, and what 1% of new data costs in time and on the disk.

python -m benchmarks.nightly MENTIONS.parquet CONSTRAINTS.tsv    (with PREFECT_API_URL set)
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

FILES = 100


def overhead(mentions: Path, constraints: Path, scratch: Path, repeats: int) -> None:
    unset = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    ways = {
        "resolve": ("resolve", "none", os.environ),
        "run, empty cache": ("run", "server", os.environ),
        "run, nothing changed": ("run", "server", os.environ),
        "run, empty cache, no server": ("run", "embedded", unset),
    }
    seconds: dict[str, list[tuple[float, float]]] = {way: [] for way in ways}
    for repeat in range(repeats):
        for way, (command, cache, environment) in ways.items():
            folder = scratch / f"{cache}-{repeat}"
            seconds[way].append(_efire(command, mentions, constraints, folder, folder, environment))
    for way, each in seconds.items():
        cpu, clock = map(statistics.median, zip(*each, strict=True))
        print(f"{way:30} {cpu:5.1f} CPU seconds, {clock:.1f} on the clock")


def new_data(mentions: Path, constraints: Path, scratch: Path) -> None:
    folder, out, rows = scratch / "mentions", scratch / "nightly", duckdb.read_parquet(str(mentions))
    folder.mkdir()

    def run(title: str) -> None:
        before = _bytes_on_disk(out)
        cpu, _ = _efire("run", folder, constraints, scratch / "cache", out, os.environ)
        added, whole = _bytes_on_disk(out) - before, _bytes_on_disk((out / "latest").resolve())
        print(f"{title:30} {cpu:5.1f} CPU seconds; its folder adds {added / 1e6:.1f} of its {whole / 1e6:.1f} MB")

    for part in range(FILES + 1):
        if part == FILES:
            run(f"{FILES} files")
            run("nothing changed")
        rows.filter(f"hash(mention_id) % {FILES + 1} = {part}").write_parquet(str(folder / f"{part}.parquet"))
    run("one more file")


def _efire(command: str, mentions: Path, constraints: Path, cache: Path, out: Path, environment) -> tuple[float, float]:
    """Its CPU seconds, and those on the clock."""
    options = [mentions, "--constraints", constraints, "--method", "efire", "--cache", cache, "--out", out]
    before = os.times()
    subprocess.run(
        [sys.executable, "-m", "efire", command, *options], env=environment, stdout=subprocess.DEVNULL, check=True
    )
    spent = [now - was for now, was in zip(os.times(), before, strict=True)]
    return spent[2] + spent[3], spent[4]


def _bytes_on_disk(folder: Path) -> int:
    """Hard links count once."""
    return sum({(stat := path.lstat()).st_ino: stat.st_size for path in folder.rglob("*") if path.is_file()}.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mentions", type=Path)
    parser.add_argument("constraints", type=Path)
    parser.add_argument("--repeats", type=int, default=5, help="of each whole process; 0 leaves them out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.repeats:
            overhead(options.mentions, options.constraints, Path(scratch), options.repeats)
        new_data(options.mentions, options.constraints, Path(scratch))
