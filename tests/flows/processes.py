"""Real processes on loopback. Each is ended by the test that started it."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from efire.cli.server import HOST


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


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=300)


def efire(*arguments):
    return python("-m", "efire", *arguments)


def find(api, what, flow_run=None):
    """A server's deployments, started flow_runs, or the task_runs or artifacts of one."""
    started = {"flow_runs": {"start_time": {"is_null_": False}}} if what == "flow_runs" else {}
    wanted = {"flow_runs": {"id": {"any_": [flow_run["id"]]}}} if flow_run else started
    return httpx.post(f"{api}/{what}/filter", json=wanted).raise_for_status().json()


def last_flow_run(api):
    return max(find(api, "flow_runs"), key=lambda run: run["start_time"])
