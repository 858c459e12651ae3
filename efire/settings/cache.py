"""Where the flows keep finished steps."""

import os
from pathlib import Path

from pydantic import BaseModel, ByteSize, ConfigDict, Field


class CacheOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    cache: Path | None = Field(None, description="the flow's cache folder (default: $EFIRE_CACHE or ~/.cache/efire)")
    cache_limit: ByteSize = Field(ByteSize(10**10), description="the most bytes that the cache keeps, such as 10GB")

    @property
    def cache_folder(self) -> Path:
        default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "efire")
        return Path(self.cache or os.environ.get("EFIRE_CACHE") or default).expanduser().absolute()
