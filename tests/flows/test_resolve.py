import html
import os
import re
import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import efire as library
from efire import example
from efire.cli.server import HOST
from efire.runs.folder import read_summary
from efire.runs.publish import kept_runs, latest_run
from tests.flows.processes import (
    api_at,
    efire,
    eventually,
    find,
    free_port,
    last_flow_run,
    log_of,
    python,
    running_server,
)

RUN = ("run", "mentions", "--kb", "kb.tsv", "--gold", "gold.tsv")
server = pytest.mark.server


@pytest.fixture(autouse=True)
def inputs(apart):
    Path("mentions").mkdir()
    shutil.copy(example.MENTIONS, "mentions/monday.csv")
    shutil.copy(example.KB, "kb.tsv")
    shutil.copy(example.GOLD, "gold.tsv")


def run(*options):
    """The steps that were computed."""
    done = efire(*RUN, *options)
    assert done.returncode == 0, done.stderr
    summary = read_summary(Path("out"))
    assert set(done.stderr.splitlines()) <= set(summary["notes"])
    return set(summary["seconds"]) - set(summary["cached"])


def run_with_fault(code, *options):
    """Run in a process that executes `code` first."""
    return python("-c", f"{code}\nimport sys, efire.cli\nsys.exit(efire.cli.main())", *RUN, *options)


def assert_equals_a_run_from_scratch(**options):
    result = library.resolve("mentions", kb="kb.tsv", gold="gold.tsv", **options)
    for name in ("facts.parquet", "rejected.parquet", "facts.csv", "rejected.csv", "constraints.tsv"):
        assert Path("out", name).read_bytes() == (result.folder / name).read_bytes(), name
    timeless = {"seconds": None, "cached": None}
    assert read_summary(Path("out")) | timeless == result.summary | timeless


def task_states(api, last="Artifacts"):
    flow_run = last_flow_run(api)

    def recorded():
        tasks = {task["name"]: task for task in find(api, "task_runs", flow_run)}
        return last in tasks and all(task["end_time"] for task in tasks.values()) and tasks

    return {name: (task["state_name"], task["run_count"]) for name, task in eventually(recorded).items()}


@pytest.mark.slow
def test_with_no_set_up_the_flow_writes_what_the_library_does_and_then_recomputes_nothing():
    assert {"ingest", "solve_ilp", "evaluate"} <= run()
    assert_equals_a_run_from_scratch()
    assert run() == set()


@server
def test_only_what_a_change_reaches_is_recomputed(prefect_api):
    run("--method", "efire")
    again = run("--method", "efire", "--epsilon", "0.9")
    assert "easy_first" in again
    assert not again & {"ingest", "number_names", "read_kb", "redundancy"}

    Path("gold.tsv").write_bytes(b"\n".join(example.GOLD.read_bytes().splitlines()[:50]))
    assert (
        {"read_gold", "evaluate"}
        <= run("--method", "efire")
        <= {"read_gold", "find_near_misses", "evaluate", "draft_report"}
    )
    assert_equals_a_run_from_scratch(method="efire")


@server
def test_new_changed_and_deleted_files_are_noticed(prefect_api):
    tuesday = Path("mentions/tuesday.csv")
    run()
    tuesday.write_text("subject,relation,object,score\nMali,capital,Bamako,0.9\n")
    run()
    states = task_states(prefect_api)
    assert (states["ingest monday.csv"][0], states["ingest tuesday.csv"][0]) == ("Cached", "Completed")
    assert_equals_a_run_from_scratch()

    before = tuesday.stat()
    tuesday.write_text(tuesday.read_text().replace("Mali", "Chad"))
    os.utime(tuesday, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "ingest" in run()
    assert_equals_a_run_from_scratch()

    Path("mentions/monday.csv").unlink()
    tuesday.rename("mentions/renamed.csv")
    assert "ingest" not in run()
    assert_equals_a_run_from_scratch()


@server
def test_only_the_new_file_of_a_large_folder_gets_a_task(prefect_api):
    for day in range(8):
        Path(f"mentions/{day}.csv").write_text(f"subject,relation,object\nMali,capital,Town {day}\n")
        if day >= 6:
            run()
    ingested = {name for name in task_states(prefect_api) if name.startswith("ingest")}
    assert ingested == {"ingest: reuse what is unchanged", "ingest 7.csv"}
    assert_equals_a_run_from_scratch()


@server
def test_damaged_cached_files_are_rebuilt_and_a_result_outlives_the_cache(prefect_api):
    run()
    next(Path("cache").glob("*/ingest-*/files/*.parquet")).unlink()
    os.truncate(next(Path("cache").glob("*/rank-*/files/facts.csv")), 100)
    assert {"ingest", "rank"} <= run("--cache-limit", "1")
    assert not any(Path("cache").glob("*/*"))
    assert_equals_a_run_from_scratch()


KILL_BEFORE_KEEPING_AN_EIGHTH_STEP = """
import os, efire.engine.cache
def keep_seven(*arguments, keep=efire.engine.cache._keep, steps=iter(range(1, 9))):
    os.kill(os.getpid(), 9) if next(steps) == 8 else keep(*arguments)
efire.engine.cache._keep = keep_seven
"""


@server
def test_a_run_killed_again_and_again_resumes_and_the_last_result_stays(prefect_api):
    assert efire("resolve", "mentions").returncode == 0
    before, kills = Path("out/facts.csv").read_bytes(), 0
    while (done := run_with_fault(KILL_BEFORE_KEEPING_AN_EIGHTH_STEP)).returncode == -signal.SIGKILL:
        kills += 1
        assert Path("out/facts.csv").read_bytes() == before
        assert len(list(Path("cache").glob("*/[!.]*"))) == 7 * kills
    assert done.returncode == 0, done.stderr
    assert kills > 2
    crashed = [run for run in find(prefect_api, "flow_runs") if run["state_type"] == "CRASHED"]
    assert len(crashed) >= kills
    oldest = min(crashed, key=lambda run: run["start_time"])
    assert "RUNNING" not in {task["state_type"] for task in find(prefect_api, "task_runs", oldest)}
    assert not list(Path().rglob(".efire-scratch-*"))
    assert_equals_a_run_from_scratch()


@server
@pytest.mark.parametrize("options", [(), ("--cache", "empty")], ids=["publishing", "computing"])
def test_a_disk_that_takes_no_more_leaves_the_last_result(prefect_api, options):
    run()
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))"
    done = run_with_fault(f"import efire.tasks.runner as r; r.run_step.retry_delay_seconds = 0; {full}", *options)
    assert done.returncode == 2
    assert "File too large" in done.stderr
    assert "Traceback" not in done.stderr
    assert len(kept_runs(Path("out"))) == 1
    run(*options)
    assert_equals_a_run_from_scratch()


