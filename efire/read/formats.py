"""Which files of facts or of constraints are not tables."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from efire.engine.source import Source, decoding
from efire.read.sources import RDF_SYNTAXES

BY_SUFFIX = {"yaml": "yaml", "yml": "yaml"} | {each: each for each in RDF_SYNTAXES}
# Freebase's dump is freebase-rdf-latest.gz, and an .owl file may be XML or Turtle.
BY_CONTENT = {
    "rdf": rb"\s*<(\?xml|rdf:RDF|!DOCTYPE rdf)",
    "ttl": rb"(?i)(\s*#.*\n)*\s*@?(prefix\s+\S*:|base)\s*<",
    "nt": rb"(\s*#.*\n)*\s*(<\S+>|_:\S+)\s+<\S+>\s+\S.*\.\s*(\n|$)",
    "text2kg": rb'(?s)\s*\{.*"concepts"\s*:\s*\[\s*\{\s*"qid"',
}


def format_of(source: Source) -> str:
    """`table`, `yaml`, `text2kg`, `openke`, or the usual suffix of an RDF syntax."""
    if source.path is None:
        return "table"
    if source.path.name.endswith("2id.txt"):
        return "openke"
    suffix = source.suffix[1:]
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    if suffix == "graphml":
        return "table"
    with opened(source) as file:
        start = file.read(4096)
    found = (form for form, pattern in BY_CONTENT.items() if re.match(pattern, start))
    return next(found, "ttl" if suffix == "owl" else "table")


@contextmanager
def opened(source: Source) -> Iterator[IO[bytes]]:
    """The file's bytes, unzipped, after any byte order mark."""
    with decoding(source.name), source.open() as file:
        if file.read(3) != codecs.BOM_UTF8:
            file.seek(0)
        yield file
