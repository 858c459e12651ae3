"""Locks and working folders that a killed process cannot leave in the way."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".efire-scratch-"
MAKING_SECONDS = 600


@contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[None]:
    """The system releases the lock when its holder dies. Without `wait`, a held lock raises BlockingIOError."""
    import fcntl

    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder in `parent` that goes when the block ends or, if the process is killed, at the next `sweep`."""
    parent.mkdir(parents=True, exist_ok=True)
    sweep(parent)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
    try:
        with locked(folder / "claim"):
            # Renamed only once it is locked, so that no sweep takes it for abandoned.
            (folder / "claim").rename(folder / "lock")
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path) -> None:
    """Remove the scratch folders of dead processes."""
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):
            # One with no lock is being made just now, or was half removed.
            if (folder / "lock").exists() or time.time() - folder.stat().st_mtime > MAKING_SECONDS:
                with locked(folder / "lock", wait=False):
                    shutil.rmtree(folder)


def link_or_copy(file: str | Path, link: str | Path) -> None:
    try:
        os.link(file, link)
    except OSError:  # not every file system has hard links
        shutil.copyfile(file, link)
