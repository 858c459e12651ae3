"""Publish a run atomically.

Each run is kept in OUT/runs. OUT/latest links to the last good one, and the files in OUT link through it, so one
rename changes them all.
"""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from efire.engine.own_files import MANIFEST, fingerprints, is_untouched, write_manifest
from efire.engine.scratch import locked, scratch_folder
from efire.errors import EfireError, InputError
from efire.runs.folder import RESULT_FILES, read_summary

ALWAYS_WRITTEN = (*RESULT_FILES, "summary.json", "report.html", "tables")
REFUSED = "-refused"
# Given the latest run and a new one, says what is wrong with the new one.
Gate = Callable[[Path, Path], list[str]]
log = logging.getLogger("efire")


class GateError(EfireError):
    """The run ended, but is not good enough to become the latest."""

    exit_status = 1


@contextmanager
def publishing(
    out: Path, keep: int | None = None, gate: Gate | None = None, inputs: Collection[Path] = ()
) -> Iterator[Path]:
    """Yield an empty folder, which becomes the latest run of `out` if the block ends well and the `gate` is silent.

    A file of the user's in the place of a result stops the run, unless it is one of its `inputs`: that one stays.
    """
    runs = out / "runs"
    staying = {path.name for path in inputs if path.resolve() == out.resolve() / path.name}
    _require_room(out, set(ALWAYS_WRITTEN) - staying)
    made = [folder for folder in (runs, *runs.parents) if not folder.exists()]
    try:
        with scratch_folder(runs) as scratch:
            folder = scratch / "run"
            folder.mkdir()
            yield folder
            names = {path.name for path in folder.iterdir()} - {MANIFEST}
            write_manifest(folder)
            with locked(runs / ".efire-lock"):
                _require_room(out, names - staying)
                _restore_links(out, scratch)
                previous = latest_run(out)
                faults = gate(previous, folder) if gate and previous else []
                run = folder.rename(runs / _new_name(REFUSED if faults else ""))
                if not faults:
                    _point_at(run, out, names - staying)
                _prune(out, keep, scratch)
    except BaseException:
        for folder in made:
            with suppress(OSError):  # it is not empty
                folder.rmdir()
        raise
    if faults:
        raise GateError(f"The quality gate refused {run}: {'; '.join(faults)}. {out} still shows {previous}.")
    for name in sorted(names & staying):
        log.warning("%s is yours, so it stays. This run's is %s.", out / name, out / "latest" / name)


def latest_run(out: Path) -> Path | None:
    latest = out / "latest"
    if not (latest / "summary.json").exists():
        return None
    return out / latest.readlink() if latest.is_symlink() else latest


def kept_runs(out: Path) -> list[Path]:
    """Oldest first."""
    return sorted(manifest.parent for manifest in out.glob(f"runs/*/{MANIFEST}"))


def good_runs(out: Path) -> list[Path]:
    """Those that have been the latest, from the one that is now backwards."""
    if not (latest := latest_run(out)):
        raise InputError(f"{out} holds no run. Name the folder that --out was given.")
    return [latest, *(run for run in reversed(kept_runs(out)) if run < latest and not run.name.endswith(REFUSED))]


def _new_name(suffix: str = "") -> str:
    return datetime.now(UTC).strftime("%Y%m%dT%H%M%S.%fZ") + suffix


def _require_room(out: Path, names: Iterable[str]) -> None:
    for name in ("latest", *sorted(names)):
        path = out / name
        if (path.exists() or path.is_symlink()) and not (_is_link(path) or _is_copy(path)):
            raise InputError(
                f"{path} is not as efire wrote it, so it will not be replaced. Move it, or choose another --out."
            )


def _is_link(path: Path) -> bool:
    if not path.is_symlink():
        return False
    target = path.readlink()
    return target.parent == Path("runs") if path.name == "latest" else target == Path("latest", path.name)


def _is_copy(path: Path) -> bool:
    """Copying a folder by zip or `cp -L` puts files in the place of its links."""
    latest = path.parent / "latest"
    if path.is_symlink() or not path.exists() or not is_untouched(latest):
        return False
    return path == latest or ((latest / path.name).exists() and fingerprints(path) == fingerprints(latest / path.name))


def _restore_links(out: Path, scratch: Path) -> None:
    if _is_copy(out / "latest"):
        _link(out / "latest", Path("runs", (out / "latest").rename(out / "runs" / _new_name("-copy")).name))
    for original in out.glob("latest/*"):
        if _is_copy(out / original.name):
            (out / original.name).rename(scratch / original.name)
            _link(out / original.name, Path("latest", original.name))


def _point_at(run: Path, out: Path, names: Iterable[str]) -> None:
    for name in names:
        _link(out / name, Path("latest", name))
    _link(out / "latest", Path("runs", run.name))
    for path in out.iterdir():
        if _is_link(path) and not path.exists():  # a file that only the run before had
            path.unlink()


def _link(path: Path, target: Path) -> None:
    staged = path.with_name(".efire-link")
    staged.unlink(missing_ok=True)
    staged.symlink_to(target)
    staged.replace(path)


def _prune(out: Path, keep: int | None, scratch: Path) -> None:
    """Remove all but the newest runs. One that the user has changed stays, as does one that a kept run read from."""
    if keep is None:
        return
    runs = kept_runs(out)
    kept = {*runs[-keep:], latest_run(out)}
    read = {Path(path).parent for run in kept if run for path in _input_paths(run)}
    for run in runs:
        if run not in kept and run.resolve() not in read and is_untouched(run):
            run.rename(scratch / run.name)


def _input_paths(run: Path) -> list[str]:
    try:
        return [each["path"] for role in read_summary(run)["inputs"].values() for each in role if each["path"]]
    except InputError:
        return []
