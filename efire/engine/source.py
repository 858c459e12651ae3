"""One input: a file or a DataFrame."""

import ast
import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from efire.errors import InputError


@dataclass(frozen=True)
class Source:
    """One file or DataFrame."""

    name: str
    digest: str
    path: Path | None = None
    frame: Any = field(default=None, repr=False, compare=False)
    # For a step that names it only in errors: what that step writes can be reused when the file moves.
    nameless: bool = False

    @property
    def file(self) -> Path:
        assert self.path, "a DataFrame has no file"
        return self.path

    @property
    def suffix(self) -> str:
        """In lower case, and the one before .gz."""
        return suffix_of(self.path) if self.path else ""

    @property
    def gzipped(self) -> bool:
        return self.file.suffix.lower() == ".gz"

    @property
    def codec(self) -> str:
        """The option for DuckDB's readers, which know .gz only in lower case."""
        return f"compression = '{'gzip' if self.gzipped else 'uncompressed'}'"

    def open(self) -> BinaryIO:
        return cast(BinaryIO, gzip.open(self.file) if self.gzipped else self.file.open("rb"))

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
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def decoding(name: object) -> Iterator[None]:
    """Report a file that cannot be unpacked, or is not UTF-8, as the bad input that it is."""
    try:
        yield
    except UnicodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8 (in Excel, as CSV UTF-8).") from None
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise damaged(name, error) from None


def damaged(name: object, error: Exception) -> InputError:
    return InputError(f"{name} cannot be read ({str(error).splitlines()[0]}). If it was cut short, write it again.")


def python_literal(line: str) -> Any:
    """OpenNRE's files hold Python's literals. This parses one, and runs nothing."""
    try:
        return ast.literal_eval(line.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"{line!r:.60} is neither JSON nor a Python literal") from None
