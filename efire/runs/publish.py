"""Publish a run atomically.

Each run is kept in OUT/runs. OUT/latest links to the last good one, and the files in OUT link through it, so one
rename changes them all. A run is on the disk before anything points at it.
"""

import logging
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from efire.engine.own_files import MANIFEST, fingerprints, is_untouched, write_manifest
from efire.engine.scratch import locked, scratch_folder, sync
from efire.errors import EfireError, InputError
from efire.runs.folder import RESULT_FILES
from efire.runs.sharing import recorded_inputs, share_tables, store_inputs

ALWAYS_WRITTEN = (*RESULT_FILES, "summary.json", "report.html", "tables")
REFUSED, TRIAL = "-refused", "-trial"
# Given the latest run and a new one, says what is wrong with the new one.
Gate = Callable[[Path, Path], list[str]]
log = logging.getLogger("efire")


class GateError(EfireError):
    """The run ended, but is not good enough to become the latest."""

    exit_status = 1


@dataclass(frozen=True)
class Outcome:
    """What becomes of a finished run: its folder, the latest run before it, and what the gate holds against it."""

    run: Path
    previous: Path | None
    faults: list[str]

    @property
    def out(self) -> Path:
        return self.run.parent.parent

    @property
    def is_trial(self) -> bool:
        return self.run.name.endswith(TRIAL)

    @property
    def is_refused(self) -> bool:
        return self.run.name.endswith(REFUSED)

    def __str__(self) -> str:
        if not (self.is_trial or self.is_refused):
            return f"Published as {self.run}."
        faults = "; ".join(self.faults)
        if self.is_trial:
            lines = [f"A trial: it is in {self.run}, and was not published."]
            lines += [f"The quality gate would refuse it: {faults}."] * bool(faults)
        else:
            lines = [f"The quality gate refused {self.run}: {faults}. {self.out} still shows the run before."]
        if self.previous:
            lines.append(f"See what changed with `{shlex.join(['efire', 'diff', str(self.previous), str(self.run)])}`.")
        return "\n".join([*lines, f"Publish it with `{shlex.join(['efire', 'accept', str(self.run)])}`."])

    def require_accepted(self) -> None:
        if self.is_refused:
            raise GateError(str(self))


@dataclass
class Draft:
    """A run in the making. Fill its `folder`; then, while it is `closed`, `judge` it and `file` it."""

    out: Path
    scratch: Path
    # Files of the user's that lie in the place of a result, and stay there because the run reads them.
    staying: set[str] = field(default_factory=set)

    @property
    def folder(self) -> Path:
        return self.scratch / "run"

    def make_room(self, inputs: Collection[Path]) -> None:
        """A file of the user's in the place of a result stops the run, unless it is one of its `inputs`."""
        self.staying = {path.name for path in inputs if path.resolve() == self.out.resolve() / path.name}
        self._require_room(ALWAYS_WRITTEN)

    @contextmanager
    def closed(self) -> Iterator[None]:
        """Write the run to the disk, and keep other runs from publishing meanwhile."""
        if previous := latest_run(self.out) or max(kept_runs(self.out), default=None):
            share_tables(self.folder, previous, self.scratch)
        write_manifest(self.folder)
        sync(*self.folder.rglob("*"), self.folder)
        with _publishing_lock(self.out):
            yield

    def judge(self, gate: Gate | None = None, trial: bool = False) -> Outcome:
        self._require_room(_names(self.folder) - set(ALWAYS_WRITTEN))
        _require_room(self.out, _names(self.folder) - self.staying)
        _restore_links(self.out, self.scratch)
        previous = latest_run(self.out)
        faults = gate(previous, self.folder) if gate and previous else []
        return Outcome(self.out / "runs" / _new_name(TRIAL if trial else REFUSED if faults else ""), previous, faults)

    def file(self, outcome: Outcome, keep: int | None = None, room_for_inputs: int = 0) -> None:
        """Put the run among the others, make it the latest if it is to be, and remove what is no longer kept."""
        self.folder.rename(outcome.run)
        sync(outcome.run.parent, self.out)
        if not (outcome.is_trial or outcome.is_refused):
            _point_at(outcome.run, self.out, _names(outcome.run) - self.staying)
        if keep:
            _prune(self.out, keep, outcome.is_trial, self.scratch)
        store_inputs(self.out / "runs", kept_runs(self.out), room_for_inputs, self.scratch)

    def _require_room(self, names: Iterable[str]) -> None:
        _require_room(self.out, set(names) - self.staying)
        for name in sorted(self.staying.intersection(names)):
            log.warning("%s is yours, so it stays. This run's is %s.", self.out / name, self.out / "latest" / name)


