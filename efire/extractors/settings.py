"""The settings of alignment and training, and the requests that hold them."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from efire.extractors.registry import Seeded, Training
from efire.settings import Settings
from efire.settings.cache import CacheOptions

ENTAILMENT_MODEL = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
ModelName = Literal["maxent", "cnn", "pcnn", "cnn-att", "pcnn-att"]


class TrainingOptions(Seeded):
    epochs: int = Field(8, ge=1, description="passes over the corpus, for the neural models")
    word_vectors: Path | None = Field(None, description="pretrained vectors for them, in GloVe's text format")


class TrainSettings(TrainingOptions, Training):
    model: ModelName = Field("maxent", description="the kind of extractor")


class AlignJob(Settings, Seeded):
    text: list[Path] = Field(min_length=1, description="plain text or JSON Lines: files, folders or globs")
    kb: list[Path] = Field(min_length=1, description="the knowledge base that labels the text")
    entities: list[Path] = Field([], description="further entities: a name a line (.txt), or a table of name, id, type")
    na_ratio: float = Field(2, gt=0, description="the most NA mentions to train on for each mention of a fact")
    test_share: float = Field(0.2, ge=0, lt=1, description="the share of the entity pairs to hold out")
    out: Path = Field(Path("corpus"), description="the folder for the corpus")


class StepSettings(Settings, TrainSettings):
    """For a `Runner` whose steps train an extractor."""


class TextJob(CacheOptions, AlignJob, TrainSettings):
    test_share: float = Field(0, ge=0, lt=1, description="hold out this share of the pairs, and score on them alone")
    constraints: list[Path] = Field([], description="constraints of your own")
    gold: Path | None = Field(None, description="true facts, to score the result against")
    labels: list[Path] = Field([], description="facts marked right or wrong, which the run honours")
    out: Path = Field(Path("out"), description="the folder for the result")
