"""The request for experiments, and the data sets that it names."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from efire.errors import InputError
from efire.extractors.settings import ModelName, TrainingOptions
from efire.job import Job
from efire.settings import validated
from efire.settings.cache import CacheOptions
from efire.settings.config import read_config

CONFIG = "efire.toml"
FILE_NAMES = {
    "mentions": "mentions.*",
    "train": "train.jsonl*",
    "test": "test.jsonl*",
    "kb": "*kb.*",
    "constraints": "constraints.*",
    "gold": "*gold.*",
}


class Experiments(CacheOptions, TrainingOptions):
    sets: list[Path] = Field(min_length=1, description="data sets: folders, or TOML files of the options of run")
    kb: list[Path] = Field([], description="a knowledge base, in place of each set's own")
    constraints: list[Path] = Field([], description="constraints, in place of each set's own")
    gold: Path | None = Field(None, description="true facts, in place of each set's own")
    model: list[ModelName] = Field([], description="extractors for a set of text (default: maxent and pcnn)")
    baseline: list[Literal["cnn-att", "pcnn-att", "none"]] = Field(
        [], description="attention models to compare with on a set of text (default: cnn-att and pcnn-att)"
    )
    epsilon: list[Annotated[float, Field(ge=0)]] = Field(
        [0.4, 0.5, 0.7, 0.9, 1.0, 1.2, 1.4, 1.6], min_length=1, description="the values of ε to try"
    )
    out: Path = Field(Path("experiments"), description="the folder for the report")

    def extractors(self) -> tuple[list[ModelName], list[ModelName]]:
        """Those that give scores, and the baselines. The defaults leave out the neural ones if they cannot run."""
        neural = find_spec("torch") is not None
        models: list[ModelName] = self.model or (["maxent", "pcnn"] if neural else ["maxent"])
        baselines = self.baseline or (["cnn-att", "pcnn-att"] if neural else [])
        return models, [each for each in baselines if each != "none"]


class DataSet(Job):
    """A run's request, in which a labelled corpus may stand for the mentions."""

    mentions: list[Path] = []  # noqa: RUF012
    train: Path | None = None
    test: Path | None = None


def find_sets(request: Experiments) -> dict[str, DataSet]:
    sets = {}
    for path in request.sets:
        config = path / CONFIG if path.is_dir() else path
        values = _named_files(path) if path.is_dir() and not config.exists() else read_config(config, DataSet)
        values |= {role: given for role in ("kb", "constraints", "gold") if (given := getattr(request, role))}
        data = validated(DataSet, values, f"{path}: ")
        if not (data.gold if data.mentions else data.train and data.test):
            raise InputError(f"{path} is no data set. It needs mentions.* and gold.*, or train.jsonl and test.jsonl.")
        name = path.absolute().parent.name if path.name == CONFIG else path.resolve().name.removesuffix(".toml")
        sets[str(path) if name in sets else name] = data
    return sets


def _named_files(folder: Path) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for role, pattern in FILE_NAMES.items():
        paths = sorted(folder.glob(pattern))
        if len(paths) > 1:
            raise InputError(f"{folder} has both {paths[0].name} and {paths[1].name}. Name its files in {CONFIG}.")
        if paths:
            found[role] = paths[0] if role in ("train", "test", "gold") else paths
    return found