@contextmanager
def drafting(out: Path) -> Iterator[Draft]:
    """If the block ends before the draft is filed, nothing is left of it."""
    runs = out / "runs"
    made = [folder for folder in (runs, *runs.parents) if not folder.exists()]
    try:
        with scratch_folder(runs) as scratch:
            sync(*(folder.parent for folder in made))
            draft = Draft(out, scratch)
            draft.folder.mkdir()
            yield draft
    finally:
        for folder in made:
            with suppress(OSError):  # it is not empty
                folder.rmdir()


@contextmanager
def publishing(
    out: Path, keep: int | None = None, gate: Gate | None = None, inputs: Collection[Path] = ()
) -> Iterator[Path]:
    """Yield an empty folder, which becomes the latest run of `out` if the block ends well and the `gate` is silent."""
    with drafting(out) as draft:
        draft.make_room(inputs)
        yield draft.folder
        with draft.closed():
            draft.file(outcome := draft.judge(gate), keep)
    outcome.require_accepted()


def accept(run: Path) -> Outcome:
    """Make a kept run the latest: a refused one, a trial, or an earlier one."""
    run = run.resolve() if run.is_symlink() or run.parent.name != "runs" else run
    if run.parent.name != "runs" or not (run / MANIFEST).exists():
        raise InputError(f"{run} is not a kept run. Name one of the folders in OUT/runs.")
    out = run.parent.parent
    with scratch_folder(run.parent) as scratch, _publishing_lock(out):
        names = _names(run) - {path.name for path in _input_paths(run) if path.resolve().parent == out.resolve()}
        _require_room(out, names)
        _restore_links(out, scratch)
        outcome = Outcome(run.with_name(run.name.removesuffix(REFUSED).removesuffix(TRIAL)), latest_run(out), [])
        sync(run.rename(outcome.run).parent)
        _point_at(outcome.run, out, names)
    return outcome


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
    earlier = [run for run in kept_runs(out) if run < latest and not run.name.endswith((REFUSED, TRIAL))]
    return [latest, *reversed(earlier)]


def _publishing_lock(out: Path) -> AbstractContextManager[None]:
    return locked(out / "runs" / ".efire-lock")


def _names(run: Path) -> set[str]:
    return {path.name for path in run.iterdir()} - {MANIFEST}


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
    sync(out)


def _link(path: Path, target: Path) -> None:
    staged = path.with_name(".efire-link")
    staged.unlink(missing_ok=True)
    staged.symlink_to(target)
    staged.replace(path)


def _prune(out: Path, keep: int, trials: bool, scratch: Path) -> None:
    """Remove all but the newest runs. One that the user has changed stays, as does one that a kept run read from.

    Trials are counted apart, and are all that a trial removes.
    """
    runs = kept_runs(out)
    older = [run for run in runs if run.name.endswith(TRIAL) == trials][:-keep]
    kept = set(runs) - set(older) | {latest_run(out)}
    read = {path.parent for run in kept if run for path in _input_paths(run)}
    for run in older:
        if run not in kept and run.resolve() not in read and is_untouched(run):
            run.rename(scratch / run.name)


def _input_paths(run: Path) -> list[Path]:
    return [Path(each["path"]) for each in recorded_inputs(run)]
