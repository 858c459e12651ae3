"""Tell efire's own sheets and exports from mentions by their content, wherever they were moved or saved."""

import logging
import re
import zipfile
from collections.abc import Collection
from contextlib import suppress

from efire.engine.source import Source, decoding
from efire.errors import InputError

# In each export that has no telling column.
SIGNATURE = "Written by efire"
_SHEET = re.compile(rb"(?s)\bcorrect\b.{0,2000}\bin_words\b")
_OUTPUT = re.compile(
    rb"(?s)\bstage\b.*\bredundancy_score\b|\brival_row\b|^id:ID,name,|^kind.relation.other.action|^file,row,reason,|"
    + SIGNATURE.encode()
)
_PEEK_BYTES = 1 << 14
log = logging.getLogger("efire")


def without_own(mentions: list[Source], named: Collection[str]) -> list[Source]:
    """A result is read only if it is a run's facts, or is `named` and has no mentions beside it. A sheet never is."""
    sheets, results = [], []
    for source in mentions:
        if source.path and not (source.path.stem == "facts" and source.path.with_name("summary.json").exists()):
            start = _start(source)
            if _SHEET.search(start):
                sheets.append(source)
            elif _OUTPUT.search(start):
                results.append(source)
    if len(sheets) + len(results) == len(mentions):
        results = [source for source in results if source.name not in named]
    if not (own := sheets + results):
        return mentions
    names = f"{', '.join(source.name for source in own):.300}"
    if len(own) == len(mentions):
        remedy = "Give a review sheet to --labels" if sheets else "To read a result again, name its file"
        raise InputError(f"{names}: efire wrote this, and there are no other mentions. {remedy}.")
    log.warning(
        "Left out of the mentions, as written by efire: %s.%s", names, " A sheet is for --labels." * bool(sheets)
    )
    return [source for source in mentions if source not in own]


def _start(source: Source) -> bytes:
    """Where a file names its columns. What is wrong with it is left for its reader to say."""
    with suppress(InputError, OSError, zipfile.BadZipFile), decoding(source.name), source.open() as file:
        if source.suffix in (".parquet", ".pq"):
            file.seek(-8, 2)
            file.seek(-8 - int.from_bytes(file.read(4), "little"), 2)
            return file.read()
        if source.suffix in (".xlsx", ".xlsm", ".ods"):
            with zipfile.ZipFile(file) as book:
                parts = {"xl/sharedStrings.xml", "xl/worksheets/sheet1.xml", "content.xml"} & set(book.namelist())
                return b"".join(book.open(part).read(_PEEK_BYTES) for part in sorted(parts))
        start = file.read(_PEEK_BYTES)
        return start[:100] if source.suffix == ".graphml" else start.partition(b"\n")[0]
    return b""
