"""Which files a run reads, and what is in them."""

import glob
import hashlib
import logging
import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from efire.engine.own_files import is_own
from efire.engine.source import Source, file_digest, suffix_of
from efire.errors import InputError
from efire.read.own_output import without_own

if TYPE_CHECKING:
    from pandas import DataFrame

Table: TypeAlias = "str | os.PathLike[str] | DataFrame"
Tables: TypeAlias = "Table | Sequence[Table] | None"

RDF_SYNTAXES = ("nt", "nq", "ttl", "trig", "n3", "jsonld", "rdf")
PARQUET, WORKBOOKS = (".parquet", ".pq"), (".xlsx", ".xlsm", ".xls", ".ods")
_DATA_SUFFIXES = {
    *("csv", "tsv", "tab", "txt", "json", "jsonl", "ndjson", "graphml", *RDF_SYNTAXES, "owl", "yaml", "yml"),
    *(suffix[1:] for suffix in (*PARQUET, *WORKBOOKS)),
}
# Folders that hold one graph: the file of its triples, and those read with it, of which the first must be there.
_LAYOUTS = {
    "train2id.txt": ("entity2id.txt", "relation2id.txt"),
    **{
        f"{prefix}relationships.parquet": tuple(
            f"{prefix}{name}.parquet" for name in ("entities", "text_units", "documents")
        )
        for prefix in ("", "create_final_")
    },
    "graph_chunk_entity_relation.graphml": (),
    "property_graph_store.json": (),
}
_NOT_DATA = re.compile(r"(readme|licen[cs]e)(\.\w+)?|_success|.*(~|\.(tmp|temp|part|partial|crdownload|bak|md))", re.I)
_BATCH_ROWS = 122_880
log = logging.getLogger("efire")


# The sources of a run, for each role of `Inputs`.
Given = dict[str, list[Source]]


class Inputs(BaseModel):
    """The files of a run, by role."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    mentions: list[Path] = Field(min_length=1, description="extractor outputs: files, folders or globs")
    kb: list[Path] = Field([], description="a knowledge base to learn constraints from")
    constraints: list[Path] = Field([], description="constraints of your own")
    gold: Path | None = Field(None, description="true facts, to score the result against")
    labels: list[Path] = Field([], description="facts marked right or wrong, which the run honours")
    entity_aliases: Path | None = Field(None, description="a table of alias, name: other spellings of entities")
    relation_aliases: Path | None = Field(None, description="a table of alias, name: other spellings of relations")
    merges: list[Path] = Field([], description="a table of kind, name, other, same: your verdicts on names")
    documents: list[Path] = Field([], description="the texts that the mentions point into, by document")
    model: Path | None = Field(None, description="the model.json of an earlier calibrated run, to use again")


def sources_by_role(tables: Mapping[str, Tables]) -> dict[str, list[Source]]:
    """For each role of `Inputs`. A KB or a sheet of labels that lies among the mentions is no mention."""
    given = {role: sources(tables.get(role)) for role in Inputs.model_fields if role != "mentions"}
    others = {source.path.resolve() for found in given.values() for source in found if source.path}
    return {"mentions": without_own(sources(tables.get("mentions"), others), _named(tables.get("mentions"))), **given}


def sources(tables: Tables, passed_over: Collection[Path] = ()) -> list[Source]:
    """Expand folders and globs. A run's folder stands for its facts. Tables with the same content count once."""
    listed = [] if tables is None else tables if isinstance(tables, list | tuple) else [tables]
    found: dict[str, Source] = {}
    for number, table in enumerate(listed, 1):
        if isinstance(table, str | os.PathLike):
            given = list(map(_source, _files(Path(table), passed_over)))
        else:
            given = [Source(f"DataFrame {number}" if len(listed) > 1 else "DataFrame", _digest(table), frame=table)]
        for source in given:
            if (first := found.setdefault(source.digest, source)) is not source:
                log.warning("%s has the same content as %s, and is read once.", source.name, first.name)
    return list(found.values())


