"""Sentences with facts among several of their entities, in the format of the drug combinations corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from efire.engine.source import suffix_of
from efire.extractors.records import read_records
from efire.text.corpus import Name
from efire.text.documents import RECORDS, Document, holds_pairs, read_documents

MEMBER = "member"
FORM = (
    "A line holds `sentence`, `spans` (each with `start` and `end` in characters) and `rels` (each with `class`, "
    "`spans` as places in the line's `spans`, and `roles` if they differ)."
)


class _Span(BaseModel):
    start: int
    end: int


class _Fact(BaseModel):
    relation: Name = Field(validation_alias="class")
    spans: list[int] = Field(min_length=2)
    roles: list[Name] = []


class _Context(BaseModel):
    paragraph: str = ""


class Labelled(BaseModel):
    spans: list[_Span]
    rels: list[_Fact]

    @model_validator(mode="after")
    def _points_inside(self) -> Self:
        for fact in self.rels:
            if not all(0 <= place < len(self.spans) for place in fact.spans):
                raise ValueError(f"{fact.relation} joins {fact.spans} of {len(self.spans)} spans")
            fact.roles = fact.roles or [MEMBER] * len(fact.spans)
            if len(fact.roles) != len(fact.spans):
                raise ValueError(f"{fact.relation} has {len(fact.spans)} spans and {len(fact.roles)} roles")
        return self


@dataclass
class Excerpt(Document):
    """One sentence, and the paragraph that it was taken from."""

    paragraph: str = ""


def read_excerpts(path: Path, name: str = "") -> Iterator[Document]:
    if suffix_of(path) not in RECORDS or holds_pairs(path):
        yield from read_documents(path, name)
        return
    for document, line in zip(read_documents(path, name), read_records(path, _Context, FORM), strict=True):
        whole: dict[str, Any] = {"bounds": [(0, len(document.text))], "paragraph": line.paragraph}
        yield Excerpt(**vars(document) | whole) if line.paragraph else document
