import json
import shutil
from pathlib import Path

import pytest

from efire import example
from efire.cli import main
from efire.result import Result

RELEASED = sorted(Path(__file__).parent.glob("released/*/summary.json"))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rerun")
    main(["resolve", str(example.MENTIONS), "--kb", str(example.KB), "--gold", str(example.GOLD), "--out", str(folder)])
    return folder / "latest"


@pytest.fixture
def rerun(first_run, tmp_path, capsys):
    def rerun(change):
        """Rerun with a changed record."""
        folder = shutil.copytree(first_run, tmp_path / "run")
        record = json.loads((folder / "summary.json").read_text())
        change(record)
        (folder / "summary.json").write_text(json.dumps(record))
        return main(["rerun", str(folder)]), "".join(capsys.readouterr())

    return rerun


def test_a_rerun_matches_under_another_version_and_names_it(rerun):
    def age(record):
        record["versions"]["duckdb"] = "0.1"
        del record["settings"]["alpha"]

    status, said = rerun(age)
    assert status == 0
    for line in ("matches", "duckdb was 0.1", "alpha was absent"):
        assert line in said


def test_a_changed_input_is_named_with_what_it_did(rerun, tmp_path):
    fewer = tmp_path / "fewer.csv"
    fewer.write_bytes(b"\n".join(example.MENTIONS.read_bytes().splitlines()[:300]))
    status, said = rerun(lambda record: record["inputs"]["mentions"][0].update(path=str(fewer)))
    assert status == 1
    for line in (f"mentions: {fewer} changed", "of the facts changed", "metrics: ap was"):
        assert line in said


@pytest.mark.parametrize(("path", "message"), [("gone.tsv", "gone.tsv, which is gone"), (None, "DataFrame")])
def test_an_input_that_cannot_be_had_is_named(rerun, path, message):
    status, said = rerun(lambda record: record["inputs"]["kb"][0].update(path=path))
    assert status == 2
    assert message in said


@pytest.mark.slow
def test_an_edited_result_is_given_back_and_still_reruns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(example.MENTIONS, tmp_path)
    assert main(["resolve", ".", "--out", str(tmp_path)]) == 2
    assert main(["resolve", ".", "--kb", str(example.KB)]) == 0
    rules = tmp_path / "out/constraints.tsv"
    rules.write_text("".join(rules.read_text().splitlines(keepends=True)[:5]))
    assert main(["resolve", ".", "--constraints", str(rules), "--keep", "1"]) == 0
    assert len(Result("out").summary["inputs"]["mentions"]) == 1
    assert main(["rerun", "out"]) == 0


@pytest.mark.parametrize("folder", [summary.parent for summary in RELEASED], ids=lambda folder: folder.name)
def test_the_run_folder_of_each_release_still_opens(folder, first_run, tmp_path):
    result = Result(folder)
    assert len(result.facts) == result.summary["facts"] > 0
    assert len(result.rejected) == result.summary["rejected"] > 0
    assert main(["explain", str(folder), result.rejected.subject[0]]) == 0
    assert main(["export", str(folder), "--to", str(tmp_path / "facts.jsonl")]) == 0
    assert main(["evaluate", str(folder), "--gold", str(example.GOLD)]) == 0
    assert main(["diff", str(folder), str(first_run)]) == 0
    assert main(["rerun", str(folder)]) in (0, 1)  # a later release may choose better facts


def test_the_files_that_are_read_with_an_input_are_kept_with_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("kb").mkdir()
    for name, text in {"entity": "2\na\t0\nb\t1\n", "relation": "1\nr\t0\n", "train": "1\n0 1 0\n"}.items():
        Path(f"kb/{name}2id.txt").write_text(text)
    Path("m.csv").write_text("subject,relation,object\nb,r,c\n")
    assert main(["resolve", "m.csv", "--kb", "kb/train2id.txt", "--method", "efire", "--keep-inputs", "1MB"]) == 0
    shutil.rmtree("kb")
    assert main(["rerun", "out"]) == 0
