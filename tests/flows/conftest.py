import os
import subprocess

import httpx
import pytest

from efire.cli.server import HOST, NO_TELEMETRY
from tests.flows.processes import eventually, free_port, running


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """Keep clear of the developer's own server and cache."""
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    monkeypatch.setenv("EFIRE_CACHE", str(tmp_path / "cache"))
    for name, value in NO_TELEMETRY.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    port = free_port()
    api = f"http://{HOST}:{port}/api"
    own = {"PREFECT_HOME": str(tmp_path_factory.mktemp("prefect")), "PREFECT_SERVER_UI_API_URL": api}
    start = ("prefect", "--no-prompt", "server", "start", "--host", HOST, "--port", port)
    with running(*start, env=os.environ | NO_TELEMETRY | own, stdout=subprocess.DEVNULL):
        eventually(lambda: httpx.get(f"{api}/health"))
        yield api


@pytest.fixture
def prefect_api(prefect_server, monkeypatch):
    """The address of a running server, which the test's subprocesses are configured to use."""
    monkeypatch.setenv("PREFECT_API_URL", prefect_server)
    return prefect_server
