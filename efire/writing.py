"""Put files in a user's folder, each whole, and never over one that efire did not write."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from efire.errors import InputError
from efire.replace import replacing
from efire.scratch import scratch_folder

REGISTER = ".efire-files"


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
