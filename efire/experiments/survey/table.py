"""Choose rows, measure each as a step, and write the table."""

import json
import logging
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatchcase
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from efire.engine.runner import Runner
from efire.engine.source import Source, file_digest
from efire.engine.steps import Info, Work, step
from efire.errors import InputError
from efire.experiments.survey import families
from efire.experiments.survey.request import Survey
from efire.experiments.survey.trial import Row, Split, Trial
from efire.text.packages import EXTRAS, install_command, missing

logger = logging.getLogger(__name__)

HEADER = ("row", "data", "figures", "published", "training, CPU s", "a CPU second", "memory, MB")


def all_rows() -> dict[str, Row]:
    modules = (import_module(f"{families.__name__}.{each.name}") for each in pkgutil.iter_modules(families.__path__))
    return {row.name: row for module in modules for row in module.ROWS}


def choose_rows(request: Survey) -> tuple[list[Row], list[str]]:
    """The rows to run, and why each other is left out. One that cannot run is an error if it was asked for."""
    rows = all_rows()
    for pattern in request.row:
        if not any(fnmatchcase(name, pattern) for name in rows):
            raise InputError(f"There is no row {pattern!r}. The rows are {', '.join(rows)}.")
    chosen, left_out = [], []
    for name, row in rows.items():
        if any(fnmatchcase(name, pattern) for pattern in request.row or ["*"]):
            if not (obstacle := _obstacle(row, request)):
                chosen.append(row)
            elif request.row:
                raise InputError(f"{name} {obstacle}")
            else:
                left_out.append(f"{name} {obstacle}")
    if not chosen:
        raise InputError(f"No row can run. For one, {left_out[0]}")
    return chosen, left_out


def run_rows(run: Runner, request: Survey) -> list[Info]:
    (rows, left_out), results = choose_rows(request), []
    for reason in left_out:
        logger.warning("Left out: %s", reason)
    for row in rows:
        logger.info("Measuring %s", row.name)
        folders = [folder for data in row.data if (folder := _folder(data, request))]
        files = [[Source(path.name, file_digest(path), path) for path in _files(folder)] for folder in folders]
        results.append(run.branch()(measure_row, row.name, files, request.split, request.sample, request.seed).report)
    return results


@step()
def measure_row(work: Work, name: str, files: list[list[Source]], split: Split, most: int | None, seed: int) -> Info:
    """Train an extractor and score it, in a process of its own, whose peak memory is then the row's alone."""
    folders = {data: sources[0].file.parent for data, sources in zip(all_rows()[name].data, files, strict=True)}
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(measured, name, Trial(folders, work.scratch, split, most, seed)).result()


def measured(name: str, trial: Trial) -> Info:
    import resource

    row = all_rows()[name]
    figures = {label: float(figure) for label, figure in row.measure(trial).items()}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    extraction = trial.seconds.get("extraction")
    return {
        "row": name,
        "data": list(row.data),
        "split": trial.split,
        "sample": trial.most,
        "figures": figures,
        "published": row.published,
        "training_seconds": trial.seconds.get("training"),
        "speed": trial.extracted / extraction if extraction else None,
        "unit": row.unit,
        "memory_mb": peak / 1e6,
    }


def cells(result: Info) -> list[str]:
    return [
        result["row"],
        ", ".join(result["data"]),
        "; ".join(f"{label} {figure:.4g}" for label, figure in result["figures"].items()),
        result["published"],
        f"{result['training_seconds']:.0f}" if result["training_seconds"] else "",
        f"{result['speed']:,.0f} {result['unit']}" if result["speed"] else "",
        f"{result['memory_mb']:,.0f}",
    ]


def write_table(results: list[Info], folder: Path) -> None:
    (folder / "survey.json").write_text(json.dumps(results, indent=2) + "\n", "utf-8")
    lines = [HEADER, ["---"] * len(HEADER), *map(cells, results)]
    (folder / "survey.md").write_text("".join(f"| {' | '.join(line)} |\n" for line in lines), "utf-8")


def _obstacle(row: Row, request: Survey) -> str:
    if lacking := [data for data in row.data if not _folder(data, request)]:
        return f"needs the data in a folder named {lacking[0]}, which is not under {request.data}."
    if not (absent := missing(*row.needs)):
        return ""
    packages = [name for name in absent if name in EXTRAS]
    command = install_command(packages) if packages else f"python -m spacy download {absent[0]}"
    return f"needs {' and '.join(absent)}. Run: {command}"


def _folder(data: str, request: Survey) -> Path | None:
    return next((path for path in (request.data / data, *sorted(request.data.glob(f"*/{data}"))) if _files(path)), None)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_file())
