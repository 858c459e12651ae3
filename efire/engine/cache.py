"""Finished steps, kept between runs under a key of everything that they depend on.

An entry appears and goes by one rename. A run works on hard links to its files, checked against its manifest, so that
other runs may replace or evict it at any time.
"""

import hashlib
import inspect
import json
import os
import platform
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module, metadata, resources
from pathlib import Path
from typing import Any

from efire.engine.notes import collecting_notes
from efire.engine.own_files import CACHE_STORE
from efire.engine.runner import execute
from efire.engine.scratch import link_or_copy, scratch_folder
from efire.engine.source import Source, file_digest
from efire.engine.steps import Call, Output
from efire.errors import EfireError
from efire.settings import Settings

ENTRY_NAME = re.compile(r"\w+-[0-9a-f]{64}")


def step_key(call: Call[Any], settings: Settings) -> str:
    step = call.step
    own_code = file_digest(Path(inspect.getfile(step.function)))
    other_code = software_digest() if step.depends_on is None else list(map(_version, step.depends_on))
    tables = {name: [(part.digests or {})[part.path(name).name] for part in call.tables[name]] for name in call.tables}
    return f"{step.name}-{_digest([call.arguments, tables, step.settings(settings), own_code, other_code])}"


@cache
def software_digest() -> str:
    """Of all our code and SQL, since a step may call any of it, and the versions of Python and the libraries."""
    roots = [Path(str(resources.files(package))) for package in ("efire", "efire.sql")]
    code = {(path.name, file_digest(path)) for root in roots for path in _files(root) if path.suffix != ".pyc"}
    libraries = {re.split(r"[^\w.-]", requirement)[0] for requirement in metadata.requires("efire") or ()}
    return _digest([sorted(code), {name: _version(name) for name in libraries}, platform.python_version()])


def _version(name: str) -> str | None:
    """Of a module of ours, or of a library."""
    if name.startswith("efire."):
        return file_digest(Path(inspect.getfile(import_module(name))))
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    return None


@dataclass(frozen=True)
class Cache:
    """`folder` may be shared with other runs, and hold other things."""

    folder: Path

    @property
    def store(self) -> Path:
        return self.folder / CACHE_STORE

    @contextmanager
    def workspace(self, limit: int) -> Iterator[Path]:
        """A scratch folder for one run. Afterwards, the entries used longest ago go until the rest fit in `limit`."""
        with scratch_folder(self.store) as scratch:
            try:
                yield scratch
            finally:
                room = limit
                for entry, size in self.entries().items():
                    room -= size or 1
                    if room < 0:
                        _discard(entry, scratch)

    def clear(self) -> None:
        with self.workspace(limit=0):
            pass

    def entries(self) -> dict[Path, int]:
        """The size of each, the one used last first."""
        found = []
        for entry in self.store.glob("*"):
            if ENTRY_NAME.fullmatch(entry.name):
                with suppress(FileNotFoundError):  # another run has just evicted it
                    found.append((entry.stat().st_mtime, entry, sum(path.stat().st_size for path in _files(entry))))
        return {entry: size for _, entry, size in sorted(found, reverse=True)}

    def fetch(self, call: Call[Any], settings: Settings, scratch: Path) -> Output[Any] | None:
        """Link the step's output into `scratch`, a `workspace`, if it is here and sound."""
        entry, folder = self.store / step_key(call, settings), _new_folder(scratch)
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = json.loads((entry / "manifest.json").read_bytes())
            _link(entry / "files", folder)
            seal, digests = manifest.pop("seal"), _digests(folder)
            if _digest([manifest, digests]) == seal:
                os.utime(entry)
                return Output(call.step.name, folder, **manifest, digests=digests, cached=True)
        _discard(entry, scratch)
        return None

    def run(self, call: Call[Any], settings: Settings, scratch: Path, **hooks: Any) -> Output[Any]:
        """Fetch the step's output, or compute it in `scratch` and keep it."""
        if found := self.fetch(call, settings, scratch):
            return found
        # What the step logs is kept with it, so that it is said again when the step is reused.
        with collecting_notes(shown=False) as logged:
            output = execute(call, settings, _new_folder(scratch), **hooks)
        _require_unchanged(call.arguments)
        output = replace(output, notes=logged + output.notes, digests=_digests(output.folder))
        if call.step.is_final(output.report):
            _keep(output, self.store / step_key(call, settings), scratch)
        return output


def _keep(output: Output[Any], entry: Path, scratch: Path) -> None:
    staged = _new_folder(scratch)
    _link(output.folder, staged / "files")
    fields = {name: getattr(output, name) for name in ("report", "notes", "seconds", "summarised")}
    manifest = json.loads(json.dumps(fields))
    (staged / "manifest.json").write_text(json.dumps(manifest | {"seal": _digest([manifest, output.digests])}))
    with suppress(OSError):  # another run was first
        staged.rename(entry)


def _discard(entry: Path, scratch: Path) -> None:
    with suppress(FileNotFoundError):
        entry.rename(_new_folder(scratch) / "discarded")


def _require_unchanged(inputs: Sequence[object]) -> None:
    """Else the step's output would be kept under the digest of content that it did not read."""
    for each in inputs:
        if isinstance(each, list | tuple):
            _require_unchanged(each)
        elif isinstance(each, Source) and each.path and file_digest(each.path) != each.digest:
            raise EfireError(f"{each.name} changed while it was read. Run again once it is complete.")


def _link(source: Path, target: Path) -> None:
    shutil.copytree(source, target, copy_function=link_or_copy, dirs_exist_ok=True)


def _new_folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def _digests(folder: Path) -> dict[str, str]:
    return {str(path.relative_to(folder)): file_digest(path) for path in _files(folder)}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_identity).encode()).hexdigest()


def _identity(value: object) -> object:
    """What stands in a key for a value that is not JSON."""
    if isinstance(value, Output):
        return value.digests
    if isinstance(value, Source) and value.path:
        return value.identity
    raise TypeError(f"{value!r} cannot be part of a cache key")
