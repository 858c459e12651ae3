"""Write one file so that a failure leaves the earlier one as it was."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from efire.errors import InputError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path with the same name, which takes the place of `target` if the block ends well."""
    if target.is_dir():
        raise InputError(f"{target} is a folder. Name a file.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".efire-", dir=target.parent) as folder:
        yield Path(folder, target.name)
        Path(folder, target.name).replace(target)
