"""Read plain text or JSON Lines as sentences with their entities."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field

from efire.errors import InputError
from efire.text.corpus import Argument, Name, parse, read_lines, record_at
from efire.text.matcher import Matcher

# Beyond these it is a list or a table, not a sentence, and its pairs would grow with the square of its length.
MAX_NAMES = 40
MAX_CHARACTERS = 3000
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
    # Where it begins in its document, and its span of spaCy's if that has been parsed.
    start: int = 0
    parse: Any = None

    @property
    def is_list(self) -> bool:
        return len(self.entities) > MAX_NAMES or len(self.text) > MAX_CHARACTERS

    @property
    def quoted(self) -> str:
        """As in "She [Ada Lovelace] left". Neither a reader nor the evidence could else see a fact's names in it."""
        text = self.text
        first = {each.entity: each.end for each in sorted(self.entities, key=lambda each: -each.end)}
        for name, end in sorted(first.items(), key=lambda each: -each[1]):
            text = text if name in " ".join(self.text.split()) else f"{text[:end]} [{name}]{text[end:]}"
        return text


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


def read_sentences(path: Path, matcher: Matcher, faults: list[str] | None = None) -> Iterator[Sentence]:
    kind = Path(path.name.lower().removesuffix(".gz")).suffix
    if kind in TABLES:
        raise InputError(f"{path} is a table. Give plain text, or JSON Lines with the field `text`.")
    is_json = kind in (".jsonl", ".ndjson", ".json")
    for number, line in read_lines(path) if is_json else paragraphs(read_lines(path)):
        with record_at(path, number, faults):
            passage = parse(Passage, line) if is_json else Passage(text=line)
            entities = _entities(passage, matcher)
            document, bounds = passage.document or f"{path.name}:{number}", sentence_bounds(passage.text, entities)
            yield from (each for each in split(document, passage.text, entities, bounds) if each.entities)


def nearest_pairs(entities: list[Argument]) -> list[tuple[Argument, Argument]]:
    """Each ordered pair of entities. One that is named twice is taken where it is nearest the other."""
    nearest: dict[tuple[str, str], tuple[Argument, Argument]] = {}
    for head, tail in sorted(permutations(entities, 2), key=lambda pair: abs(pair[0].start - pair[1].start)):
        if head.entity != tail.entity:
            nearest.setdefault((head.entity, tail.entity), (head, tail))
    return list(nearest.values())


def paragraphs(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Wrapped lines are joined up to one that ends a sentence. If none does before a blank line, each stands alone."""
    pending: list[tuple[int, str]] = []
    for number, line in lines:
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


def sentence_bounds(text: str, entities: list[Argument]) -> list[tuple[int, int]]:
    """A full stop ends no sentence inside a name, after an abbreviation or before a small letter."""
    inside = {place for entity in entities for place in range(entity.start + 1, entity.end)}
    cuts = [0]
    for stop in BOUNDARY.finditer(text):
        abbreviated = ABBREVIATION.search(text, max(stop.start() - 6, 0), stop.start() + 1)
        if not (stop.end() in inside or abbreviated or text[stop.end() : stop.end() + 1].islower()):
            cuts.append(stop.end())
    return [(start, end) for start, end in pairwise([*cuts, len(text)]) if start < end]


def split(document: str, text: str, entities: list[Argument], bounds: list[tuple[int, int]]) -> Iterator[Sentence]:
    """An entity that runs past the end of a sentence is in none."""
    starts, held = [start for start, _ in bounds], defaultdict(list)
    for entity in entities:
        start, end = bounds[max(bisect_right(starts, entity.start) - 1, 0)]
        if start <= entity.start and entity.end <= end:
            held[start].append(entity._replace(start=entity.start - start, end=entity.end - start))
    for start, end in bounds:
        yield Sentence(document, text[start:end].rstrip(), held[start], start)
