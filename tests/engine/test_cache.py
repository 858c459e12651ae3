import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import metadata

import pytest

from efire.cli import main
from efire.engine import cache as cache_module
from efire.engine.cache import Cache, software_digest, step_key
from efire.engine.runner import log
from efire.engine.steps import Call, step
from efire.errors import EfireError
from efire.read.sources import sources
from efire.settings import Settings


@step(writes="deep loud.txt")
def shout(work, source, *, epsilon):
    (work.folder / "deep").mkdir()
    (work.folder / "deep" / "text").write_text(source.path.read_text().upper() * 1000)
    (work.folder / "loud.txt").write_text(source.path.read_text().upper())
    return {"epsilon": epsilon}


@step()
def whisper(work, source, *, epsilon):
    pass


@step(reads="loud.txt")
def count(work):
    return {"letters": len(work.file("loud.txt").read_text())}


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.csv").write_text("abc")
    return tmp_path / "in.csv"


@pytest.fixture
def run(cache, file):
    def run(limit=10**9, **settings):
        """Which of two steps were cached, and the first one's text."""
        with cache.workspace(limit) as scratch:
            first = cache.run(shout.on(*sources(file)), Settings(**settings), scratch)
            second = cache.run(Call(count, (), {"loud.txt": [first]}), Settings(**settings), scratch)
            return first.cached, second.cached, (first.folder / "deep" / "text").read_text()[:3]

    return run


def test_a_key_covers_only_the_settings_and_tables_that_a_step_reads(run):
    assert run() == (False, False, "ABC")
    assert run(alpha=0.3, threads=1) == (True, True, "ABC")
    assert run(epsilon=0.9) == (False, True, "ABC")


def test_a_costly_step_survives_an_upgrade_of_what_it_does_not_depend_on(monkeypatch):
    calls = [step(depends_on=code)(whisper.function).on() for code in (None, "efire.errors numpy", "duckdb")]
    before = [step_key(call, Settings()) for call in calls]
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "0" if name == "duckdb" else version(name))
    monkeypatch.setattr(cache_module, "software_digest", software_digest.__wrapped__)
    assert [step_key(call, Settings()) in before for call in calls] == [False, True, False]


def test_a_change_that_keeps_size_and_time_is_noticed(run, file):
    run()
    before = file.stat()
    file.write_text("xyz")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run() == (False, False, "XYZ")


def test_a_step_whose_input_came_out_the_same_is_reused(run, file):
    run()
    file.write_text("ABC")
    assert run() == (False, True, "ABC")


def test_a_key_covers_the_name_and_refuses_what_it_cannot_see_into(file):
    assert step_key(shout.on(*sources(file)), Settings()) != step_key(whisper.on(*sources(file)), Settings())
    with pytest.raises(TypeError):
        step_key(shout.on(file), Settings())


@pytest.mark.parametrize(
    ("name", "nameless", "same"), [("moved.csv", True, True), ("moved.csv", False, False), ("in.json", True, False)]
)
def test_a_file_may_move_only_if_the_step_does_not_name_it(file, name, nameless, same):
    both = [sources(path)[0] for path in (file, shutil.copy(file, file.with_name(name)))]
    first, second = (step_key(shout.on(replace(source, nameless=nameless)), Settings()) for source in both)
    assert (first == second) is same


def test_the_software_digest_covers_code_sql_and_libraries(tmp_path, monkeypatch):
    for name in ("code/helper.py", "sql/query.sql"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("1")
    monkeypatch.setattr(
        cache_module.resources, "files", lambda package: tmp_path / ("code" if package == "efire" else "sql")
    )
    digests = [software_digest.__wrapped__()]
    for name in ("code/helper.py", "sql/query.sql"):
        (tmp_path / name).write_text("2")
        digests.append(software_digest.__wrapped__())
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "0" if name == "duckdb" else version(name))
    assert len({*digests, software_digest.__wrapped__()}) == 4


DAMAGE = {
    "deleted file": lambda entry: (entry / "files/deep/text").unlink(),
    "truncated file": lambda entry: os.truncate(entry / "files/deep/text", 5),
    "changed file": lambda entry: (entry / "files/deep/text").write_text("XYZ" * 1000),
    "extra file": lambda entry: (entry / "files/more.parquet").touch(),
    "deleted folder": lambda entry: shutil.rmtree(entry / "files"),
    "deleted manifest": lambda entry: (entry / "manifest.json").unlink(),
    "truncated manifest": lambda entry: os.truncate(entry / "manifest.json", 9),
    "other manifest": lambda entry: (entry / "manifest.json").write_text("[]"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_rebuilt(run, cache, damage):
    run()
    DAMAGE[damage](next(cache.store.glob("shout-*")))
    assert run() == (False, True, "ABC")
    assert run() == (True, True, "ABC")


def test_the_entries_used_longest_ago_go_first(run, cache):
    for epsilon in (0.1, 0.2, 0.1):
        run(epsilon=epsilon)
    limit = sum(cache.entries().values()) + 50  # manifests differ by a few digits
    run(limit, epsilon=0.3)
    assert sum(cache.entries().values()) <= limit
    assert [run(epsilon=epsilon)[0] for epsilon in (0.1, 0.3, 0.2)] == [True, True, False]


def test_clearing_spares_other_files_and_a_run_in_progress(run, cache, file, capsys):
    run()
    mine = [cache.folder / "notes.txt", cache.store / "notes.txt"]
    for path in mine:
        path.write_text("mine")
    with cache.workspace(10**9) as scratch:
        output = cache.run(shout.on(*sources(file)), Settings(), scratch)
        assert main(["cache", "clear", "--cache", str(cache.folder)]) == 0
        assert (output.folder / "deep/text").exists()
    assert "Cleared 2 steps" in capsys.readouterr().out
    assert {path for path in cache.folder.rglob("*") if path != cache.store} == set(mine)


def test_runs_at_once_may_evict_each_other(run):
    with ThreadPoolExecutor(4) as pool:
        assert {text for *_, text in pool.map(run, [0, 10**9] * 6)} == {"ABC"}


def test_what_a_step_logs_is_kept_with_it_and_is_not_lost_if_it_fails(cache, caplog, monkeypatch):
    monkeypatch.setattr(log, "handlers", [caplog.handler])

    @step()
    def grumble(work, parts):
        log.warning("odd")
        return 1 / parts

    with cache.workspace(10**9) as scratch:
        assert [cache.run(grumble.on(1), Settings(), scratch).notes for _ in range(2)] == [["odd"], ["odd"]]
        assert not caplog.messages
        with pytest.raises(ZeroDivisionError):
            cache.run(grumble.on(0), Settings(), scratch)
    assert "odd" in caplog.messages


def test_an_unproved_answer_is_not_kept(cache):
    @step(is_final=lambda report: report["optimal"])
    def solve(work, proved):
        return {"optimal": proved}

    with cache.workspace(10**9) as scratch:
        cached = [cache.run(solve.on(proved), Settings(), scratch).cached for proved in (False, False, True, True)]
    assert cached == [False, False, False, True]


def test_a_file_that_changes_under_a_step_is_not_kept(cache, file):
    given = sources(file)
    file.write_text("xyz")
    with cache.workspace(10**9) as scratch, pytest.raises(EfireError, match="changed while it was read"):
        cache.run(shout.on(*given), Settings(), scratch)
    assert not cache.entries()
