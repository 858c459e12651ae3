"""Time whole processes side by side: the floor, efire through each interface, and the literal peers.

    python -m benchmarks.speed ../shared WORK_FOLDER [--only one hub] [--peers]

The first folder holds the benchmark sets in data/ and the workload generators in tools/.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from efire.cli.server import NO_TELEMETRY

SHAPES = ("matching", "wide", "hub", "weak")
WORKLOADS = ("nyt-maxent", "one", "ten", *SHAPES)
PYTHON = (sys.executable, "-m", "benchmarks.processes")
LONG_ENOUGH = 15


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    printed: str
    status: int


def time_once(command: list[object], cap: float, environment: dict[str, str]) -> Timing:
    """Memory is the peak of the process and its children together."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=output, env=os.environ | environment)
        finished, peaks = threading.Event(), [0]

        def watch() -> None:
            while not finished.wait(0.2):
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peaks.append(sum(member.memory_info().rss for member in family))
                    if time.perf_counter() - started > cap or psutil.virtual_memory().available < 2**30:
                        for member in family:
                            member.kill()

        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        finished.set()
        output.seek(0)
        return Timing(seconds, max(*peaks, usage.ru_maxrss * 1024) / 1e6, output.read().strip(), status)


class Bench:
    """Prints one Markdown row for each command: the median of a few runs, or one run if it is long."""

    def __init__(self, work: Path, runs: int, cap: float) -> None:
        self.work, self.runs, self.cap = work, runs, cap
        self.out, self.cache = work / "out", work / "cache"
        self.workload, self.floor = "", 0.0
        print("| workload | process | seconds | × floor | peak MB | result |\n|---|---|--:|--:|--:|---|")

    def row(self, name: str, *command: object, **environment: str) -> float:
        timings: list[Timing] = []
        while len(timings) < self.runs and sum(timing.seconds for timing in timings[:1]) < LONG_ENOUGH:
            for folder in (self.out, self.cache):
                shutil.rmtree(folder, ignore_errors=True)
            timings.append(time_once(list(command), self.cap, environment))
        timing = sorted(timings, key=lambda each: each.seconds)[len(timings) // 2]
        ratio = timing.seconds / (self.floor or timing.seconds)
        cells = f"{timing.seconds:.2f} | {ratio:.1f} | {timing.megabytes:,.0f} | {self._result(timing)}"
        print(f"| {self.workload} | {name} | {cells} |", flush=True)
        return timing.seconds

    def _result(self, timing: Timing) -> str:
        last_line = timing.printed.rpartition("\n")[2]
        if timing.status:
            return "stopped unfinished" if os.WIFSIGNALED(timing.status) else f"failed: {last_line}"
        if not (self.out / "summary.json").exists():
            return last_line
        summary = json.loads((self.out / "summary.json").read_text())
        proof = "proved" if summary["optimal"] else f"gap {summary['gap']:.4%}"
        steps = ", ".join(f"{step} {seconds:.2f}" for step, seconds in summary["seconds"].items() if seconds >= 0.05)
        return f"{proof}, {summary['facts']:,} facts, objective {summary['ilp_objective']:,.3f}; {steps}"


def workload(name: str, shared: Path, work: Path, seed: int) -> tuple[Path, Path]:
    """Its mentions and constraints, generated if they are not there yet."""
    nyt, folder = shared / "data/nyt-maxent", work / f"{name}-{seed}"
    if name == "nyt-maxent":
        return nyt / "mentions.csv.gz", nyt / "constraints.tsv"
    mentions = folder / "mentions.parquet"
    if not mentions.exists():
        folder.mkdir(parents=True, exist_ok=True)
        copies = {"one": 1, "ten": 10}.get(name)
        tool, *arguments = ("make_large.py", mentions, "--copies", copies) if copies else ("make_hard.py", name, folder)
        command = [sys.executable, shared / "tools" / tool, *arguments, "--seed", seed]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return mentions, (folder if name in SHAPES else nyt) / "constraints.tsv"


@contextmanager
def prefect_server(home: Path) -> Iterator[dict[str, str]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/api"
    environment = NO_TELEMETRY | {"PREFECT_HOME": str(home), "PREFECT_API_URL": url, "PREFECT_SERVER_UI_API_URL": url}
    command = [sys.executable, "-m", "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL) as server:
        try:
            httpx.Client(transport=httpx.HTTPTransport(retries=7), trust_env=False).get(f"{url}/health")
            yield environment
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path, help="where the workloads are generated and kept")
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--peers", action="store_true", help="also time the literal methods on one copy")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cap", type=float, default=300, help="seconds after which a process is stopped")
    options = parser.parse_args()

    bench = Bench(options.work, options.runs, options.cap)
    for name in options.only:
        mentions, constraints = workload(name, options.shared, options.work, options.seed)
        bench.workload, bench.floor = name, 0
        bench.floor = bench.row("floor", *PYTHON, "floor", mentions)
        if name == "nyt-maxent":
            bench.row("import pandas, duckdb, pulp", sys.executable, "-c", "import pandas, duckdb, pulp")
        efire, files = (sys.executable, "-m", "efire"), (mentions, "--constraints", constraints, "--out", bench.out)
        bench.row("resolve", *efire, "resolve", *files, "--method", "efire")
        bench.row("resolve, efire-plus", *efire, "resolve", *files, "--method", "efire-plus")
        if name == "ten":
            bench.row("resolve, 1GB", *efire, "resolve", *files, "--method", "efire", "--memory-limit", "1GB")
        if name not in SHAPES:
            bench.row("resolve() on DataFrames", *PYTHON, "frames", mentions, constraints)
            with prefect_server(options.work / "prefect") as environment:
                bench.row("run", *efire, "run", *files, "--method", "efire", "--cache", bench.cache, **environment)
        if name == "one" and options.peers:
            for method in ("efire", "chen"):
                for solver in ("highs", "cbc", "cp-sat"):
                    bench.row(f"literal {method}, {solver}", *PYTHON, "peer", mentions, constraints, method, solver)


if __name__ == "__main__":
    main()
