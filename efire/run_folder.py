"""What a run leaves on disk. The folder stands alone: nothing in it points into the cache."""

import json
import platform
import shutil
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from efire.database import Database
from efire.errors import InputError
from efire.read.sources import Source
from efire.scratch import link_or_copy
from efire.steps import Info, Output, Runner

FORMAT_VERSION = 1
RESULT_FILES = ("facts.parquet", "rejected.parquet", "facts.csv", "rejected.csv", "constraints.tsv")
OPTIONAL_FILES = ("skipped.csv", "model.json")
SUMMARISED_STEPS = ("merge", "enforce_constraints", "easy_first", "pins_only", "solve_ilp", "rank", "evaluate")


def versions() -> dict[str, str]:
    libraries = ("efire", "duckdb", "highspy", "numpy", "pulp", "scipy")
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


def summarise(run: Runner, given: dict[str, list[Source]]) -> Info:
    summary: Info = {"format_version": FORMAT_VERSION, "method": run.settings.method}
    seconds: Counter[str] = Counter()
    for output in run.outputs:
        seconds.update({output.step: 0 if output.cached else output.seconds})
        if output.step in SUMMARISED_STEPS:
            summary |= output.info
        summary |= output.info.get("summary", {})
    computed = {output.step for output in run.outputs if not output.cached}
    return summary | {
        "notes": list(dict.fromkeys(note for output in run.outputs for note in output.info.get("notes", ()))),
        "seconds": {step: round(total, 3) for step, total in seconds.items()},
        "cached": [step for step in seconds if step not in computed],
        "settings": run.settings.model_dump(mode="json"),
        "versions": versions(),
        "inputs": {
            role: [{"path": source.path and str(source.path), "sha256": source.digest} for source in sources]
            for role, sources in given.items()
        },
    }


def assemble(folder: Path, outputs: list[Output], summary: Info) -> None:
    """Put the result's files in `folder`, and every other table in tables/NAME/, one file for each part."""
    for number, output in enumerate(outputs):
        for path in sorted(output.folder.iterdir()):
            if path.name in RESULT_FILES + OPTIONAL_FILES:
                target = folder / path.name
            elif path.suffix == ".parquet":
                target = folder / "tables" / path.stem / f"{number}.parquet"
            else:
                target = folder / "tables" / path.name
            target.parent.mkdir(parents=True, exist_ok=True)
            # A cached file is copied, so that damage to the cache cannot reach a result.
            (shutil.copyfile if output.digest else link_or_copy)(path, target)
    write_summary(folder, summary)


def write_summary(folder: Path, summary: Info) -> None:
    (folder / "summary.json").write_text(json.dumps(summary, indent=2) + "\n", "utf-8")


def read_summary(folder: Path) -> Info:
    try:
        summary = dict(json.loads((folder / "summary.json").read_text("utf-8")))
        newer = summary["format_version"] > FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} has no summary.json of a run. Name the folder that --out was given.") from None
    if newer:
        raise InputError(f"{folder} has format {summary['format_version']}, from a later efire. Upgrade efire.")
    return summary


def open_run(folder: Path) -> Database:
    """A database in which each table of the run is a view."""
    db = Database()
    for table in ("facts", "rejected"):
        db.view(table, folder / f"{table}.parquet")
    for parts in (folder / "tables").iterdir():
        if parts.is_dir():
            db.view(parts.name, sorted(parts.glob("*.parquet")))
    return db
