"""Time whole processes side by side: the floor, efire through each interface, and the literal peers.

    python -m benchmarks.speed WORK_FOLDER [--only copies-1 kbhub-60000] [--interfaces] [--peers]

A workload is NAME-SIZE, from benchmarks/workloads.py, or a folder of your own that is laid out like one.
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
from itertools import product
from pathlib import Path

import httpx
import psutil

from efire.cli.server import NO_TELEMETRY

WORKLOADS = (
    "copies-1",
    "copies-10",
    "rich-1",
    "rich-10",
    "wide-200000",
    "weak-200000",
    "files-5000",
    "kbhub-60000",
    "kbrels-4500",
    "slotdays-50000",
    "typed-50000",
)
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


def workload(name: str, work: Path, seed: int) -> tuple[Path, list[str]]:
    """Its folder of mentions and its options, generated if they are not there yet."""
    folder = Path(name) if Path(name).is_dir() else work.absolute() / f"{name}-seed-{seed}"
    if not folder.exists():
        command = [sys.executable, "-m", "benchmarks.workloads", *name.split("-"), folder, "--seed", seed]
        subprocess.run(list(map(str, command)), check=True)
    return folder / "mentions", (folder / "options.txt").read_text().splitlines()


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
    parser.add_argument("work", type=Path, help="where the workloads are generated and kept")
    parser.add_argument("--only", nargs="+", default=WORKLOADS)
    parser.add_argument("--peers", action="store_true", help="also time the literal methods")
    parser.add_argument("--interfaces", action="store_true", help="also time DataFrames and the flow")
    parser.add_argument("--pass", dest="passed", default="", help="further options, as in --pass='--memory-limit 4GB'")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cap", type=float, default=300, help="seconds after which a process is stopped")
    options = parser.parse_args()

    bench = Bench(options.work, options.runs, options.cap)
    for name in options.only:
        folder, given = workload(name, options.work, options.seed)
        mentions = next(folder.iterdir())
        bench.workload, bench.floor = Path(name).name, 0
        bench.floor = bench.row("floor", *PYTHON, "floor", folder / f"*{mentions.suffix}")
        efire, files = (sys.executable, "-m", "efire"), (folder, *given, *options.passed.split(), "--out", bench.out)
        bench.row("resolve --method efire", *efire, "resolve", *files, "--method", "efire")
        bench.row("resolve", *efire, "resolve", *files)
        if options.interfaces:
            bench.row("resolve() on DataFrames", *PYTHON, "frames", mentions, given[1])
            with prefect_server(options.work / "prefect") as environment:
                bench.row("run", *efire, "run", *files, "--method", "efire", "--cache", bench.cache, **environment)
        for method, solver in product(("efire", "chen"), ("highs", "cbc", "cp-sat")) if options.peers else ():
            bench.row(f"literal {method}, {solver}", *PYTHON, "peer", mentions, given[1], method, solver)


if __name__ == "__main__":
    main()
