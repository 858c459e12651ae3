"""The running text of a file."""

from pathlib import Path

from efire.engine.source import Source, decoding


def read_text(path: Path) -> str:
    with decoding(path), Source(str(path), "", path).text() as file:
        return file.read()
