import itertools
import json
import multiprocessing
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from efire.engine.own_files import is_own
from efire.errors import InputError
from efire.runs.publish import GateError, accept, drafting, good_runs, kept_runs, latest_run, publishing

FILES = ("facts.csv", "constraints.tsv", "tables/a/0.parquet")


def publish(out, text, more=(), inputs=(), **options):
    with publishing(out, inputs=inputs, **options) as folder:
        fill(folder, text, more, inputs)


def fill(folder, text, more=(), inputs=()):
    (folder / "tables/a").mkdir(parents=True)
    for name in (*FILES, *more):
        (folder / name).write_text(text)
    recorded = {"any": [{"path": str(path.resolve())} for path in inputs]}
    (folder / "summary.json").write_text(json.dumps({"format_version": 1, "inputs": recorded}))


def shown(out):
    return {(out / name).read_text() for name in FILES}


def history(out):
    return [(run / "facts.csv").read_text() for run in kept_runs(out)]


@pytest.fixture
def out(tmp_path):
    publish(tmp_path / "out", "old")
    return tmp_path / "out"


def test_every_run_is_kept_and_optional_files_come_and_go(out):
    publish(out, "new", more=["skipped.csv"])
    assert (out / "skipped.csv").read_text() == "new"
    publish(out, "newer")
    assert not (out / "skipped.csv").is_symlink()
    assert (shown(out), history(out)) == ({"newer"}, ["old", "new", "newer"])


def publish_until_killed(out, moment):
    moments = itertools.count()

    def kill(event, arguments):
        if event in ("os.rename", "os.symlink", "os.rmdir") and next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(kill)
    publish(out, "new", keep=1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_moment_leaves_one_whole_run(tmp_path):
    seen = []
    for moment in itertools.count():
        out = tmp_path / str(moment)
        publish(out, "old")
        process = multiprocessing.get_context("fork").Process(target=publish_until_killed, args=(out, moment))
        process.start()
        process.join()
        [text] = shown(out)
        seen.append(text)
        if process.exitcode == 0:
            break
        for left in out.glob("runs/.efire-scratch-*"):
            os.utime(left, (0, 0))
        publish(out, "next", keep=1)
        assert shown(out) == {"next"}
        assert {path.name for path in (out / "runs").iterdir()} == {".efire-lock", latest_run(out).name}
    assert seen.count("old") > 1 < seen.count("new")


def test_runs_at_once_are_not_mixed(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda text: publish(tmp_path / "out", text, keep=2), "abcdefghijkl"))
    assert len(history(tmp_path / "out")) == 2
    assert shown(tmp_path / "out") == {history(tmp_path / "out")[-1]}


def test_a_failed_run_leaves_nothing(out, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    for folder in (out, tmp_path / "first" / "out"):
        with pytest.raises(KeyboardInterrupt), publishing(folder):
            raise KeyboardInterrupt
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("name", ["facts.csv", "latest", "tables", "skipped.csv"])
@pytest.mark.parametrize(
    "make", [lambda path: path.touch(), lambda path: path.mkdir(), lambda path: path.symlink_to("x")]
)
def test_what_is_not_ours_is_not_replaced(tmp_path, name, make):
    make(tmp_path / name)
    before = (tmp_path / name).lstat()
    with pytest.raises(InputError, match=name):
        publish(tmp_path, "new", more=["skipped.csv"])
    assert (tmp_path / name).lstat().st_ino == before.st_ino
    assert not kept_runs(tmp_path)


@pytest.mark.parametrize("links", [True, False])
def test_a_copy_stands_alone_and_takes_new_runs(out, tmp_path, links):
    copy = shutil.copytree(out, tmp_path / "copy", symlinks=links)
    shutil.rmtree(out)
    assert shown(copy) == {"old"}
    publish(copy, "new", keep=1)
    assert (shown(copy), history(copy)) == ({"new"}, ["new"])


def test_an_edited_copy_is_not_replaced(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    (copy / "facts.csv").write_text("odd")
    with pytest.raises(InputError, match=r"facts\.csv"):
        publish(copy, "new")


def test_constraints_saved_over_their_link_stay_when_given_back(out):
    (out / "constraints.tsv").unlink()
    (out / "constraints.tsv").write_text("edited")
    publish(out, "new", inputs=[out / "constraints.tsv"])
    assert (out / "constraints.tsv").read_text() == "edited"
    assert (out / "latest/constraints.tsv").read_text() == (out / "facts.csv").read_text() == "new"


def test_retention_spares_what_the_user_touched_or_a_kept_run_read(out):
    (out / "constraints.tsv").write_text("OLD")
    publish(out, "annotated")
    (out / "latest/notes.txt").touch()
    (out / "runs/mine").mkdir()
    publish(out, "plain")
    publish(out, "read")
    publish(out, "new", inputs=[out / "constraints.tsv"], keep=1)
    assert history(out) == ["old", "annotated", "read", "new"]
    assert (out / "runs/mine").exists()


def test_a_refused_run_is_kept_but_not_shown(out):
    for text in ("bad", "worse"):
        with pytest.raises(GateError, match="too odd"):
            publish(out, text, keep=1, gate=lambda before, after: ["too odd"])
    assert (shown(out), history(out)) == ({"old"}, ["old", "worse"])
    publish(out, "new")
    assert [(run / "facts.csv").read_text() for run in good_runs(out)] == ["new", "old"]


def try_out(out, text, keep=None):
    with drafting(out) as draft:
        fill(draft.folder, text)
        with draft.closed():
            draft.file(outcome := draft.judge(lambda before, after: ["too odd"], trial=True), keep)
    return outcome


def test_trials_are_not_shown_and_push_out_only_each_other(out):
    publish(out, "new")
    for text in ("one", "two"):
        outcome = try_out(out, text, keep=1)
    assert "would refuse it: too odd" in str(outcome)
    assert (shown(out), history(out)) == ({"new"}, ["old", "new", "two"])
    publish(out, "newer", keep=2)
    assert history(out) == ["new", "two", "newer"]
    assert [(run / "facts.csv").read_text() for run in good_runs(out)] == ["newer", "new"]


def test_a_refused_run_a_trial_or_an_earlier_run_can_be_accepted(out):
    with pytest.raises(GateError, match="efire accept"):
        publish(out, "odd", more=["skipped.csv"], gate=lambda before, after: ["too odd"])
    try_out(out, "tried")
    first, refused, tried = kept_runs(out)
    for run, text in [(first, "old"), (refused, "odd"), (tried, "tried")]:
        accept(run)
        assert shown(out) == {text}
        assert (out / "skipped.csv").is_symlink() == (text == "odd")
    assert len(good_runs(out)) == 3
    with pytest.raises(InputError, match="not a kept run"):
        accept(out)


def test_a_run_is_on_the_disk_before_anything_points_at_it(out, monkeypatch):
    synced, before = [], latest_run(out)
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, latest_run(out))))
    publish(out, "new", keep=1)
    run = latest_run(out)
    assert {(path.stat().st_ino, before) for path in (*run.rglob("*"), run, run.parent)} <= set(synced)
    assert (out.stat().st_ino, run) in synced


def test_results_are_told_from_the_inputs_around_them(out, tmp_path):
    mine = [tmp_path / "a.csv", out / "b.csv", out / "runs/c.csv"]
    for path in mine:
        path.touch()
    shutil.copytree(out, tmp_path / "copy", ignore=shutil.ignore_patterns("?.csv"))
    found = [path for path in tmp_path.rglob("*.?sv") if not is_own(path, tmp_path)]
    assert sorted(found) == sorted(mine)
