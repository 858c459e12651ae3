"""Tell what efire wrote from what a user did. Only the first is ever removed, and it is never read as input."""

import json
from collections.abc import Iterable
from pathlib import Path

from efire.engine.scratch import PREFIX
from efire.engine.source import file_digest

MANIFEST = ".efire-run.json"
REGISTER = ".efire-files"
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
    return file_digest(path)


def is_own(path: Path, root: Path) -> bool:
    """Whether a file found under `root`, a folder or a glob, belongs to a result or a cache that lies there."""
    return any(
        each.name.startswith((PREFIX, CACHE_STORE))
        or (each / MANIFEST).exists()
        or all((each.parent / "latest" / name).exists() for name in (MANIFEST, each.name))
        for each in (path, *path.parents)
        if not root.is_relative_to(each)
    )


def register(folder: Path, files: Iterable[Path]) -> None:
    """Record that efire is about to put copies of these files in a user's folder."""
    with (folder / REGISTER).open("a", encoding="utf-8") as listing:
        listing.writelines(f"{entry}\n" for entry in sorted(set(map(_entry, files)) - set(_entries(folder))))


def is_registered(path: Path) -> bool:
    """Whether efire put this very content there."""
    entries = _entries(path.parent)
    return bool(entries) and path.is_file() and _entry(path) in entries


def _entry(path: Path) -> str:
    return f"{file_digest(path)}  {path.name}"


def _entries(folder: Path) -> list[str]:
    return (folder / REGISTER).read_text("utf-8").splitlines() if (folder / REGISTER).exists() else []