def companions(path: Path) -> list[Path]:
    """The files that are read with this one."""
    names = _LAYOUTS.get("train2id.txt" if path.name.endswith("2id.txt") else path.name, ())
    found = [each for name in names if (each := path.with_name(name)).is_file()]
    return found if found and found[0].name == names[0] else []


def read_with(source: Source) -> list[Source]:
    """Its companions, as they were when it was found."""
    paths = companions(source.file) if source.beside else []
    return [Source(str(path), digest, path) for path, digest in zip(paths, source.beside, strict=False)]


def _source(path: Path) -> Source:
    return Source(str(path), file_digest(path), path.absolute(), beside=tuple(map(file_digest, companions(path))))


def _named(tables: Tables) -> set[str]:
    listed = tables if isinstance(tables, list | tuple) else [tables]
    return {str(Path(table)) for table in listed if isinstance(table, str | os.PathLike)}


def as_arrow(frame: "DataFrame", numbered: bool = False) -> Any:
    """The frame as DuckDB reads it fastest. A column of mixed types becomes text."""
    import numpy as np
    import pyarrow as pa

    def array(column: Any) -> Any:
        try:
            return pa.array(column, from_pandas=True)
        except (pa.ArrowException, OverflowError):
            return pa.array(column.astype("str"), from_pandas=True)

    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    table = pa.Table.from_arrays([array(column) for _, column in frame.items()], names=list(map(str, frame.columns)))
    if numbered:
        table = table.append_column("efire_row", pa.array(np.arange(1, len(frame) + 1)))
    return pa.Table.from_batches(table.to_batches(_BATCH_ROWS), table.schema)


def _digest(frame: Any) -> str:
    import pandas as pd

    from efire.engine.database import Database

    if not isinstance(frame, pd.DataFrame) or frame.columns.empty:
        raise InputError(f"{frame!r:.80} is not a table. Give a path, or a pandas DataFrame with columns.")
    with Database() as db:
        db.connection.register("frame", as_arrow(frame))
        content = db.value("SELECT sum(hash(*COLUMNS(*))) FROM frame")
    return hashlib.sha256(repr((list(frame.columns), len(frame), content)).encode()).hexdigest()


def _files(given: Path, passed_over: Collection[Path]) -> list[Path]:
    if given.is_file():
        return [given]
    if _is_run(given):
        return [given / "facts.parquet"]
    matches = given.rglob("*") if given.is_dir() else map(Path, glob.glob(str(given), recursive=True))  # noqa: PTH207
    paths = sorted(path for path in matches if path.is_file() and not _is_hidden(path, given))
    if passed_over:
        paths = [path for path in paths if path.resolve() not in passed_over]
    paths = _without_graph_parts(paths)
    others = {
        path
        for path in paths
        if _NOT_DATA.fullmatch(path.name) or (given.is_dir() and suffix_of(path)[1:] not in _DATA_SUFFIXES)
    }
    if others:
        log.warning("Left out of %s, as not data: %.300s.", given, ", ".join(sorted(path.name for path in others)))
    if len(paths) == len(others):
        raise InputError(f"{given}: no such file, or no data file in it. Check the path.")
    return [path for path in paths if path not in others]


def _without_graph_parts(paths: list[Path]) -> list[Path]:
    """In a folder that holds one graph, the rest is its indexes, texts and held-out data."""
    graphs = [path for path in paths if path.name in _LAYOUTS and (companions(path) or not _LAYOUTS[path.name])]
    for graph in graphs:
        parts = {path for path in paths if path.is_relative_to(graph.parent) and path not in graphs}
        if unread := sorted(path.name for path in parts - set(companions(graph))):
            log.warning("%s stands for its folder. Left out: %.300s.", graph, ", ".join(unread))
        paths = [path for path in paths if path not in parts]
    return paths


def _is_hidden(path: Path, given: Path) -> bool:
    """Also what efire wrote there itself: a result in the folder of its input is no input."""
    below = path.relative_to(given).parts if given.is_dir() else [path.name]
    return any(part.startswith((".", "~$")) for part in below) or is_own(path, given)


def _is_run(folder: Path) -> bool:
    return (folder / "summary.json").is_file() and (folder / "facts.parquet").is_file()
