import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import yaml

from efire import example
from efire.cli.server import HOST, NO_TELEMETRY
from efire.engine.scratch import locked
from efire.runs.folder import read_summary
from efire.runs.publish import kept_runs
from tests.flows.processes import (
    api_at,
    ask,
    efire,
    ended,
    eventually,
    find,
    free_port,
    kill_with_children,
    log_of,
    pause,
    python,
    reread,
    running,
    running_server,
    start_run,
)

PREFECT_YAML = Path(__file__).parents[2] / "prefect.yaml"
NEVER = "0 0 29 2 *"


@pytest.fixture(autouse=True)
def inputs(apart):
    Path("data/mentions").mkdir(parents=True)
    shutil.copy(example.MENTIONS, "data/mentions")
    shutil.copy(example.KB, "data")
    shutil.copy(example.GOLD, "data")


def started(api, deployment):
    runs = [run for run in find(api, "flow_runs") if run["deployment_id"] == deployment["id"]]
    return sorted(runs, key=lambda run: run["start_time"])


def test_deployed_runs_send_no_telemetry():
    for deployment in yaml.safe_load(PREFECT_YAML.read_text())["deployments"]:
        assert deployment["work_pool"]["job_variables"]["env"] == NO_TELEMETRY


@contextmanager
def stalled():
    """Runs finish their steps, and then wait to publish in `out`."""
    Path("out/runs").mkdir(parents=True, exist_ok=True)
    with locked(Path("out/runs/.efire-lock")):
        yield


def stall(api, deployment):
    flow_run = start_run(api, deployment)
    log_of(api, flow_run, "draft report")
    return flow_run


