"""What a run leaves on disk. The folder stands alone: nothing in it points into the cache."""

import json
import platform
import shutil
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from efire.engine.database import Database
from efire.engine.notes import collected_notes
from efire.engine.runner import Runner
from efire.engine.scratch import link_or_copy
from efire.engine.source import Source
from efire.engine.steps import Info
from efire.engine.tables import declared_tables, is_file, open_tables, table_named
from efire.errors import InputError
from efire.read.sources import read_with

FORMAT_VERSION = 1
RESULT_FILES = (
    "facts.parquet",
    "doubtful.parquet",
    "rejected.parquet",
    "facts.csv",
    "doubtful.csv",
    "rejected.csv",
    "constraints.tsv",
)
OPTIONAL_FILES = ("names.parquet", "names.csv", "near_merges.csv", "skipped.csv", "corrections.csv", "model.json")


def versions() -> dict[str, str]:
    libraries = ("efire", "duckdb", "highspy", "numpy", "pulp", "scipy")
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


def summarise(run: Runner, given: dict[str, list[Source]]) -> Info:
    summary: Info = {"format_version": FORMAT_VERSION, "method": run.settings.method}
    seconds: Counter[str] = Counter()
    for output in run.outputs:
        seconds.update({output.step: 0 if output.cached else output.seconds})
        if output.summarised:
            summary |= output.report
    computed = {output.step for output in run.outputs if not output.cached}
    return summary | {
        "notes": list(dict.fromkeys(collected_notes() + [note for output in run.outputs for note in output.notes])),
        "seconds": {step: round(total, 3) for step, total in seconds.items()},
        "cached": [step for step in seconds if step not in computed],
        "settings": run.settings.model_dump(mode="json"),
        "versions": versions(),
        "inputs": {role: list(map(_record, sources)) for role, sources in given.items()},
    }


def _record(source: Source) -> Info:
    record: Info = {"path": source.path and str(source.path), "sha256": source.digest}
    return record | {"beside": list(map(_record, beside))} if (beside := read_with(source)) else record


def assemble(folder: Path, run: Runner, summary: Info) -> None:
    """Put the result's files in `folder`, and every other table in tables/NAME/, one file for each part."""
    for name, parts in run.tables.items():
        for number, output in enumerate([] if table_named(name).interim else parts):
            path = output.path(name)
            if path.name in RESULT_FILES + OPTIONAL_FILES:
                target = folder / path.name
            else:
                target = folder / "tables" / (name if is_file(name) else f"{name}/{number}.parquet")
            target.parent.mkdir(parents=True, exist_ok=True)
            # A cached file is copied, so that damage to the cache cannot reach a result.
            (link_or_copy if output.digests is None else shutil.copyfile)(path, target)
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
    """A database in which each table of a run is a view. One that this run lacks is empty."""
    parts: dict[str, list[Path]] = {
        name: [] for name, table in declared_tables().items() if table.columns and not table.interim
    }
    parts |= {path.stem: [path] for path in folder.glob("*.parquet") if path.stem in parts}
    db = Database()
    for each in (folder / "tables").glob("*/"):
        files = sorted(each.glob("*.parquet"))
        if each.name in declared_tables():
            parts[each.name] = files
        elif files:  # one that only an earlier release wrote
            db.view(each.name, files)
    open_tables(db, parts)
    return db
