"""Which files a run reads, and what is in them."""

import glob
import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from efire.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

Table: TypeAlias = "str | os.PathLike[str] | DataFrame"
Tables: TypeAlias = "Table | list[Table] | tuple[Table, ...] | None"


class Inputs(BaseModel):
    """The files of a run, by role."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    mentions: list[Path] = Field(min_length=1, description="extractor outputs: files, folders or globs")
    kb: list[Path] = Field([], description="a knowledge base to learn constraints from")
    constraints: list[Path] = Field([], description="constraints of your own")
    gold: Path | None = Field(None, description="true facts, to score the result against")
    labels: Path | None = Field(None, description="facts marked right or wrong, which the run honours")
    entity_aliases: Path | None = Field(None, description="a table of alias, name: other spellings of entities")
    relation_aliases: Path | None = Field(None, description="a table of alias, name: other spellings of relations")
    documents: list[Path] = Field([], description="the texts that the mentions point into, by document")
    model: Path | None = Field(None, description="the model.json of an earlier calibrated run, to use again")


@dataclass(frozen=True)
class Source:
    """One file or DataFrame."""

    name: str
    digest: str
    path: Path | None = None
    frame: Any = field(default=None, repr=False, compare=False)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sources(tables: Tables) -> list[Source]:
    """Expand folders and globs. Files with the same content count once."""
    listed = [] if tables is None else tables if isinstance(tables, list | tuple) else [tables]
    found: dict[str, Source] = {}
    for number, table in enumerate(listed):
        if isinstance(table, str | os.PathLike):
            for path in _files(Path(table)):
                digest = file_digest(path)
                found.setdefault(digest, Source(str(path), digest, path.absolute()))
        else:
            found[str(number)] = Source("DataFrame", f"frame-{number}", frame=table)
    return list(found.values())


def _files(pattern: Path) -> list[Path]:
    if pattern.is_file():
        return [pattern]
    matches = pattern.rglob("*") if pattern.is_dir() else map(Path, glob.glob(str(pattern), recursive=True))  # noqa: PTH207
    paths = sorted(path for path in matches if path.is_file() and not path.name.startswith("."))
    if not paths:
        raise InputError(f"{pattern}: no such file, or nothing in it. Check the path.")
    return paths
