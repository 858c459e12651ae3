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
from importlib import metadata, resources
from pathlib import Path
from typing import Any

from efire.errors import EfireError
from efire.own_files import CACHE_STORE
from efire.read.sources import Source, file_digest
from efire.scratch import link_or_copy, scratch_folder
from efire.settings import Settings
from efire.steps import Output, Step, execute, settings_of

ENTRY_NAME = re.compile(r"\w+-[0-9a-f]{64}")


def step_key(step: Step, inputs: Sequence[object], settings: Settings) -> str:
    own_code = file_digest(Path(inspect.getfile(step)))
    return f"{step.__name__}-{_digest([inputs, settings_of(step, settings), own_code, software_digest()])}"


@cache
def software_digest() -> str:
    """Of all our code and SQL, since a step may call any of it, and the versions of Python and the libraries."""
    roots = [Path(__file__).parent, Path(str(resources.files("efire.sql")))]
    code = {(path.name, file_digest(path)) for root in roots for path in _files(root) if path.suffix != ".pyc"}
    libraries = {}
    for requirement in metadata.requires("efire") or ():
        name = re.split(r"[^\w.-]", requirement)[0]
        with suppress(metadata.PackageNotFoundError):
            libraries[name] = metadata.version(name)
    return _digest([sorted(code), libraries, platform.python_version()])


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

    def fetch(self, step: Step, inputs: Sequence[object], settings: Settings, scratch: Path) -> Output | None:
        """Link the step's output into `scratch`, a `workspace`, if it is here and sound."""
        entry, folder = self.store / step_key(step, inputs, settings), _new_folder(scratch)
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = json.loads((entry / "manifest.json").read_bytes())
            _link(entry / "files", folder)
            if _content_digest(folder, manifest["info"]) == manifest["digest"]:
                os.utime(entry)
                return Output(step.__name__, folder, **manifest, cached=True)
        _discard(entry, scratch)
        return None

    def run(self, step: Step, inputs: Sequence[object], settings: Settings, scratch: Path, **hooks: Any) -> Output:
        """Fetch the step's output, or compute it in `scratch` and keep it."""
        if found := self.fetch(step, inputs, settings, scratch):
            return found
        output = execute(step, inputs, settings, _new_folder(scratch), **hooks)
        _require_unchanged(inputs)
        output = replace(output, digest=_content_digest(output.folder, output.info))
        # A solver that ran out of time may do better at the next try.
        if output.info.get("optimal", True):
            _keep(output, self.store / step_key(step, inputs, settings), scratch)
        return output


def _keep(output: Output, entry: Path, scratch: Path) -> None:
    staged = _new_folder(scratch)
    _link(output.folder, staged / "files")
    manifest = {"info": output.info, "seconds": output.seconds, "digest": output.digest}
    (staged / "manifest.json").write_text(json.dumps(manifest))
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


def _content_digest(folder: Path, info: object) -> str:
    files = {str(path.relative_to(folder)): file_digest(path) for path in _files(folder)}
    return _digest([files, json.loads(json.dumps(info))])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_identity).encode()).hexdigest()


def _identity(value: object) -> object:
    """What stands in a key for a value that is not JSON."""
    if isinstance(value, Output):
        return value.digest
    if isinstance(value, Source) and value.path:
        return [value.digest, value.suffix, value.gzipped, None if value.nameless else value.name]
    raise TypeError(f"{value!r} cannot be part of a cache key")
