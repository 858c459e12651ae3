import os
import shutil
import signal
import subprocess
from pathlib import Path

import httpx
import pytest
import yaml

from efire import example
from efire.cli.server import HOST, NO_TELEMETRY
from efire.runs.folder import read_summary
from tests.flows.processes import efire, eventually, find, free_port, python, running

PREFECT_YAML = Path(__file__).parents[2] / "prefect.yaml"


@pytest.fixture(autouse=True)
def inputs(apart):
    Path("data/mentions").mkdir(parents=True)
    shutil.copy(example.MENTIONS, "data/mentions")
    shutil.copy(example.KB, "data")
    shutil.copy(example.GOLD, "data")


def finished(api, deployment):
    runs = [run for run in find(api, "flow_runs") if run["deployment_id"] == deployment["id"] and run["end_time"]]
    assert [run["state"]["message"] for run in runs if run["state_type"] != "COMPLETED"] == []
    return sorted(runs, key=lambda run: run["start_time"])


def test_deployed_runs_send_no_telemetry():
    for deployment in yaml.safe_load(PREFECT_YAML.read_text())["deployments"]:
        assert deployment["work_pool"]["job_variables"]["env"] == NO_TELEMETRY


@pytest.mark.server
def test_the_deployments_are_run_by_their_schedules_one_run_at_a_time(prefect_api):
    assert efire("resolve", "data/mentions", "--kb", "data/kb.tsv").returncode == 0
    project = yaml.safe_load(PREFECT_YAML.read_text())
    for deployment, seconds in zip(project["deployments"], (4, 30), strict=True):
        deployment["schedules"] = [{"interval": seconds}]
    Path("prefect.yaml").write_text(yaml.safe_dump(project))

    with running("prefect", "worker", "start", "--pool", "efire", "--type", "process", "--install-policy", "never"):
        eventually(lambda: httpx.get(f"{prefect_api}/work_pools/efire").is_success)
        deployed = python("-m", "prefect", "--no-prompt", "deploy", "--all")
        assert deployed.returncode == 0, deployed.stdout + deployed.stderr
        nightly, weekly = sorted(find(prefect_api, "deployments"), key=lambda deployment: deployment["name"])
        first, second, *_ = eventually(lambda: len(runs := finished(prefect_api, nightly)) > 1 and runs, 300)
        evaluation, *_ = eventually(lambda: finished(prefect_api, weekly))
        for deployment in (nightly, weekly):
            httpx.delete(f"{prefect_api}/deployments/{deployment['id']}")

    assert first["auto_scheduled"]
    assert first["end_time"] <= second["start_time"]
    assert "epsilon" in nightly["parameter_openapi_schema"]["definitions"]["Job"]["properties"]
    assert "ingest" in read_summary(Path("out"))["cached"]
    assert "p25" in find(prefect_api, "artifacts", evaluation)[0]["data"]


@pytest.mark.server
def test_serve_starts_a_server_runs_the_schedule_and_stops_on_ctrl_c():
    Path("job.toml").write_text('mentions = "data/mentions"\nkb = "data/kb.tsv"\n')
    port = free_port()
    api = f"http://{HOST}:{port}/api"
    command = ("efire", "serve", "--config", "job.toml", "--cron", "* * * * *", "--port", port)
    with running(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == f"Prefect UI: http://{HOST}:{port}\n"
        [deployment] = find(api, "deployments")
        eventually(lambda: finished(api, deployment))
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode == 0
    assert read_summary(Path("out"))["facts"]
    with pytest.raises(httpx.ConnectError):
        httpx.get(f"{api}/health")


@pytest.mark.server
def test_serve_refuses_a_bad_schedule(prefect_api):
    done = efire("serve", "data/mentions", "--cron", "nightly")
    assert done.returncode == 2
    assert "nightly" in done.stderr
