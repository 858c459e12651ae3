"""Put files in a user's folder, each whole, and never over one that efire did not write."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from efire.errors import InputError
from efire.scratch import scratch_folder

REGISTER = ".efire-files"


@contextmanager
def replacing(path: Path, inputs: Iterable[Path | None] = ()) -> Iterator[Path]:
    """Yield a draft that becomes `path` if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if any(each and each.resolve() == path.resolve() for each in inputs):
        raise InputError(f"{path} is an input, which efire will not replace. Name another file to write.")
    with scratch_folder(path.parent) as scratch:
        yield scratch / f"draft-{path.name}"
        (scratch / f"draft-{path.name}").replace(path)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files go into `folder` if the block ends well."""
    with scratch_folder(folder) as scratch:
        (drafts := scratch / "drafts").mkdir()
        yield drafts
        copy_into(folder, list(drafts.iterdir()))


def copy_into(folder: Path, files: Collection[Path]) -> None:
    ours = registered(folder)
    for file in files:
        if file.name not in ours and (folder / file.name).exists():
            raise InputError(
                f"{folder / file.name} was not written by efire, which will not replace it. Choose another --out."
            )
    with replacing(folder / REGISTER) as draft:
        draft.write_text("".join(f"{name}\n" for name in sorted(ours | {file.name for file in files})), "utf-8")
    for file in files:
        with replacing(folder / file.name) as draft:
            shutil.copyfile(file, draft)


def registered(folder: Path) -> set[str]:
    """The names of the files that `copy_into` has put there."""
    register = folder / REGISTER
    return set(register.read_text("utf-8").splitlines()) if register.exists() else set()
