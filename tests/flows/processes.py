"""Real processes on loopback. Each is ended by the test that started it."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

from efire.cli.server import HOST, NO_TELEMETRY

FINAL = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def eventually(find, seconds=180):
    ends = time.monotonic() + seconds
    while time.monotonic() < ends:
        with suppress(httpx.TransportError):
            if found := find():
                return found
        time.sleep(0.3)
    pytest.fail(f"Waited {seconds} s in vain.")


@contextmanager
def running(*arguments, **options):
    """`python -m` these arguments, until the block ends."""
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(30)
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def running_server(home, port):
    """Yield the process of a Prefect server whose history is in `home`."""
    own = {"PREFECT_HOME": str(home), "PREFECT_SERVER_UI_API_URL": api_at(port)}
    start = ("prefect", "--no-prompt", "server", "start", "--host", HOST, "--port", port)
    with running(*start, env=os.environ | NO_TELEMETRY | own, stdout=subprocess.DEVNULL) as process:
        eventually(lambda: httpx.get(f"{api_at(port)}/health"))
        yield process


def api_at(port):
    return f"http://{HOST}:{port}/api"


def kill_with_children(*parents):
    """As a power cut would: none of them sees another die."""
    doomed = [psutil.Process(parent.pid) for parent in parents]
    doomed += [child for parent in doomed for child in parent.children(recursive=True)]
    for blow in (signal.SIGSTOP, signal.SIGKILL):
        for process in doomed:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(blow)
    for parent in parents:
        parent.wait()


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=300)


def efire(*arguments):
    return python("-m", "efire", *arguments)


def ask(method, url, body=None):
    """A server on SQLite answers 503 while its database is busy."""
    while (answer := httpx.request(method, url, json=body, timeout=60)).status_code == 503:
        time.sleep(0.3)
    return answer.raise_for_status().content and answer.json()


def find(api, what, flow_run=None):
    """A server's deployments, started flow_runs, or the task_runs or artifacts of one."""
    started = {"flow_runs": {"start_time": {"is_null_": False}}} if what == "flow_runs" else {}
    wanted = {"flow_runs": {"id": {"any_": [flow_run["id"]]}}} if flow_run else started
    return ask("POST", f"{api}/{what}/filter", wanted)


def start_run(api, deployment, **options):
    """With these options in the place of the job's. One that is None is left out."""
    job = {name: value for name, value in (deployment["parameters"]["job"] | options).items() if value is not None}
    request = f"{api}/deployments/{deployment['id']}/create_flow_run"
    return ask("POST", request, {"parameters": {"job": job}})


def reread(api, flow_run):
    return ask("GET", f"{api}/flow_runs/{flow_run['id']}")


def ended(api, flow_run):
    """Its last state, once it has one."""
    return eventually(lambda: (run := reread(api, flow_run))["state_type"] in FINAL and run["state"])


def log_of(api, flow_run, last):
    """Once it holds the words `last`."""

    def read():
        lines = ask("POST", f"{api}/logs/filter", {"logs": {"flow_run_id": {"any_": [flow_run["id"]]}}})
        return last in (text := "\n".join(line["message"] for line in lines)) and text

    return eventually(read)


def pause(api, deployment):
    """Also cancel, as Dropped, the runs that have fallen behind the schedule."""
    ask("POST", f"{api}/deployments/{deployment['id']}/pause_deployment")
    due = {"deployment_id": {"any_": [deployment["id"]]}, "state": {"type": {"any_": ["SCHEDULED"]}}}
    while runs := ask("POST", f"{api}/flow_runs/filter", {"flow_runs": due}):
        for run in runs:
            ask("POST", f"{api}/flow_runs/{run['id']}/set_state", {"state": {"type": "CANCELLED", "name": "Dropped"}})


def last_flow_run(api):
    return max(find(api, "flow_runs"), key=lambda run: run["start_time"])
