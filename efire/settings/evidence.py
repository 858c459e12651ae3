"""The settings of efire-plus."""

from pydantic import BaseModel, Field


class PlusOptions(BaseModel):
    keep_doubtful: bool = Field(False, description="efire-plus: put the doubtful candidates among the facts")
    screen: bool = Field(True, description="efire-plus: reject placeholders, and discount what an LLM made up")
    closed_schema: bool = Field(False, description="efire-plus: reject relations that no schema, constraint or KB has")
    votes: bool = Field(True, description="efire-plus: count one vote a source, and repeats in a document for less")
    min_sources: int = Field(1, ge=1, description="efire-plus: reject what fewer sources, or else files, give")
    hierarchies: bool = Field(True, description="efire-plus: demote a container that is off an entity's chain")
    contains: tuple[str, ...] = Field((), description="efire-plus: a hierarchy whose subject contains its object")
    part_of: tuple[str, ...] = Field((), description="efire-plus: a hierarchy whose subject is in its object")
    soft_constraints: bool = Field(True, description="efire-plus: let strong evidence outweigh a learnt constraint")
    context: bool = Field(True, description="efire-plus: weigh a fact by its entities' other facts, the KB's too")
    plausibility: bool = Field(
        True, description="efire-plus: learn what facts look like from the KB and the surest ones"
    )
    weak_mentions: bool = Field(True, description="efire-plus: let scores under the default floor make a candidate")
    rules: bool = Field(True, description="efire-plus: share evidence and suggest facts by rules mined from the KB")
    pooling: bool = Field(True, description="efire-plus: merge the spellings of one date, number or quantity")
    calibrate: bool = Field(True, description="efire-plus: learn probabilities from the labels, or else the KB")
    min_precision: float | None = Field(
        None, gt=0, lt=1, description="efire-plus: keep the most facts of which this share is expected to be right"
    )
