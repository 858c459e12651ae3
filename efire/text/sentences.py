"""Read plain text or JSON Lines as sentences with their entities."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field

from efire.errors import InputError
from efire.text.corpus import Argument, Name, parse, read_lines
from efire.text.matcher import Matcher

TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
CLOSING = r"""[.!?。！？]['"’”)\]]*"""  # noqa: RUF001
ENDS_SENTENCE = re.compile(CLOSING + r"\s*$")
BOUNDARY = re.compile(CLOSING + r"(?:\s+|(?<=[。！？]))")  # noqa: RUF001
ABBREVIATION = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Rev|Lt|Col|No|vs)\.$")


class Sentence(NamedTuple):
    """Its entities span characters."""

    document: str
    text: str
    entities: list[Argument]


class GivenSpan(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    start: int = Field(validation_alias=AliasChoices("start", AliasPath("pos", 0)))
    end: int = Field(validation_alias=AliasChoices("end", AliasPath("pos", 1)))
    id: Name | None = None
    type: str | None = Field(None, validation_alias=AliasChoices("type", "label"))


class Passage(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: str = Field(validation_alias=AliasChoices("text", "sentence", "sent"))
    document: str | None = Field(None, validation_alias=AliasChoices("document", "id"))
    entities: list[GivenSpan] | None = Field(None, validation_alias=AliasChoices("entities", "spans", "ents"))


def read_sentences(path: Path, matcher: Matcher) -> Iterator[Sentence]:
    kind = Path(path.name.lower().removesuffix(".gz")).suffix
    if kind in TABLES:
        raise InputError(f"{path} is a table. Give plain text, or JSON Lines with the field `text`.")
    is_json = kind in (".jsonl", ".ndjson", ".json")
    for number, line in read_lines(path) if is_json else _paragraphs(path):
        try:
            passage = parse(Passage, line) if is_json else Passage(text=line)
            entities = _entities(passage, matcher)
        except ValueError as error:
            raise InputError(
                f"{path}, line {number}: {error}. A line is a JSON object with `text` and, if you have them, "
                "`entities` that each hold `start` and `end`."
            ) from None
        yield from _split(passage.document or f"{path.name}:{number}", passage.text, entities)


def _paragraphs(path: Path) -> Iterator[tuple[int, str]]:
    """Wrapped lines are joined up to one that ends a sentence. If none does before a blank line, each stands alone."""
    pending: list[tuple[int, str]] = []
    for number, line in read_lines(path):
        if pending and number > pending[-1][0] + 1:
            yield from pending
            pending = []
        pending.append((number, line.strip()))
        if ENDS_SENTENCE.search(line) and not ABBREVIATION.search(line.rstrip()[-8:]):
            yield pending[0][0], " ".join(text for _, text in pending)
            pending = []
    yield from pending


def _entities(passage: Passage, matcher: Matcher) -> list[Argument]:
    if passage.entities is None:
        return matcher.find(passage.text)
    found = []
    for span in passage.entities:
        name = passage.text[span.start : span.end].rstrip()
        if not (name and 0 <= span.start < span.end <= len(passage.text)):
            raise ValueError(f"the span {[span.start, span.end]} covers no word of the {len(passage.text)} characters")
        found.append(Argument(span.id or matcher.link(name.strip()), span.start, span.start + len(name), span.type))
    return found


def _split(document: str, text: str, entities: list[Argument]) -> Iterator[Sentence]:
    """A full stop ends no sentence inside a name, after an abbreviation or before a small letter."""
    inside = {place for entity in entities for place in range(entity.start + 1, entity.end)}
    cuts = [0]
    for stop in BOUNDARY.finditer(text):
        abbreviated = ABBREVIATION.search(text, max(stop.start() - 6, 0), stop.start() + 1)
        if not (stop.end() in inside or abbreviated or text[stop.end() : stop.end() + 1].islower()):
            cuts.append(stop.end())
    held = defaultdict(list)
    for entity in entities:
        index = bisect_right(cuts, entity.start) - 1
        held[index].append(entity._replace(start=entity.start - cuts[index], end=entity.end - cuts[index]))
    cuts.append(len(text))
    for index, found in held.items():
        yield Sentence(document, text[cuts[index] : cuts[index + 1]].rstrip(), found)