@server
def test_two_first_runs_at_once_share_a_folder_and_a_cache():
    with ThreadPoolExecutor() as pool:
        done = list(pool.map(lambda epsilon: efire(*RUN, "--epsilon", epsilon), (0.1, 0.9)))
    assert [each.returncode for each in done] == [0, 0]
    assert len(kept_runs(Path("out"))) == 2
    assert_equals_a_run_from_scratch(epsilon=read_summary(Path("out"))["settings"]["epsilon"])


RUN_OUT_OF_FILES_TWICE = """
import resource
from efire.engine.database import Database
limits, tries = resource.getrlimit(resource.RLIMIT_NOFILE), iter([0, 0])
def write(db, table, path, write=Database.write, **options):
    try:
        if path.name.startswith("facts"):
            resource.setrlimit(resource.RLIMIT_NOFILE, (next(tries, limits[0]), limits[1]))
        write(db, table, path, **options)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
Database.write = write
"""


@server
def test_a_passing_fault_is_retried(prefect_api):
    done = run_with_fault(RUN_OUT_OF_FILES_TWICE)
    assert done.returncode == 0, done.stderr
    states = task_states(prefect_api)
    assert (states["rank"], states["solve ilp"], states["ILP"]) == (
        ("Completed", 3),
        ("Completed", 1),
        ("Completed", 1),
    )


@server
def test_a_long_step_shows_its_progress(prefect_api):
    dawdle = (
        "import time, efire.engine.cache as cache; cache._keep = lambda step, *_: time.sleep(3 * (step.step == 'rank'))"
    )
    assert run_with_fault(dawdle).returncode == 0
    artifacts = find(prefect_api, "artifacts", last_flow_run(prefect_api))
    assert ("rank", 100) in [(each["description"], each["data"]) for each in artifacts if each["type"] == "progress"]


@server
def test_ctrl_c_stops_quietly():
    done = run_with_fault(
        "import os, efire.engine.cache; efire.engine.cache._keep = lambda *_: os.kill(os.getpid(), 2)"
    )
    assert (done.returncode, done.stderr) == (130, "")
    assert not Path("out").exists()


@server
def test_bad_input_fails_at_once_with_one_message(prefect_api):
    Path("mentions/monday.csv").write_text("subject,relation,object,score\nMali,capital,Bamako,high\n")
    done = efire(*RUN)
    assert done.returncode == 2
    assert done.stderr.startswith("efire: mentions/monday.csv, row 2")
    assert "Traceback" not in done.stderr
    assert task_states(prefect_api, "ingest monday.csv")["ingest monday.csv"] == ("Failed", 1)
    assert not Path("out").exists()


@server
def test_a_server_that_does_not_answer_is_named(monkeypatch):
    address = f"127.0.0.1:{free_port()}/api"
    monkeypatch.setenv("PREFECT_API_URL", f"http://me:secret@{address}")
    done = efire(*RUN)
    assert done.returncode == 2
    assert address in done.stderr
    assert "secret" not in done.stderr


