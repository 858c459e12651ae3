"""Put files in a user's folder, each whole, and never over one that efire did not write."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from efire.engine.own_files import is_registered, register
from efire.engine.scratch import scratch_folder, sync
from efire.errors import InputError


@contextmanager
def replacing(path: Path, inputs: Iterable[Path | None] = ()) -> Iterator[Path]:
    """Yield a draft that becomes `path` if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if any(each and each.resolve() == path.resolve() for each in inputs):
        raise InputError(f"{path} is an input, which efire will not replace. Name another file to write.")
    with scratch_folder(path.parent) as scratch:
        yield (draft := scratch / f"draft-{path.name}")
        sync(draft)
        draft.replace(path)
        sync(path.parent)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files go into `folder` if the block ends well."""
    with scratch_folder(folder) as scratch:
        (drafts := scratch / "drafts").mkdir()
        yield drafts
        copy_into(folder, list(drafts.iterdir()))


def copy_into(folder: Path, files: Collection[Path]) -> None:
    for target in (folder / file.name for file in files):
        if target.exists() and not is_registered(target):
            raise InputError(
                f"{target} was not written by efire, or has been edited since. Move it, or choose another --out."
            )
    folder.mkdir(parents=True, exist_ok=True)
    register(folder, files)
    for file in files:
        with replacing(folder / file.name) as draft:
            shutil.copyfile(file, draft)
