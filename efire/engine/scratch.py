"""Locks and working folders that a killed process cannot leave in the way."""

import errno
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".efire-scratch-"
LOCK = "lock"
MAKING_SECONDS = 600
_in_use: set[Path] = set()


@contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[None]:
    """The system releases the lock when its holder dies. Without `wait`, a held lock raises BlockingIOError."""
    import fcntl

    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


def is_locked(path: Path) -> bool:
    """Whether a living process holds it. One that we may not open is another user's, and counts as held."""
    import fcntl

    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder in `parent` that goes when the block ends or, if the process is killed, at the next `sweep`."""
    parent.mkdir(parents=True, exist_ok=True)
    sweep(parent)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
    _in_use.add(folder)
    try:
        with locked(folder / "claim"):
            # Renamed only once it is locked, so that no sweep takes it for abandoned.
            (folder / "claim").rename(folder / LOCK)
            yield folder
    finally:
        _remove(folder)
        _in_use.discard(folder)


def remove_own_scratch() -> None:
    """For a process that is about to end without leaving its blocks."""
    for folder in list(_in_use):
        _remove(folder)


def sweep(parent: Path) -> None:
    """Remove the scratch folders of dead processes."""
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):
            # One with no lock is being made just now, or was half removed.
            if (folder / LOCK).exists() or time.time() - folder.stat().st_mtime > MAKING_SECONDS:
                with locked(folder / LOCK, wait=False):
                    _remove(folder)


def _remove(folder: Path) -> None:
    """The lock goes last, so that a sweep can tell at once what a kill just now has left."""
    with suppress(OSError):
        for inner in folder.glob("*/"):
            shutil.rmtree(inner, ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)


def link_or_copy(file: str | Path, link: str | Path) -> None:
    try:
        os.link(file, link)
    except OSError:  # not every file system has hard links
        shutil.copyfile(file, link)


def sync(*paths: Path) -> None:
    """Return once these files, or the names in these folders, are on the disk."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some network file systems cannot sync a folder
                raise
        finally:
            os.close(descriptor)
