import signal
from pathlib import Path

import pytest

from efire import example
from efire.cli.server import HOST
from tests.flows.processes import efire, free_port, running

pytestmark = pytest.mark.server
distributed = pytest.importorskip("distributed", reason="needs the dask extra")

# Notes each step that the worker runs, and dies in the one that FATAL names.
WATCH = """
import os, efire.engine.cache
def execute(call, *arguments, execute=efire.engine.cache.execute, **hooks):
    with open("steps.txt", "a") as file:
        print(FATAL, call.step.name, file=file)
    if call.step.name == FATAL:
        os.kill(os.getpid(), 9)
    return execute(call, *arguments, **hooks)
efire.engine.cache.execute = execute
"""


def test_a_cluster_that_loses_a_worker_gives_the_facts_of_a_local_run():
    header, *rows = example.MENTIONS.read_text("utf-8").splitlines()
    Path("mentions").mkdir()
    for part in range(6):
        own = [row for row in rows if int(row.partition(",")[0]) % 6 == part]
        Path(f"mentions/{part}.csv").write_text("\n".join([header, *own]), "utf-8")
    # An odd ring of equal rivals, which no reduction settles, so that the ILP has a batch to send.
    ring = [f"E{at},{relation},E{(at + step) % 7},0.4" for at in range(7) for step, relation in ((1, "a"), (2, "a"))]
    Path("mentions/ring.csv").write_text("\n".join(["subject,relation,object,score", *ring]))
    Path("rules.csv").write_text("kind,relation\nO-unique,a\nS-unique,a\n")
    job = ("mentions", "--kb", example.KB, "--constraints", "rules.csv")

    port = free_port()
    address = f"tcp://{HOST}:{port}"
    local = ("--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0")
    worker = ("dask", "worker", address, *local, "--nthreads", 1, "--no-nanny", "--preload")
    Path("doomed.py").write_text(f"FATAL = 'redundancy'{WATCH}")
    Path("sound.py").write_text(f"FATAL = 'never'{WATCH}")
    with (
        running("dask", "scheduler", "--port", port, *local),
        running(*worker, "doomed.py") as doomed,
        running(*worker, "sound.py"),
        distributed.Client(address, timeout=120) as client,
    ):
        client.wait_for_workers(2)
        with distributed.get_task_stream(client) as stream:
            done = efire("run", *job, "--method", "efire", "--out", "by-efire", "--dask", address)
        assert done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr
        assert doomed.poll() == -signal.SIGKILL
        with running(*worker, "sound.py"):
            client.wait_for_workers(2)
            assert efire("run", *job, "--out", "by-efire-plus", "--dask", address).returncode == 0

    spread = {"never ingest", "redundancy ingest", "never redundancy", "never sight_names", "never seek_names"}
    assert spread <= set(Path("steps.txt").read_text().splitlines())
    assert any("solve_batch" in task["key"] for task in stream.data)
    for method in ("efire", "efire-plus"):
        assert efire("resolve", *job, "--method", method, "--out", "local").returncode == 0
        for name in ("facts.csv", "rejected.csv"):
            assert Path(f"by-{method}", name).read_bytes() == Path("local", name).read_bytes()


def test_a_scheduler_that_does_not_answer_is_named():
    address = f"tcp://{HOST}:{free_port()}"
    done = efire("run", example.MENTIONS, "--dask", address)
    assert done.returncode == 2
    assert address in done.stderr
    assert "Traceback" not in done.stderr
