"""The running text of a file, as paragraphs with a blank line between them."""

import io
import logging
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from efire.engine.source import Source, decoding, suffix_of
from efire.errors import InputError
from efire.text.corpus import read_lines
from efire.text.packages import require
from efire.text.sentences import ENDS_SENTENCE, paragraphs

if TYPE_CHECKING:
    from markdown_it.token import Token

# It opens with a key or a comment, which tells it from text between two rules.
FRONT_MATTER = re.compile(r"\A---\r?\n(?:#[^\n]*\n)*(?=[^\n:.]+:\s).*?\n---\r?\n", re.DOTALL)
MARKUP = re.compile(r"<!--.*?-->|<[^<>]*>", re.DOTALL)
TAG = re.compile(r"<(/?)(\w+)")
STRUCK = ("s", "del", "strike")
# As Wikipedia and papers cite their sources.
CITATION = re.compile(r"(?<=[.,;:!?\"”)])(?:\[\d{1,3}\])+")
GOES_ON = re.compile(r"(?:[,;:]|\b(?:[a-z]{1,3}|from|with))\s*$")
# The lines at each end of a page that may be its head or foot.
MARGIN = 2
INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def read_text(path: Path) -> str:
    found = READERS.get(suffix_of(path), _plain)(Source(str(path), "", path))
    tidy = (" ".join(CITATION.sub("", each.translate(INVISIBLE | LIGATURES)).split()) for each in found)
    text = unicodedata.normalize("NFC", "\n\n".join(filter(None, tidy)))
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8, or as Markdown, HTML or PDF.")
    return text


def _plain(source: Source) -> Iterable[str]:
    return _paragraphs(list(read_lines(source.file)))


def _paragraphs(lines: list[tuple[int, str]]) -> Iterator[str]:
    """A wrapped line is about as long as the next. One under half as long, before a capital, is a heading."""
    spaced, headings = lines[:1], 0
    for (_, before), (number, line) in pairwise(lines):
        headings += (
            2 * len(before.strip()) < min(len(line), 120) and line.lstrip()[0].isupper() and not GOES_ON.search(before)
        )
        spaced.append((number + headings, line))
    return (text for _, text in paragraphs(spaced))


def _markdown(source: Source) -> Iterator[str]:
    """Blocks of code and pictures are no running text, and a table's cells stand alone."""
    require("Reading Markdown", "markdown_it")
    from markdown_it import MarkdownIt

    with decoding(source.name), source.text() as file:
        blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(FRONT_MATTER.sub("", file.read()))
    for block in blocks:
        if block.type == "html_block" and MARKUP.sub("", block.content).strip():
            yield from _main_text(block.content.encode())
        yield "".join(_inline(block.children or ()))


def _inline(parts: Iterable["Token"]) -> Iterator[str]:
    """What is struck out is no longer said."""
    struck = False
    for part in parts:
        tag = TAG.match(part.content) if part.type == "html_inline" else None
        name, closes = (tag[2].lower(), bool(tag[1])) if tag else (part.tag, part.nesting < 0)
        if name in STRUCK:
            struck = not closes
        elif name == "br":
            yield " "
        elif part.type in ("text", "code_inline") and not struck:
            yield part.content


def _html(source: Source) -> Iterable[str]:
    with decoding(source.name), source.open() as file:
        return _main_text(file.read())


def _main_text(html: bytes) -> Iterable[str]:
    """A page without its menus and footers."""
    require("Reading HTML", "trafilatura")
    with warnings.catch_warnings(action="ignore"):  # that it could not fetch pages by SOCKS
        import trafilatura

    if (page := trafilatura.load_html(html)) is None:  # as it is for a fragment of one block
        page = trafilatura.load_html(b"<html><body>" + html)
    if page is None:
        return []
    for element in list(page.iter(*STRUCK)):
        element.drop_tree()
    for element in page.iter():  # trafilatura would take a wrapped line for a paragraph
        element.text, element.tail = (each and re.sub(r"\s+", " ", each) for each in (element.text, element.tail))
    return str(trafilatura.extract(page, include_comments=False, include_tables=False) or "").splitlines()


def _pdf(source: Source) -> Iterable[str]:
    require("Reading PDF", "pypdf")
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        with decoding(source.name), source.open() as file:
            pages = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(file.read())).pages]
    except (pypdf.errors.PyPdfError, pypdf.errors.DependencyError) as error:
        raise InputError(f"{source.name} cannot be read ({error}). Save it again, without a password.") from None
    text = "\n".join(_without_margins(pages))
    if not text.strip():
        raise InputError(f"{source.name} holds no text, and may be a scan. Run OCR on it first, or move it away.")
    lines = filter(str.strip, re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text).splitlines())
    return _paragraphs(list(enumerate(lines)))


def _without_margins(pages: list[str]) -> Iterator[str]:
    """Page numbers and running heads, which would cut a sentence that goes on overleaf, recur but for their digits."""

    def margins(lines: list[str]) -> dict[int, str]:
        places = {*range(len(lines))[:MARGIN], *range(len(lines))[-MARGIN:]}
        return {n: re.sub(r"\d+", "0", lines[n].strip()) for n in places if not ENDS_SENTENCE.search(lines[n])}

    lines = [list(filter(str.strip, page.splitlines())) for page in pages]
    counts = Counter(form for page in lines for form in set(margins(page).values()))
    for page in lines:
        running = {n for n, form in margins(page).items() if counts[form] >= max(2, len(pages) // 3)}
        yield from (line for n, line in enumerate(page) if n not in running)


READERS = {".md": _markdown, ".markdown": _markdown, ".html": _html, ".htm": _html, ".xhtml": _html, ".pdf": _pdf}
