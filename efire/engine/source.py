"""One input: a file or a DataFrame."""

import ast
import hashlib
import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, Self, TextIO, cast

from efire.errors import InputError

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
# The module that opens each kind of packed file.
PACKERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD, ".zstd": _ZSTD}


@dataclass(frozen=True)
class Source:
    """One file or DataFrame."""

    name: str
    digest: str
    path: Path | None = None
    frame: Any = field(default=None, repr=False, compare=False)
    # For a step that names it only in errors: what that step writes can be reused when the file moves.
    nameless: bool = False
    # The digests of the files beside it that are read with it.
    beside: tuple[str, ...] = ()

    @property
    def identity(self) -> list[object]:
        """All that a step which reads it depends on."""
        return [self.digest, self.suffix, self.packing, self.beside, None if self.nameless else self.name]

    @property
    def file(self) -> Path:
        assert self.path, "a DataFrame has no file"
        return self.path

    @property
    def suffix(self) -> str:
        """In lower case, and the one before .gz or the like."""
        return suffix_of(self.path) if self.path else ""

    @property
    def packing(self) -> str:
        return suffix if (suffix := self.file.suffix.lower()) in PACKERS else ""

    @property
    def gzipped(self) -> bool:
        return self.packing == ".gz"

    @property
    def codec(self) -> str:
        """The option for DuckDB's readers, which know .gz only in lower case."""
        return f"compression = '{'gzip' if self.gzipped else 'uncompressed'}'"

    def open(self) -> BinaryIO:
        opener = import_module(PACKERS[self.packing]).open if self.packing else open
        return cast(BinaryIO, opener(self.file, "rb"))

    @contextmanager
    def for_duckdb(self) -> Iterator[Self]:
        """The same content in a file that DuckDB can unpack."""
        if self.gzipped or not self.packing:
            yield self
            return
        with tempfile.TemporaryDirectory(prefix="efire-") as folder:
            path = Path(folder, self.file.stem)
            with self.open() as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file)
            yield replace(self, path=path)

    def text(self) -> TextIO:
        return io.TextIOWrapper(self.open(), "utf-8-sig", newline="")

    def lines(self, limit: int) -> Iterator[str]:
        with self.text() as file:
            for number, line in enumerate(iter(partial(file.readline, limit), ""), 1):
                if len(line) == limit:
                    raise InputError(
                        f"{self.name}, row {number}: it is past the limit of {limit:,} characters. Cut it."
                    )
                yield line


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def suffix_of(path: Path) -> str:
    return unpacked_name(path).suffix.lower()


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in PACKERS else path


@contextmanager
def decoding(name: object) -> Iterator[None]:
    """Report a file that cannot be unpacked, or is not UTF-8, as the bad input that it is."""
    try:
        yield
    except UnicodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8 (in Excel, as CSV UTF-8).") from None
    except Exception as error:
        # bz2 raises a bare OSError, and the other modules have errors of their own, but are loaded only when needed.
        is_theirs = type(error).__module__.endswith(("gzip", "zlib", "lzma", "zstd"))
        if is_theirs or isinstance(error, EOFError) or error.args == ("Invalid data stream",):
            raise damaged(name, error) from None
        raise


def damaged(name: object, error: Exception) -> InputError:
    return InputError(f"{name} cannot be read ({str(error).splitlines()[0]}). If it was cut short, write it again.")


def python_literal(line: str) -> Any:
    """OpenNRE's files hold Python's literals. This parses one, and runs nothing."""
    try:
        return ast.literal_eval(line.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"{line!r:.60} is neither JSON nor a Python literal") from None
