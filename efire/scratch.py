"""Locks and working folders that a killed process cannot leave in the way."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".efire-scratch-"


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
    for lock in parent.glob(f"{PREFIX}*/lock"):
        with suppress(OSError), locked(lock, wait=False):
            shutil.rmtree(lock.parent)
