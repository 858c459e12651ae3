"""The settings that say how input is read."""

from pydantic import BaseModel, Field


class ReadOptions(BaseModel):
    unscored: float = Field(0.75, gt=0, le=1, description="the score of a row that has none")
