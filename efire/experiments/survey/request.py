"""The options of `efire survey`."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from efire.extractors.registry import Seeded
from efire.settings.cache import CacheOptions


class Survey(CacheOptions, Seeded):
    data: Path = Field(description="the folder that holds the benchmarks' folders, or their parents")
    row: list[str] = Field([], description="the rows to measure, by name or as a pattern such as '*-kernel'")
    split: Literal["dev", "test"] = Field("test", description="the split to score on")
    sample: int | None = Field(None, ge=10, description="use at most this many lines of each file, for a quick look")
    out: Path = Field(Path("survey"), description="the folder for the table")
