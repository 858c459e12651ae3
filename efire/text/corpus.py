"""Corpora in OpenNRE's format: a line for each sentence and ordered pair of entities in it."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from sys import intern
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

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
    # The tokens in their own case, if the corpus gave them.
    words: tuple[str, ...] = ()
    # The sentence as a span of spaCy's, if it has been parsed.
    parse: Any = None
    # The sentence to show, if it differs.
    quoted: str = ""

    @property
    def pair(self) -> tuple[str, str]:
        return self.head.entity, self.tail.entity

    def characters(self, argument: Argument) -> tuple[int, int]:
        """Where an argument stands in `sentence`."""
        starts, ends = word_offsets(self.words) if self.words else tokenize(self.sentence)[1:]
        return starts[argument.start], ends[argument.end - 1]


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
    document: str | None = Field(None, validation_alias=AliasChoices("document", "id"))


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


@contextmanager
def skipping(faults: list[str] | None) -> Iterator[None]:
    """Given a list, bad input ends only this block, and is added to the list."""
    try:
        yield
    except InputError as error:
        if faults is None:
            raise
        faults.append(str(error))


def skipped_notes(faults: list[str] | None) -> list[str]:
    first, rest = (faults or [])[:5], (faults or [])[5:]
    return [f"Skipped: {fault}" for fault in first] + [f"Skipped {len(rest):,} more lines or files."] * bool(rest)


@contextmanager
def record_at(path: Path, number: int, faults: list[str] | None) -> Iterator[None]:
    """Around the reading of a document from a line of JSON."""
    with skipping(faults):
        try:
            yield
        except ValueError as error:
            raise InputError(
                f"{path}, line {number}: {error}. A line is a JSON object with `text` and, if you have them, "
                "`entities` that each hold `start` and `end`."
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
def word_offsets(words: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """The characters at which words start and end, once spaces join them."""
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    return starts[:-1], [start - 1 for start in starts[1:]]


def in_tokens(argument: Argument, starts: Sequence[int], ends: Sequence[int]) -> Argument:
    """From a span of characters to one of the tokens that it touches."""
    entity, start, end, entity_type = argument
    return Argument(entity, bisect_right(ends, start), bisect_left(starts, end), entity_type)


@lru_cache(maxsize=16)
def _from_tokens(tokens: tuple[str, ...]) -> tuple[str, list[str]]:
    return " ".join(tokens), [intern(token.lower()) for token in tokens]


def _mention(line: Line) -> Mention:
    sentence, tokens = _from_tokens(line.token) if line.token else (line.text, tokenize(line.text)[0])
    head, tail = _argument(line.h, line), _argument(line.t, line)
    return Mention(sentence, tokens, head, tail, line.relation, line.document, line.token)


def _argument(span: Span, line: Line) -> Argument:
    start, end = span.pos
    length = len(line.token or line.text)
    words = " ".join(line.token[start:end]) if line.token else line.text[start:end]
    if not (0 <= start < end <= length and words.strip()):
        raise ValueError(
            f"pos {[start, end]} covers no word of the {length} {'tokens' if line.token else 'characters'}"
        )
    argument = Argument(span.id or span.name or words.strip(), start, end, span.type)
    return argument if line.token else in_tokens(argument, *tokenize(line.text)[1:])