@contextmanager
def serving(*options):
    """Yield the process, and what it said as it started."""
    with running("efire", "serve", *options, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        yield process, said_until(process, "Ctrl-C stops")


def said_until(process, words):
    said = ""
    while words not in said:
        said += (line := process.stdout.readline())
        assert line, said
    return said


def deployment_named(api, name):
    return ask("GET", f"{api}/deployments/name/efire-resolve/{name}")


def assert_was_marked_and_resumed(api, orphan, resumed):
    assert reread(api, orphan)["state_type"] == "CRASHED"
    assert "process died" in reread(api, orphan)["state"]["message"]
    assert "RUNNING" not in {task["state_type"] for task in find(api, "task_runs", orphan)}
    assert resumed["auto_scheduled"]
    summary = read_summary(kept_runs(Path("out"))[0])
    assert set(summary["cached"]) == set(summary["seconds"])


@pytest.mark.server
def test_a_work_pool_goes_on_after_a_hard_stop_one_run_at_a_time(tmp_path, monkeypatch):
    api = api_at(port := free_port())
    monkeypatch.setenv("PREFECT_API_URL", api)
    worker = ("prefect", "worker", "start", "--pool", "efire", "--type", "process", "--install-policy", "never")

    def deploy(project):
        Path("prefect.yaml").write_text(yaml.safe_dump(project))
        deployed = python("-m", "prefect", "--no-prompt", "deploy", "--all")
        assert deployed.returncode == 0, deployed.stdout + deployed.stderr
        return sorted(find(api, "deployments"), key=lambda deployment: deployment["name"])

    # The first release's deployments had a limit, whose slot the dead run takes with it.
    project = yaml.safe_load(PREFECT_YAML.read_text())
    project["deployments"][0]["concurrency_limit"] = 1
    with running_server(tmp_path / "server", port) as server, running(*worker) as working, stalled():
        eventually(lambda: httpx.get(f"{api}/work_pools/efire").is_success)
        orphan = stall(api, deploy(project)[0])
        kill_with_children(server, working)

    project = yaml.safe_load(PREFECT_YAML.read_text())
    project["deployments"][0]["schedules"] = [{"interval": 3}]
    with running_server(tmp_path / "server", port):
        assert reread(api, orphan)["state_type"] == "RUNNING"
        nightly, weekly = deploy(project)
        with running(*worker, "--limit", 2):
            with stalled():
                waiting = eventually(lambda: (runs := started(api, nightly))[2:] and runs[2])
                log_of(api, waiting, "Waiting for")
                pause(api, nightly)
            ended(api, waiting)
            evaluation = ask("POST", f"{api}/deployments/{weekly['id']}/create_flow_run", {})
            assert "The p25 of" in ended(api, evaluation)["message"]
            first, second, *_ = [run for run in started(api, nightly)[1:] if ended(api, run)["type"] == "COMPLETED"]
            assert "p25" in find(api, "artifacts", evaluation)[0]["data"]
            assert first["end_time"] <= min(task["start_time"] for task in find(api, "task_runs", second))
            assert_was_marked_and_resumed(api, orphan, first)


@pytest.mark.server
def test_serve_goes_on_after_a_hard_stop_and_stops_on_ctrl_c():
    Path("news.toml").write_text('mentions = "data/mentions"\nkb = "data/kb.tsv"\n')
    api = api_at(port := free_port())
    with serving("--config", "news.toml", "--port", port, "--cron", NEVER) as (process, said), stalled():
        assert said.startswith(f"Prefect UI: http://{HOST}:{port}\n")
        orphan = stall(api, deployment_named(api, "news"))
        kill_with_children(process)

    with serving("--config", "news.toml", "--port", port, "--cron", "* * * * * */5") as (process, said):
        assert "died before it ended" in said
        said_until(process, "proved optimal")
        assert_was_marked_and_resumed(api, orphan, started(api, deployment_named(api, "news"))[1])
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[0]
        assert process.returncode == 0
    with pytest.raises(httpx.ConnectError):
        httpx.get(f"{api}/health")
    shutil.rmtree("data")
    assert efire("rerun", "out").returncode == 0


@pytest.mark.server
def test_serve_follows_its_job_and_its_operator(prefect_api):
    api, job = prefect_api, 'mentions = "data/mentions"\nkb = "data/kb.tsv"\n'
    Path("daily.toml").write_text(job)
    with serving("--config", "daily.toml", "--cron", NEVER) as (process, said):
        assert f"Runs at '{NEVER}' (UTC)." in said
        deployment = deployment_named(api, "daily")
        for options, words in [
            (("data/kb.tsv", "--name", "daily"), "belongs to another job"),
            (("--config", "daily.toml"), "is serving daily"),
        ]:
            done = efire("serve", *options)
            assert done.returncode == 2 and words in done.stderr
        assert not deployment_named(api, "daily")["paused"]

        Path("daily.toml").write_text(job + "metod = 'max'")
        said_until(process, "unknown key 'metod'")
        Path("daily.toml").write_text(job + "method = 'max'")
        said_until(process, "The next runs follow it")
        deployment = deployment_named(api, "daily")
        assert deployment["parameters"]["job"]["method"] == "max"

        for options, words in [({"min_precision": 0.9}, "--min-precision needs"), ({"out": None}, "`out` is empty")]:
            flow_run = start_run(api, deployment, **options)
            assert "Traceback" not in log_of(api, flow_run, words)
            assert ended(api, flow_run)["type"] == "FAILED"

        with stalled():
            flow_run = stall(api, deployment)
            ask("POST", f"{api}/flow_runs/{flow_run['id']}/set_state", {"state": {"type": "CANCELLING"}})
            assert ended(api, flow_run)["type"] == "CANCELLED"
        assert "Traceback" not in log_of(api, flow_run, "was cancelled")

        assert "A trial" in ended(api, start_run(api, deployment, trial=True))["message"]
        assert [path.name for path in Path("out").iterdir()] == ["runs"]

        [schedule] = deployment["schedules"]
        ask("PATCH", f"{api}/deployments/{deployment['id']}/schedules/{schedule['id']}", {"active": False})
        said_until(process, "switched off")
    with serving("--config", "daily.toml", "--cron", NEVER) as (process, said):
        assert "switched off" in said and "Runs at" not in said

    # As a deployment's file may have them.
    nothing = {"parameters": {"job": deployment["parameters"]["job"] | {"gold": None, "keep": None, "cache": None}}}
    assert ask("POST", f"{api}/deployments/{deployment['id']}/create_flow_run", nothing)["state_type"] == "SCHEDULED"


@pytest.mark.server
def test_serve_refuses_a_bad_schedule(prefect_api):
    done = efire("serve", "data/mentions", "--cron", "nightly")
    assert done.returncode == 2
    assert "nightly" in done.stderr
