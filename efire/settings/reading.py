"""The settings that say how input is read."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator

from efire.settings.fields import MENTION_FIELDS

ScoreKind = Literal[
    "auto", "probability", "independent", "percent", "logits", "independent-logits", "log-probability", "ignore"
]
# `triples` is the key of a record that holds its list of them.
_FIELDS = (*MENTION_FIELDS, "triples")


class ReadOptions(BaseModel):
    column: tuple[str, ...] = Field(
        (), description="FIELD=COLUMN, such as subject=entity1; for a file with no header, such as subject=1"
    )
    scores: ScoreKind = Field("auto", description="what the scores are")
    unscored: float = Field(0.75, gt=0, le=1, description="the score of a row that has none")
    normalize: bool = Field(False, description="merge names that differ only in case, underscores or spacing")
    skip_bad_rows: bool = Field(False, description="go on past bad rows, and list them in skipped.csv")

    @field_validator("column", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return [f"{field}={column}" for field, column in given.items()]
        return [given] if isinstance(given, str) else given

    @field_validator("column")
    @classmethod
    def _one_field_each(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        pairs = tuple(pair for each in given for pair in re.split(r",\s*(?=\w+=)", each))
        for field, equals, _ in (pair.partition("=") for pair in pairs):
            if field not in _FIELDS or not equals:
                raise ValueError(f"write FIELD=COLUMN, where FIELD is one of {', '.join(_FIELDS)}")
        return pairs
