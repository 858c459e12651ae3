"""A whole request: the files to read, the settings, and where the result goes."""

import os
from pathlib import Path

from pydantic import BaseModel, ByteSize, ConfigDict, Field

from efire.read.sources import Inputs, Source, sources
from efire.settings import Settings


class CacheOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    cache: Path | None = Field(None, description="the flow's cache folder (default: $EFIRE_CACHE or ~/.cache/efire)")
    cache_limit: ByteSize = Field(ByteSize(10**10), description="the most bytes that the cache keeps, such as 10GB")

    @property
    def cache_folder(self) -> Path:
        default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "efire")
        return Path(self.cache or os.environ.get("EFIRE_CACHE") or default).expanduser().absolute()


class Job(CacheOptions, Settings, Inputs):
    out: Path = Field(Path("out"), description="the folder for the result")

    @property
    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.model_fields})

    def sources(self) -> dict[str, list[Source]]:
        return {role: sources(getattr(self, role)) for role in Inputs.model_fields}


def run_directly(job: Job) -> None:
    """Without Prefect and without a cache."""
    from efire.pipeline import run_pipeline
    from efire.progress import WatchedRunner
    from efire.publish import publishing
    from efire.scratch import scratch_folder

    given = job.sources()
    with publishing(job.out) as folder, scratch_folder(folder.parent) as scratch:
        run_pipeline(WatchedRunner(job.settings, scratch), given, folder)
