"""A schedule under random kills. It must end with the right graph, no blocked run and no stray files.

python -m benchmarks.soak [--runs 50] [--every SECONDS] [--seed N]
"""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

import efire
from efire import example
from efire.engine.own_files import is_untouched
from efire.runs.publish import kept_runs, latest_run
from tests.flows.processes import FINAL, api_at, ask, eventually, free_port, kill_with_children, pause, running

KEEP, PATIENCE = 5, 600
# The last is for runs that a slow machine had not yet come to when the soak ended.
ENDINGS = ("Completed", "Crashed", "Dropped")
# What dies while a run is under way, and how often.
BLOWS = {"nothing": 50, "the run": 26, "serve": 8, "the server": 4, "everything": 12}


class Schedule:
    """`efire serve` in the current folder."""

    def __init__(self, stack: ExitStack, every: int) -> None:
        self.stack, self.port, self.seen = stack, free_port(), set()
        self.options = ("--config", "job.toml", "--port", self.port, "--cron", f"* * * * * */{every}")
        self.log = stack.enter_context(Path("serve.log").open("a"))  # noqa: SIM115
        self.start()

    def start(self) -> None:
        command = running("efire", "serve", *self.options, stdout=self.log, stderr=subprocess.STDOUT)
        self.process = self.stack.enter_context(command)

    def children(self, word: str) -> list[psutil.Process]:
        assert self.process.poll() is None, Path("serve.log").read_text()[-3000:]
        with suppress(psutil.Error):
            return [child for child in psutil.Process(self.process.pid).children() if word in " ".join(child.cmdline())]
        return []

    def next_run(self) -> psutil.Process:
        run, *_ = eventually(lambda: set(self.children("spawn_main")) - self.seen, PATIENCE)
        self.seen.add(run)
        return run

    def kill(self, victim: str, run: psutil.Process) -> None:
        if victim == "everything":
            kill_with_children(self.process)
        elif victim == "serve":
            self.process.kill()
        else:
            for process in [run] if victim == "the run" else self.children("server_process"):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        if victim in ("everything", "serve"):
            self.start()

    def ask(self, path: str, body: object = None) -> Any:
        return eventually(lambda: [ask("POST", f"{api_at(self.port)}/{path}", body)])[0]

    def count(self, **state: Sequence[str]) -> int:
        return self.ask("flow_runs/count", {"flow_runs": {"state": {key: {"any_": state[key]} for key in state}}})


def is_over(run: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return run.status() == psutil.STATUS_ZOMBIE
    return True


def soak(runs: int, every: int, chance: random.Random) -> list[str]:
    """What is wrong at the end."""
    header, *rows = example.MENTIONS.read_text("utf-8").splitlines()
    Path("mentions").mkdir()
    shutil.copy(example.KB, "kb.tsv")
    Path("job.toml").write_text(f'mentions = "mentions"\nkb = "kb.tsv"\nmethod = "efire"\nkeep = {KEEP}\n')
    blows, lifetime, faults = Counter(), None, []

    def deliver(day: int) -> None:
        Path("arriving").write_text("\n".join([header, *(row for row in rows if int(row.split(",")[0]) % runs == day)]))
        Path("arriving").rename(f"mentions/{day}.csv")

    deliver(0)
    with ExitStack() as stack:
        schedule = Schedule(stack, every)
        for day in range(runs):
            run, started = schedule.next_run(), time.monotonic()
            [victim] = chance.choices(list(BLOWS), BLOWS.values()) if lifetime else ["nothing"]
            if victim != "nothing":
                time.sleep(chance.uniform(0.3, 1) * lifetime)  # the first third is spent on imports
                victim = "nothing" if victim == "the run" and is_over(run) else victim
                if victim != "nothing":
                    schedule.kill(victim, run)
            eventually(lambda run=run: is_over(run), PATIENCE)
            if victim == "nothing":
                lifetime = time.monotonic() - started
            blows[victim] += 1
            if (latest := latest_run(Path("out"))) and not is_untouched(latest):
                return [f"{latest} was damaged when {victim} died"]
            print(f"run {day + 1}: killed {victim}", flush=True)
            if day + 1 < runs:
                deliver(day + 1)

        last = schedule.next_run()
        eventually(lambda: is_over(last), PATIENCE)
        [deployment] = schedule.ask("deployments/filter")
        waiting = schedule.count(name=["AwaitingConcurrencySlot"])
        faults += [f"{waiting} runs are blocked"] * bool(waiting)
        pause(api_at(schedule.port), deployment)
        eventually(lambda: schedule.count(type=FINAL) == schedule.count(), PATIENCE)
        states = {state: schedule.count(name=[state]) for state in ENDINGS}
        faults += ["some runs failed"] * (sum(states.values()) < schedule.count())
        os.killpg(schedule.process.pid, signal.SIGTERM)
        schedule.process.wait()

    print(f"Killed: {dict(blows)}\nThe runs' states: {dict(states)}")
    return faults + faults_on_disk()


def faults_on_disk() -> list[str]:
    faults, expected = [], efire.resolve("mentions", kb="kb.tsv", method="efire")
    for name in ("facts.csv", "rejected.csv"):
        if Path("out", name).read_bytes() != (expected.folder / name).read_bytes():
            faults.append(f"{name} is not that of a run from scratch")
    ours = {Path("out/runs/.efire-lock"), Path("out/runs/.efire-inputs"), *kept_runs(Path("out"))[-KEEP:]}
    strays = {*Path("out/runs").iterdir(), *Path().rglob(".efire-scratch-*"), *Path().rglob(".efire-link")} - ours
    return faults + [f"{path} is left over" for path in sorted(strays)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--every", type=int, default=10, help="seconds between runs: a divisor of 60")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.chdir(folder := tempfile.mkdtemp(prefix="efire-soak-"))
    os.environ.pop("PREFECT_API_URL", None)
    os.environ.update(PREFECT_HOME=f"{folder}/prefect", EFIRE_CACHE=f"{folder}/cache", TMPDIR=folder)
    os.environ["PREFECT_RUNNER_POLL_FREQUENCY"] = "2"
    if faults := soak(options.runs, options.every, random.Random(options.seed)):
        sys.exit("\n".join([*faults, f"All is as it was left in {folder}."]))
    shutil.rmtree(folder)
    print("The graph is right, no run is blocked, and no file is left over.")
