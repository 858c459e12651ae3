"""What kept runs have in common is stored once: the tables that did not change, and copies of their inputs."""

import filecmp
import logging
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from efire.engine.scratch import link_or_copy, sync
from efire.engine.source import Source, file_digest
from efire.engine.steps import Info
from efire.errors import EfireError, InputError
from efire.runs.folder import read_summary

# In OUT/runs, and in a draft's scratch folder. Each file in it is named by its SHA-256.
INPUTS = ".efire-inputs"
log = logging.getLogger("efire")


def share_tables(run: Path, previous: Path, scratch: Path) -> None:
    """Replace each table that the `previous` run has too by a hard link to it.

    The files beside tables/ stay apart: users edit those in place, which would change every run that shared them.
    """
    with suppress(OSError):  # the file system has no hard links, or another run has just removed the previous one
        earlier = defaultdict(list)
        for path in previous.glob("tables/*/*.parquet"):
            earlier[path.parent.name, path.stat().st_size].append(path)
        for path in run.glob("tables/*/*.parquet"):
            alike = earlier[path.parent.name, path.stat().st_size]
            if same := next((each for each in alike if filecmp.cmp(each, path, shallow=False)), None):
                (scratch / "link").hardlink_to(same)
                (scratch / "link").replace(path)


def copy_inputs(sources: Sequence[Source], runs: Path, room: int, scratch: Path) -> None:
    """Put as many as fit into `scratch`. The smallest go first, since those are the files that people edit."""
    (scratch / INPUTS).mkdir()
    distinct, left_out = {source.digest: source for source in sources}, 0
    for source in sorted(distinct.values(), key=lambda source: source.file.stat().st_size):
        room -= source.file.stat().st_size
        if room < 0:
            left_out += 1
        elif not _fetch(runs / INPUTS / source.digest, copy := scratch / INPUTS / source.digest):
            shutil.copyfile(source.file, copy)
            if not holds(copy, source.digest):
                raise EfireError(f"{source.name} changed while it was read. Run again once it is complete.")
            sync(copy)
    if left_out:
        log.warning(
            "No copy is kept of %d of the %d input files, so `efire rerun` needs them as they are. "
            "Raise --keep-inputs to keep all, or set it to 0 to keep none.",
            left_out,
            len(distinct),
        )


def store_inputs(runs: Path, kept: Sequence[Path], room: int, scratch: Path) -> None:
    """Add the copies in `scratch`. Remove those that no `kept` run read and, given `room`, the oldest beyond it."""
    store = runs / INPUTS
    for copy in scratch.glob(f"{INPUTS}/*"):
        store.mkdir(exist_ok=True)
        copy.replace(store / copy.name)
    if not store.exists():
        return
    sizes = {path.name: path.stat().st_size for path in store.glob("[0-9a-f]" * 64)}
    used = 0
    for run in reversed(kept):
        for digest in sorted(sizes.keys() & {each["sha256"] for each in recorded_inputs(run)}, key=sizes.__getitem__):
            if not room or used + sizes[digest] <= room:
                used += sizes.pop(digest)
    for digest in sizes:
        (store / digest).unlink()
    sync(store, runs)


def restore_inputs(run: Path, folder: Path) -> dict[str, Path]:
    """Lay the run's kept inputs out in `folder` as they once lay, since a reader goes by names and neighbours."""
    restored, parents = {}, dict[Path, int]()
    for each in recorded_inputs(run):
        path = Path(each["path"])
        copy = folder / str(parents.setdefault(path.parent, len(parents))) / path.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        if copy.exists() or _fetch(run.parent / INPUTS / each["sha256"], copy):
            restored[each["path"]] = copy
    return restored


def recorded_inputs(run: Path) -> list[Info]:
    """The `path` and `sha256` of each file that it read."""
    try:
        given = [each for role in read_summary(run)["inputs"].values() for each in role if each["path"]]
        return [file for each in given for file in (each, *each.get("beside", ()))]
    except InputError:
        return []


def holds(path: Path, digest: str) -> bool:
    return path.is_file() and file_digest(path) == digest


def _fetch(stored: Path, link: Path) -> bool:
    """Whether the store has it, undamaged."""
    with suppress(FileNotFoundError):
        link_or_copy(stored, link)
        if holds(link, stored.name):
            return True
        link.unlink()
    return False
