"""One fast pass over a text file's bytes, for what DuckDB's readers would not tell."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from efire.engine.source import Source
from efire.errors import InputError

BLOCK_BYTES = 1 << 20
# DuckDB would not count a blank line, so this is put in it.
FILLER = 30


def has_blank_line(source: Source, longest: int) -> bool:
    """Those at the very end move no row's number, and do not count. A line past `longest` bytes is refused."""
    unended = 0
    for block, blanks in _blocks(source):
        if len(blanks):
            return True
        end = max(block.rfind(b"\n"), block.rfind(b"\r") if b"\n" not in block else -1)
        unended = len(block) - end + (unended if end < 0 else 0)
        if unended > longest:
            raise InputError(f"{source.name}: a line is past the limit of {longest:,} bytes. Cut it.")
    return False


def has_long_line(source: Source, blocks: int) -> bool:
    """Whether one spans so many whole blocks."""
    unended = 0
    with source.open() as file:
        while unended < blocks and (block := file.read(BLOCK_BYTES)):
            unended = 0 if b"\n" in block else unended + 1
    return unended == blocks


def fill_blank_lines(source: Source, path: Path) -> int:
    """Copy the file to `path` with `FILLER` in each blank line and in one more at the end, and count those."""
    count, block = 1, b""
    with path.open("wb") as file:
        for block, blanks in _blocks(source):
            file.write(np.insert(np.frombuffer(block, np.uint8), blanks, FILLER).data if len(blanks) else block)
            count += len(blanks)
        ending = next((each for each in (b"\r\n", b"\n", b"\r") if each in block), b"\n")
        file.write((b"" if block.endswith((b"\r", b"\n")) else ending) + bytes([FILLER]) + ending)
    return count


def _blocks(source: Source) -> Iterator[tuple[bytes, NDArray[np.intp]]]:
    """Each block, with the offsets of its blank lines."""
    ended = b"\n"
    with source.open() as file:
        while block := file.read(BLOCK_BYTES):
            text = np.frombuffer(ended + (block.rstrip() if len(block) < BLOCK_BYTES else block), np.uint8)
            starts = np.flatnonzero(text[:-1] == ord("\n" if b"\n" in block else "\r"))
            yield block, starts[np.isin(text[starts + 1], list(b"\r\n"))]
            ended = block[-1:]
