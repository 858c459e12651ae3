"""Repeat a run from its record, with no cache, and compare."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from efire.engine.progress import WatchedRunner
from efire.engine.source import Source, file_digest
from efire.engine.steps import Info
from efire.errors import InputError
from efire.pipeline import run_pipeline
from efire.read.sources import Inputs
from efire.runs.diff import changed_inputs, changed_values, comparing, headline
from efire.runs.folder import read_summary
from efire.runs.sharing import holds, recorded_inputs, restore_inputs
from efire.settings import Settings, validated


@dataclass(frozen=True)
class Verdict:
    """The run matches if it has no `differences`. `circumstances` may explain them, or may have done no harm."""

    differences: list[str]
    circumstances: list[str]


def rerun(folder: Path) -> Verdict:
    record = read_summary(folder)
    known = {name: value for name, value in record["settings"].items() if name in Settings.model_fields}
    settings = validated(Settings, known, f"{folder / 'summary.json'}: ")
    altered = [each["path"] for each in recorded_inputs(folder) if not holds(folder / each["path"], each["sha256"])]

    with tempfile.TemporaryDirectory(prefix="efire-") as scratch:
        copies = restore_inputs(folder, Path(scratch, "inputs")) if altered else {}
        given = recorded_sources(folder, record, copies)
        hashed = {role: [{"path": each.name, "sha256": each.digest} for each in given[role]] for role in given}
        differences = list(changed_inputs(record, {"inputs": hashed}))
        again = Path(scratch, "run")
        again.mkdir()
        try:
            run_pipeline(WatchedRunner(settings, Path(scratch)), given, again)
        except InputError as error:
            raise InputError("\n".join([str(error), *differences])) from None
        summary = read_summary(again)
        differences += [*_changed_facts(folder, again), *changed_values(record, summary, "metrics")]

    circumstances = [f"{name} has changed or gone, so its kept copy was read" for name in altered if name in copies]
    circumstances += changed_values(record, summary, "settings", "versions")
    if not (record["optimal"] and summary["optimal"]):
        circumstances.append("the ILP stopped at its time limit, so its answer depends on the machine's speed")
    return Verdict(differences, circumstances)


def recorded_sources(folder: Path, record: Info, copies: dict[str, Path]) -> dict[str, list[Source]]:
    """The files that the run read: their `copies`, or as they are now. A relative path starts at the run's folder."""
    given: dict[str, list[Source]] = {role: [] for role in Inputs.model_fields}
    for role, files in record["inputs"].items():
        for name in (each["path"] for each in files):
            if name is None:
                raise InputError(f"{folder} read its {role} from a DataFrame. Only a run on files can be repeated.")
            if not (path := copies.get(name, folder / name)).is_file():
                raise InputError(f"{folder} read its {role} from {name}, which is gone. Put it back to repeat the run.")
            given.setdefault(role, []).append(Source(name, file_digest(path), path.absolute()))
    return given


def _changed_facts(before: Path, after: Path) -> list[str]:
    with comparing(before, after) as db:
        if db.rows("FROM changes LIMIT 1"):
            return [f"facts: {headline(db)}"]
        moved = db.value(
            "SELECT count(*) FROM facts_before a JOIN facts_after b USING (subject, relation, object) "
            "WHERE a.rank <> b.rank OR abs(a.score - b.score) > 1e-9"
        )
    return [f"facts: the same, but {moved:,} have another rank or score"] if moved else []
