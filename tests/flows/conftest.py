import pytest

from efire.cli.server import NO_TELEMETRY
from tests.flows.processes import api_at, free_port, running_server


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """Keep clear of the developer's own server and cache."""
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    monkeypatch.setenv("EFIRE_CACHE", str(tmp_path / "cache"))
    for name, value in NO_TELEMETRY.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PREFECT_RUNNER_POLL_FREQUENCY", "1")
    monkeypatch.setenv("PREFECT_WORKER_QUERY_SECONDS", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("prefect"), port := free_port()):
        yield api_at(port)


@pytest.fixture
def prefect_api(prefect_server, monkeypatch):
    """The address of a running server, which the test's subprocesses are configured to use."""
    monkeypatch.setenv("PREFECT_API_URL", prefect_server)
    return prefect_server