@server
def test_a_run_says_what_it_did_and_a_refused_one_how_to_go_on(prefect_api):
    Path("mentions/friday.out").write_text("stray")
    Path("mentions/more").mkdir()
    Path("mentions/more/monday.csv").write_text("subject,relation,object\nMali,capital,Bamako\n")
    Path("gold.tsv").write_bytes(example.GOLD.read_bytes().partition(b"\n")[2])
    run()
    flow_run, summary = last_flow_run(prefect_api), read_summary(Path("out"))
    assert re.fullmatch(r".*-out \d{4}-\d\d-\d\d \d\d:\d\d:\d\d", flow_run["name"])
    for words in ("proved optimal", f"Published as {latest_run(Path('out'))}", "friday.out"):
        assert words in flow_run["state"]["message"]
    log = log_of(prefect_api, flow_run, "Published as")
    assert f"facts {summary['facts']}" in log and "Finished in state" not in log
    assert {"ingest mentions/monday.csv", "ingest more/monday.csv", "ILP", "Publish"} <= set(task_states(prefect_api))
    artifacts = {each["key"]: each for each in find(prefect_api, "artifacts", flow_run)}
    assert "a subject has one capital" in artifacts["efire-constraints"]["data"]
    assert "the first 10 of" in artifacts["efire-constraints"]["description"]
    assert "data:image/svg+xml" in artifacts["efire-precision-recall"]["data"]
    assert "candidates" in artifacts["efire-funnel"]["data"] and "easy" not in artifacts["efire-funnel"]["data"]

    assert efire(*RUN, "--method", "max", "--max-changed", "0").returncode == 1
    flow_run, refused = last_flow_run(prefect_api), kept_runs(Path("out"))[-1]
    assert flow_run["state_type"] == "FAILED"
    assert "efire diff" in flow_run["state"]["message"] and f"efire accept {refused}" in flow_run["state"]["message"]
    assert task_states(prefect_api)["Quality gate"][0] == "Refused"
    artifacts = {each["key"]: each["data"] for each in find(prefect_api, "artifacts", flow_run) if each["key"]}
    assert all(key.startswith("efire-refused-") for key in artifacts)
    assert (
        "had lost to" in artifacts["efire-refused-changes"] and "the best 10 of" in artifacts["efire-refused-changes"]
    )
    assert "method was" in artifacts["efire-refused-causes"]
    # The second is said by a step that this run took from the cache.
    log, notes = log_of(prefect_api, flow_run, "Note:"), "".join(read_summary(refused)["notes"])
    for words in ("friday.out", "has no header"):
        assert words in log and words in notes
    assert "Traceback" not in log


@server
def test_a_proxy_and_a_password_for_other_servers_do_not_reach_our_own(monkeypatch):
    with socket.create_server((HOST, 0)) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "intranet")
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, f"http://{HOST}:{proxy.getsockname()[1]}")
        monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", "demo:demo")
        run("--method", "max")
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


@server
def test_a_prefect_with_other_internals_only_starts_slower(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    done = run_with_fault("import sys; sys.modules['prefect.server.database.orm_models'] = None", "--method", "max")
    assert done.returncode == 0, done.stderr
    assert_equals_a_run_from_scratch(method="max")
    assert not list((tmp_path / "temp").glob(".efire-*"))


KILL_THE_SERVER = """
import os, efire.engine.cache
def keep(output, *arguments):
    if output.step == "tally_triples":
        os.kill({pid}, 9)
efire.engine.cache._keep = keep
"""


@server
def test_a_run_outlives_its_server_and_says_so(tmp_path, monkeypatch):
    with running_server(tmp_path / "server", port := free_port()) as process:
        monkeypatch.setenv("PREFECT_API_URL", api_at(port))
        # With this, Prefect's client would keep trying for longer than the test may take.
        monkeypatch.setenv("PREFECT_CLIENT_MAX_RETRIES", "12")
        done = run_with_fault(KILL_THE_SERVER.format(pid=process.pid), "--method", "max")
    assert done.returncode == 2
    assert f"Published as {latest_run(Path('out'))}" in done.stderr
    assert "stopped answering" in done.stderr and "Traceback" not in done.stderr
    assert not list(Path().rglob(".efire-scratch-*"))


@server
def test_users_text_stays_text_in_an_artifact():
    from markdown_it import MarkdownIt

    from efire.tasks.artifacts import markdown_table

    names = ["[a](http://b.test) | **c**", "<img src=x> `d` \\", "e\n# f", "www.g.test h@i.test", "j" * 100]
    page = MarkdownIt().enable("table").render(markdown_table(["name"], zip(names)))
    assert set(re.findall(r"<(\w+)", page)) == {"table", "thead", "tbody", "tr", "th", "td"}
    cells = [html.unescape(cell) for cell in re.findall("<td>(.*)</td>", page)]
    assert [re.sub("[\\s\u2060]", "", cell) for cell in cells] == [re.sub(r"\s", "", name) for name in names]
    assert not re.search(r"www\.|\w@|\w://|\S{41}", " ".join(cells))
