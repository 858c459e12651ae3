"""The weights of the terms, as plain data that a later run can be given."""

import json
from pathlib import Path
from typing import Annotated, Literal, Self, TypedDict

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from efire.engine.database import Arrays, Database
from efire.engine.source import Source
from efire.engine.steps import Info, Work, step
from efire.errors import InputError
from efire.evidence.terms import INTERCEPT, TERMS
from efire.solver.arrays import Weights

Weight = Annotated[float, Field(ge=-1000, le=1000)]


def chance(log_odds: Weights) -> Weights:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


class ModelReport(TypedDict, total=False):
    calibration: Info


class Model(BaseModel):
    """log-odds = intercept + Σ weight × term + the intercept of each of the fact's traits (sql/evidence/traits.sql)."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format_version: Literal[1] = 1
    judged_by: Literal["labels", "kb"]
    judgements: int
    intercept: Weight
    weights: dict[str, Weight] = Field(min_length=1)
    traits: dict[str, dict[str, Weight]] = {}

    def scaled(self, factors: Weights, intercept: float) -> Self:
        """With each weight times its factor. Rounding keeps the last digits of a fit out of the result."""
        weights = {name: round(float(self.weights[name] * by), 4) for name, by in zip(TERMS, factors, strict=True)}
        return self.model_copy(update={"weights": weights, "intercept": round(float(intercept), 4)})

    @property
    def is_labelled(self) -> bool:
        return self.judged_by == "labels" and self.judgements > 0

    def rescaled(self, log_odds: float) -> float:
        """Default log-odds on the scale of a model from the KB, which has learnt only a slope and a level."""
        if self.judged_by != "kb":
            return log_odds
        shared = self.weights.keys() & TERMS.keys()
        slope = float(np.median([self.weights[name] / TERMS[name].weight for name in shared] or [1]))
        return self.intercept + slope * (log_odds - INTERCEPT)

    def summary(self) -> ModelReport:
        return {"calibration": {"judged_by": self.judged_by, "judgements": self.judgements}}

    def save(self, folder: Path) -> None:
        (folder / "model.json").write_text(self.model_dump_json(indent=2) + "\n", "utf-8")

    def terms(self, db: Database, values: Arrays) -> Arrays:
        """The weighted terms that any triple has. A term that came after the model was learnt has no say in it."""
        weighted = {name: self.weights.get(name, 0) * column + 0.0 for name, column in values.items() if column.any()}
        base = np.full(db.value("SELECT count(*) FROM standings"), self.intercept)
        if self.traits:
            db.run("evidence/traits")
            db.run("evidence/intercepts", traits=json.dumps(self.traits))
            ids, shift = db.arrays("FROM intercepts").values()
            base[ids] += shift
        return {"base": base, **weighted}


UNCALIBRATED = Model(
    judged_by="labels", judgements=0, intercept=INTERCEPT, weights={name: term.weight for name, term in TERMS.items()}
)


def load_model(path: Path) -> Model:
    return Model.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))


@step(writes="model.json", summarised=True)
def read_model(work: Work, source: Source) -> ModelReport:
    """Check a user's model, and write it as model.json."""
    if source.path is None:
        raise InputError("A model is a file, not a DataFrame. Give the path of a calibrated run's model.json.")
    try:
        model = load_model(source.path)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"{source.name} is not a model of efire-plus: {' '.join(map(str, fault['loc']))} {fault['msg']}. "
            "Give the model.json of a calibrated run."
        ) from None
    if changed := sorted(model.weights.keys() ^ TERMS.keys()):
        work.note(
            f"The evidence has changed since {source.name} was learnt ({', '.join(changed):.200}), and the model uses "
            "only the terms that both know. Learn it again: give its labels to --labels."
        )
    model.save(work.folder)
    return model.summary()
