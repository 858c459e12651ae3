import json
import shutil
from pathlib import Path

import pytest

from efire.cli import main
from efire.engine.notes import collecting_notes
from efire.engine.own_files import is_untouched
from efire.read.sources import sources
from efire.runs.publish import drafting, kept_runs
from efire.runs.sharing import INPUTS, copy_inputs, restore_inputs


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def publish(tables=(), inputs=(), room=0, keep=None):
    """Both `tables` and `inputs` are the contents of files."""
    for number, text in enumerate(inputs):
        Path(f"{number}.csv").write_text(text)
    given = sources([f"{number}.csv" for number in range(len(inputs))])
    with drafting(Path("out")) as draft:
        if room:
            copy_inputs(given, Path("out/runs"), room, draft.scratch)
        (draft.folder / "tables/scores").mkdir(parents=True)
        for number, text in enumerate(tables):
            (draft.folder / f"tables/scores/{number}.parquet").write_text(text)
        (draft.folder / "constraints.tsv").write_text("same")
        record = {"any": [{"path": str(each.path), "sha256": each.digest} for each in given]}
        (draft.folder / "summary.json").write_text(json.dumps({"format_version": 1, "inputs": record}))
        with draft.closed():
            draft.file(outcome := draft.judge(), keep, room)
    return outcome.run


def stored():
    return sorted(path.read_text() for path in Path("out/runs", INPUTS).glob("*"))


def test_runs_share_the_tables_that_did_not_change_and_nothing_that_users_edit():
    first = publish(["aa", "bb"])
    second = publish(["cc", "aa"])
    assert [path.stat().st_nlink for path in sorted(second.glob("tables/*/*"))] == [1, 2]
    Path("out/constraints.tsv").write_text("edited")
    assert is_untouched(first)
    shutil.rmtree(first)
    assert [path.read_text() for path in sorted(second.glob("tables/*/*"))] == ["cc", "aa"]


def test_inputs_are_stored_once_and_go_with_the_last_run_that_read_them():
    publish(inputs=["kb", "monday"], room=100)
    publish(inputs=["kb", "tuesday"], room=100)
    assert stored() == ["kb", "monday", "tuesday"]
    publish(inputs=["kb", "by hand"], keep=2)
    assert stored() == ["kb", "tuesday"]


def test_the_newest_runs_and_the_smallest_files_get_the_room():
    publish(inputs=["kb", "monday"], room=10)
    publish(inputs=["kb", "tuesday"], room=10)
    assert stored() == ["kb", "tuesday"]
    with collecting_notes() as notes:
        publish(inputs=["far too long", "new"], room=10)
    assert stored() == ["kb", "new"]
    assert "1 of the 2 input files" in notes[0]


def test_a_damaged_copy_is_not_read_and_the_next_run_mends_it():
    run = publish(inputs=["kb"], room=10)
    next(Path("out/runs", INPUTS).iterdir()).write_text("xx")
    assert restore_inputs(run, Path("again")) == {}
    publish(inputs=["kb"], room=10)
    assert [path.read_text() for path in restore_inputs(run, Path("again")).values()] == ["kb"]


def test_a_run_is_repeated_from_its_copies_when_its_inputs_have_changed(capsys):
    Path("found.csv").write_text("subject,relation,object\nFrance,capital,Paris\n")
    assert main(["resolve", "found.csv", "--method", "max", "--keep-inputs", "1MB"]) == 0
    Path("found.csv").write_text("subject,relation,object\nPeru,capital,Lima\n")
    assert main(["rerun", str(kept_runs(Path("out"))[0])]) == 0
    assert "found.csv has changed or gone, so its kept copy was read" in capsys.readouterr().out
