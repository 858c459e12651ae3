"""Corpora in OpenNRE's format: a line for each sentence and ordered pair of entities in it."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from sys import intern
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from efire.engine.source import Source, decoding, python_literal
from efire.errors import InputError

NA = "NA"
# Chinese and Japanese leave no spaces, so each of their characters is a token. An accent stays with its letter.
TOKEN = re.compile(r"(?:[^\W_\u2e80-\u9fff]+[\u0300-\u036f]*)+|\S")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")  # noqa: RUF001

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Record = TypeVar("Record", bound=BaseModel)


class Argument(NamedTuple):
    entity: str
    start: int
    end: int
    type: str | None = None


class Mention(NamedTuple):
    """Two entities in a sentence. Their spans count its lower-cased tokens; an unlabelled line has no `relation`."""

    sentence: str
    tokens: list[str]
    head: Argument
    tail: Argument
    relation: str | None = None
    document: str | None = None

    @property
    def pair(self) -> tuple[str, str]:
        return self.head.entity, self.tail.entity


class Span(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    pos: tuple[int, int]
    id: Name | None = None
    name: Name | None = None
    type: str | None = None


class Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    h: Span
    t: Span
    token: tuple[str, ...] = ()
    text: str = ""
    relation: Name | None = None
    document: str | None = None


def corpus_file(path: Path, *splits: str) -> Path:
    """The file itself, or the first of these splits that a folder has."""
    if not path.is_dir():
        return path
    for split in splits:
        if found := sorted(path.glob(f"{split}.jsonl*")):
            return found[0]
    raise InputError(f"{path} has no {splits[0]}.jsonl. Give a corpus file, or the folder that `efire align` wrote.")


def read_corpus(path: Path, *, labelled: bool = False) -> Iterator[Mention]:
    for number, text in read_lines(path):
        try:
            line = parse(Line, text)
            if labelled and line.relation is None:
                raise ValueError("there is no `relation` to learn from; `efire align` labels text")
            yield _mention(line)
        except ValueError as error:
            raise InputError(
                f"{path}, line {number}: {error}. A line of a corpus is a JSON object with `text` or `token`, "
                "and with `h` and `t`, each holding `id` and `pos`."
            ) from None


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    with decoding(path), io.TextIOWrapper(Source(str(path), "", path).open(), "utf-8-sig") as file:
        yield from ((number, line) for number, line in enumerate(file, 1) if not line.isspace())


def parse(record: type[Record], line: str) -> Record:
    """One line of JSON, or of the Python literals that OpenNRE's own files hold. A fault is a ValueError."""
    try:
        if line.startswith("{'"):
            return record.model_validate(python_literal(line))
        return record.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise ValueError(f"{place}{': ' * bool(place)}{fault['msg']}, in {fault['input']!r:.60}") from None


@lru_cache(maxsize=16)  # The pairs of one sentence follow each other.
def tokenize(text: str) -> tuple[list[str], list[int], list[int]]:
    """The lower-cased tokens, and the characters at which they start and end."""
    found = list(TOKEN.finditer(text.translate(STRAIGHT_QUOTES)))
    return [token[0].lower() for token in found], [token.start() for token in found], [token.end() for token in found]


@lru_cache(maxsize=16)
def _from_tokens(tokens: tuple[str, ...]) -> tuple[str, list[str]]:
    return " ".join(tokens), [intern(token.lower()) for token in tokens]


def _mention(line: Line) -> Mention:
    sentence, tokens = _from_tokens(line.token) if line.token else (line.text, tokenize(line.text)[0])
    return Mention(sentence, tokens, _argument(line.h, line), _argument(line.t, line), line.relation, line.document)


def _argument(span: Span, line: Line) -> Argument:
    start, end = span.pos
    length = len(line.token or line.text)
    words = " ".join(line.token[start:end]) if line.token else line.text[start:end]
    if not (0 <= start < end <= length and words.strip()):
        raise ValueError(
            f"pos {[start, end]} covers no word of the {length} {'tokens' if line.token else 'characters'}"
        )
    if not line.token:
        _, starts, ends = tokenize(line.text)
        start, end = bisect_right(ends, start), bisect_left(starts, end)
    return Argument(span.id or span.name or words.strip(), start, end, span.type)
