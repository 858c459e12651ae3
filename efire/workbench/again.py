"""Run again from a run's record, on its input files as they are now and with the verdicts saved since."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_origin

from efire.engine.progress import Report, WatchedRunner
from efire.engine.runner import Runner
from efire.engine.steps import Info
from efire.errors import EfireError, InputError
from efire.job import Job, run_directly
from efire.read.sources import Inputs, sources_by_role
from efire.runs.folder import read_summary
from efire.runs.verdicts import verdict_file, with_verdicts
from efire.settings import Settings, validated


def run_in(folder: Path) -> Path:
    """The run that a folder stands for. The summary is read first for what it says of a folder that is none."""
    read_summary(folder)
    return (folder / "summary.json").resolve().parent


def out_of(folder: Path) -> Path:
    """Where the next run goes. A run that was taken out of its --out is never written over."""
    run = run_in(folder)
    if (folder / "latest").exists() or read_summary(run).get("kind") == "audit":
        return folder.resolve()
    return run.parent.parent if run.parent.name == "runs" else run / "again"


def run_again(
    run: Path, out: Path, more: Mapping[str, Sequence[Path]], runner: type[Runner] | None = None
) -> Info | None:
    """`more` adds files to some roles. Return the summary of an audit, and publish any other run."""
    record = read_summary(run)
    settings = {name: value for name, value in record["settings"].items() if name in Settings.model_fields}
    inputs: dict[str, Any] = {}
    for role, field in Inputs.model_fields.items():
        recorded = _recorded_paths(run, role, record["inputs"].get(role, []), out)
        if paths := list({path.resolve(): path for path in (*recorded, *more.get(role, ()))}.values()):
            inputs[role] = paths if get_origin(field.annotation) is list else paths[0]
    if record.get("kind") == "audit":
        from efire.audit.run import audit

        return audit(sources_by_role(with_verdicts(inputs, out)), validated(Settings, settings), out)
    run_directly(validated(Job, settings | inputs | {"out": out}), runner)
    return None


def _recorded_paths(run: Path, role: str, files: list[Info], out: Path) -> Iterator[Path]:
    """Saved verdicts are left out, since the job finds them where they now are."""
    saved = verdict_file(out, role)
    for name in (each["path"] for each in files):
        if name is None:
            raise InputError(f"This run read its {role} from a DataFrame. Only a run on files can be run again.")
        path = run / name
        if path.is_file():
            yield from [path] * (path.resolve() != saved.resolve())
        elif path.parts[-2:] != saved.parts[-2:]:
            raise InputError(f"This run read its {role} from {name}, which is gone. Put it back to run again.")


class TellingRunner(WatchedRunner):
    """Tells the workbench, which started this process, each step that it begins."""

    @contextmanager
    def progress(self, title: str) -> Iterator[Report]:
        print(json.dumps({"step": title}), flush=True)
        yield lambda share: None


if __name__ == "__main__":
    try:
        run_again(Path(sys.argv[1]), Path(sys.argv[2]), {}, TellingRunner)
    except (EfireError, OSError) as error:
        print(json.dumps({"error": str(error)}), flush=True)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
