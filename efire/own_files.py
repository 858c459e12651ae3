"""Tell what efire wrote from what a user did. Only the first is ever removed, and it is never read as input."""

import hashlib
import json
from pathlib import Path

from efire.scratch import PREFIX

MANIFEST = ".efire-run.json"
CACHE_STORE = "efire-steps"


def write_manifest(run: Path) -> None:
    (run / MANIFEST).write_text(json.dumps(fingerprints(run), indent=1) + "\n", "utf-8")


def is_untouched(run: Path) -> bool:
    """Whether this is a run in which no file was added, changed or removed."""
    try:
        return bool(json.loads((run / MANIFEST).read_bytes()) == fingerprints(run))
    except (OSError, ValueError):
        return False


def fingerprints(root: Path) -> dict[str, str | int]:
    """Of a file, or each file in a folder."""
    paths = sorted(root.rglob("*")) if root.is_dir() else [root]
    files = [path for path in paths if path.is_file() and path.name != MANIFEST]
    return {path.relative_to(root).as_posix(): _fingerprint(path) for path in files}


def _fingerprint(path: Path) -> str | int:
    # Parquet holds most of a run's bytes, and no editor changes it in place.
    if path.suffix == ".parquet":
        return path.stat().st_size
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_own(path: Path, root: Path) -> bool:
    """Whether a file found under `root`, a folder or a glob, belongs to a result or a cache that lies there."""
    return any(
        each.name.startswith((PREFIX, CACHE_STORE))
        or (each / MANIFEST).exists()
        or all((each.parent / "latest" / name).exists() for name in (MANIFEST, each.name))
        for each in (path, *path.parents)
        if not root.is_relative_to(each)
    )
