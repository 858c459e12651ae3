"""The settings that say how names are merged."""

from typing import Literal

from pydantic import BaseModel, Field

MergeMode = Literal["off", "safe", "eager"]


class NameOptions(BaseModel):
    merge: MergeMode = Field("safe", description="efire-plus: how readily names of one thing are merged")
