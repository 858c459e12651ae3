"""The settings of a run. Each is an option of the command line and a key of the configuration file."""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ByteSize, ConfigDict, Field, ValidationError

from efire.errors import InputError
from efire.settings.evidence import PlusOptions
from efire.settings.names import NameOptions
from efire.settings.reading import ReadOptions

MethodName = Literal["efire-plus", "efire", "efire-1s", "efire-2s", "chen", "max", "sum", "noisy-or"]
Model = TypeVar("Model", bound=BaseModel)


class Settings(PlusOptions, NameOptions, ReadOptions):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    method: MethodName = Field(
        "efire-plus",
        description="how facts are chosen. efire-plus weighs all the evidence, and suits most uses. efire, efire-1s, "
        "efire-2s and chen are the paper's methods. max, sum and noisy-or only rank, and resolve no conflict",
    )
    alpha: float = Field(0.05, gt=0, lt=1, description="α: how much an unsure mention adds to redundancy")
    epsilon: float = Field(0.5, ge=0, description="ε: the redundancy score above which a decision is easy")
    top_k: int = Field(3, ge=1, description="how many of a mention's best relations may be candidates")
    candidate_floor: float = Field(0.1, ge=0, le=1, description="the least score of a candidate")
    time_limit: float | None = Field(None, gt=0, description="seconds for the ILP (default: 60, more on large input)")
    memory_limit: ByteSize | None = Field(
        None, ge=100_000_000, description="memory for SQL, such as 1GB; the rest spills"
    )
    threads: int | None = Field(None, ge=1, description="threads to use (default: one a core)")


def validated(model: type[Model], values: dict[str, Any], where: str = "") -> Model:
    """Build a model from a user's values, reporting all their faults together."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc']))}"
            + ("" if fault["type"] == "missing" else f" = {fault['input']!r}")
            + f": {fault['msg']}"
            for fault in error.errors()
        ]
        raise InputError(where + "; ".join(faults)) from None
