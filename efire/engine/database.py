"""A DuckDB connection that runs the queries in sql/ and trades tables with Parquet files and arrays."""

import glob
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import duckdb
import numpy as np
from numpy.typing import NDArray

from efire.errors import EfireError

Arrays = dict[str, NDArray[Any]]

# A thread takes a row group at a time, and DuckDB's default leaves a table of candidates to one thread.
ROW_GROUP = 32_768
# The workers of a cluster share one scratch folder.
PROCESS = uuid4().hex
PARAMETER = re.compile(r"\$([a-z_]+)")


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def constant(value: object) -> str:
    """Text, a number, a truth value, None, or a list of them, as SQL."""
    if value is None or isinstance(value, bool | int):
        return "NULL" if value is None else f"({value})"
    if isinstance(value, float):
        return f"'{value}'::DOUBLE"
    if isinstance(value, list | tuple):
        return f"([{', '.join(map(constant, value))}])"
    if isinstance(value, str):
        return f"({' || chr(0) || '.join(map(literal, value.split(chr(0))))})"
    raise TypeError(f"{value!r} cannot be a parameter of a query")


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def exact_path(path: Path) -> str:
    """A literal that names this one file: DuckDB would read `*`, `?` and `[` as a pattern."""
    return literal(glob.escape(str(path.absolute())))


def parquet_reader(paths: Sequence[Path]) -> str:
    return f"read_parquet([{', '.join(map(exact_path, paths))}], union_by_name = true, hive_partitioning = false)"


class Database:
    """Empty, and in memory. It spills to disk only when it is given a `scratch` folder.

    Those that are open on one folder at one time share an engine, which spares each but the first its start-up.
    """

    def __init__(
        self, scratch: Path | None = None, memory_bytes: int | None = None, threads: int | None = None
    ) -> None:
        spill = scratch / f"spill-{PROCESS}-{memory_bytes}-{threads}" if scratch else ""
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "temp_directory": str(spill),
        }
        if memory_bytes:
            config["memory_limit"] = f"{memory_bytes}B"
        if threads:
            config["threads"] = threads
        self.connection = duckdb.connect(f":memory:{hash(spill) if spill else ''}", config=config)
        # For each table that was opened from files, the columns that they hold.
        self.stored: dict[str, set[str]] = {}
        self._catalog = f"tables_{uuid4().hex}"
        self.execute("SET enable_progress_bar = false")
        self.execute(f"ATTACH ':memory:' AS {self._catalog} (ROW_GROUP_SIZE {ROW_GROUP}); USE {self._catalog}")
        self.run("engine/macros")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        with suppress(duckdb.Error):
            self.execute(f"USE memory; DETACH {self._catalog}")
        self.connection.close()
        if isinstance(error, duckdb.IOException):
            raise OSError(str(error)) from error
        if isinstance(error, duckdb.OutOfMemoryException):
            raise EfireError(f"{str(error).splitlines()[0]}. Raise --memory-limit or lower --threads.") from error

    def execute(self, query: str, *parameters: object) -> None:
        self.connection.execute(query, parameters)

    def run(self, name: str, /, **parameters: object) -> None:
        """Run sql/`name`.sql with each $parameter filled in, so that the views that it makes keep their values."""
        query = files("efire.sql").joinpath(f"{name}.sql").read_text("utf-8")
        if odd := set(PARAMETER.findall(query)) ^ parameters.keys():
            raise TypeError(f"sql/{name}.sql and its caller differ on ${', $'.join(sorted(odd))}")
        self.execute(PARAMETER.sub(lambda found: constant(parameters[found[1]]), query))

    def has(self, table: str, *columns: str) -> bool:
        """Whether the run has a table that a step may read or, given sparse columns, any of those."""
        return bool(self.stored[table] & set(columns) if columns else self.stored[table])

    def rows(self, query: str, *parameters: object) -> list[Any]:
        return self.connection.execute(query, parameters).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        return self.rows(query, *parameters)[0][0]

    def values(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *parameters)]

    def columns(self, table: str) -> dict[str, str]:
        """Each column's type, by name."""
        return {row[0]: row[1] for row in self.rows(f"DESCRIBE {table}")}

    def arrays(self, query: str) -> Arrays:
        return {name: np.asarray(column) for name, column in self.connection.sql(query).fetchnumpy().items()}

    def load(self, table: str, **columns: NDArray[Any]) -> None:
        """Make a table of numeric arrays."""
        self.show("loading", **columns)
        self.execute(f"CREATE OR REPLACE TABLE {table} AS FROM loading")
        self.connection.unregister("loading")

    def show(self, view: str, **columns: NDArray[Any]) -> None:
        """Show numeric arrays as a table, without copying them."""
        self.connection.register(view, {name: np.ascontiguousarray(column) for name, column in columns.items()})

    def view(self, table: str, paths: Path | Sequence[Path]) -> None:
        """Show Parquet files as one table."""
        reader = parquet_reader([paths] if isinstance(paths, Path) else paths)
        self.execute(f"CREATE OR REPLACE VIEW {table} AS FROM {reader}")

    def write(self, table: str, path: Path, ordered: bool = True, row_group: int = ROW_GROUP) -> None:
        """A small dictionary is given up early on a column of scores, and version 2 stores ids as differences."""
        options = f"FORMAT parquet, PARQUET_VERSION v2, WRITE_BLOOM_FILTER false, PRESERVE_ORDER {ordered}"
        options += f", ROW_GROUP_SIZE {row_group}, DICTIONARY_SIZE_LIMIT {row_group // 16}"
        self.execute(f"COPY (FROM {table}) TO {literal(path)} ({options})")

    def concatenate(self, parts: Sequence[Path], path: Path) -> None:
        """Make one Parquet file of several, which may be gone afterwards."""
        if parts[1:]:
            self.write(parquet_reader(parts), path)
        else:
            shutil.move(parts[0], path)

    def write_for_spreadsheets(self, table: str, path: Path) -> None:
        """Write CSV, or TSV by the suffix, in which no cell runs as a formula."""
        cells = ", ".join(
            f"as_text({identifier(name)}) AS {identifier(name)}" if kind == "VARCHAR" else identifier(name)
            for name, kind in self.columns(table).items()
        )
        delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
        self.execute(f"COPY (SELECT {cells} FROM {table}) TO {literal(path)} (FORMAT csv, DELIMITER '{delimiter}')")
