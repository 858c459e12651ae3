"""Sentences with their entities and relations, in SpERT's format."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, model_validator

from efire.errors import InputError
from efire.extractors.records import read_records
from efire.text.corpus import Name


class Span(BaseModel):
    type: Name
    start: int
    end: int


class Link(BaseModel):
    type: Name
    head: int
    tail: int


class Annotated(BaseModel):
    tokens: list[str] = Field(min_length=1)
    entities: list[Span]
    relations: list[Link]

    @model_validator(mode="after")
    def _points_inside(self) -> Self:
        for span in self.entities:
            if not 0 <= span.start < span.end <= len(self.tokens):
                raise ValueError(f"the span {[span.start, span.end]} covers no word of the {len(self.tokens)} tokens")
        for link in self.relations:
            if not (0 <= link.head < len(self.entities) and 0 <= link.tail < len(self.entities)):
                raise ValueError(f"{link.type} joins {link.head} and {link.tail} of {len(self.entities)} entities")
        return self


FORM = (
    "A line holds `tokens`, `entities` (each with `type`, and `start` and `end` in tokens) "
    "and `relations` (each with `type`, and `head` and `tail` as places in `entities`)."
)


def read_annotated(path: Path) -> list[Annotated]:
    sentences = list(read_records(path, Annotated, FORM))
    if sum(bool(sentence.relations) for sentence in sentences) < 3:
        raise InputError(f"{path} has too little to learn from. It needs three sentences with a relation.")
    return sentences
