"""Keep a run folder of this release, which every later one must open: python -m tests.released.make"""

import contextlib
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import efire
from efire import example
from efire.engine.own_files import write_manifest


def make(target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("inputs").mkdir()
        mentions, kb, gold = (shutil.copy(path, "inputs") for path in (example.MENTIONS, example.KB, example.GOLD))
        result = efire.resolve(mentions, kb=kb, gold=gold)
        shutil.copytree(result.folder, target)
        shutil.copytree("inputs", target / "inputs")
        # The record names its inputs from the run's folder, so that it can be repeated in any checkout.
        for path in (target / "summary.json", target / "report.html"):
            path.write_text(path.read_text("utf-8").replace(f"{Path.cwd()}/", ""), "utf-8")
    write_manifest(target)


if __name__ == "__main__":
    make(Path(__file__).absolute().parent / version("efire"))
