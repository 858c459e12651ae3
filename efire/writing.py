"""Write files whole, and never over ones that are somebody else's."""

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


def copy_into(folder: Path, files: Collection[Path]) -> None:
    """Copy files into a folder whose register lists the ones that may be replaced."""
    register = folder / REGISTER
    ours = set(register.read_text("utf-8").splitlines()) if register.exists() else set()
    for file in files:
        if file.name not in ours and (folder / file.name).exists():
            raise InputError(
                f"{folder / file.name} was not written by efire, which will not replace it. Choose another --out."
            )
    with replacing(register) as draft:
        draft.write_text("".join(f"{name}\n" for name in sorted(ours | {file.name for file in files})), "utf-8")
    for file in files:
        with replacing(folder / file.name) as draft:
            shutil.copyfile(file, draft)
