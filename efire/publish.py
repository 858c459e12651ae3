"""Publish a run atomically.

Each run is kept in OUT/runs. OUT/latest links to the last good one, and the files in OUT link through it, so one
rename changes them all.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from efire.errors import InputError
from efire.run_folder import RESULT_FILES

LINKED = (*RESULT_FILES, "summary.json", "report.html", "tables")


@contextmanager
def publishing(out: Path) -> Iterator[Path]:
    """Yield an empty folder, which becomes the latest run of `out` if the block ends well."""
    for name in (*LINKED, "latest"):
        if (out / name).exists() and not (out / name).is_symlink():
            raise InputError(f"{out / name} was not written by efire, which will not replace it. Choose another --out.")
    (out / "runs").mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=".staging-", dir=out / "runs"))
    try:
        (staging / "run").mkdir()
        yield staging / "run"
        run = Path("runs", datetime.now(UTC).strftime("%Y%m%dT%H%M%S.%fZ"))
        (staging / "run").rename(out / run)
        for name in LINKED:
            if not (out / name).is_symlink():
                (out / name).symlink_to(Path("latest", name))
        (staging / "latest").symlink_to(run)
        (staging / "latest").replace(out / "latest")
    finally:
        shutil.rmtree(staging)
