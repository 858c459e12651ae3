"""The settings of alignment and training, and the requests that hold them."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from efire.errors import InputError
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
    text: list[Path] = Field(
        min_length=1, description="text, Markdown, HTML, PDF or JSON Lines: files, folders or globs"
    )
    kb: list[Path] = Field(min_length=1, description="the knowledge base that labels the text")
    entities: list[Path] = Field([], description="further entities: a name a line (.txt), or a table of name, id, type")
    na_ratio: float = Field(2, gt=0, description="the most NA mentions to train on for each mention of a fact")
    test_share: float = Field(0.2, ge=0, lt=1, description="the share of the entity pairs to hold out")
    out: Path = Field(Path("corpus"), description="the folder for the corpus")


class StepSettings(Settings, TrainSettings):
    """For a `Runner` whose steps train an extractor."""


class ExtractorOptions(Seeded):
    extractor: list[str] = Field([], description="an extractor's name, or a trained model's file (default: what fits)")
    seeds: list[Path] = Field([], description="a few true facts of each relation, to find more like")
    spacy_model: str = Field("en_core_web_sm", description="the spaCy model of the text's language, by name or folder")
    entailment_model: str = Field(ENTAILMENT_MODEL, description="the model for zero-shot, by name or folder")
    relation_groups: int | None = Field(None, ge=1, description="cluster open relations into this many")
    questions: int = Field(30, ge=1, description="how many facts label-propagation asks about")


class LanguageModelOptions(Seeded):
    llm: str | None = Field(None, description="an OpenAI-compatible address to send the text to; key: $EFIRE_LLM_KEY")
    llm_model: str | None = Field(None, description="the model to ask there")
    llm_samples: int = Field(1, ge=1, le=100, description="answers to each passage; 1 scores by log-probabilities")
    llm_concurrency: int = Field(4, ge=1, le=256, description="requests at a time")
    llm_budget: int = Field(1_000_000, ge=1, description="the most tokens that a run may spend")
    llm_timeout: float = Field(120, gt=0, description="seconds to wait for an answer")

    @field_validator("llm")
    @classmethod
    def _holds_no_secret(cls, address: str | None) -> str | None:
        """The error does not quote it."""
        if address is not None and not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s@?#]*)?", address):
            raise InputError(
                "--llm is an address such as http://localhost:8080/v1, with no user, password or query, since it is "
                "recorded with the run. Put the key in the environment variable EFIRE_LLM_KEY."
            )
        return address


class TextJob(CacheOptions, AlignJob, TrainSettings, ExtractorOptions, LanguageModelOptions):
    kb: list[Path] = Field([], description="a knowledge base: it labels the text, and constraints are learnt from it")
    test_share: float = Field(0, ge=0, lt=1, description="hold out this share of the pairs, and score on them alone")
    constraints: list[Path] = Field([], description="a schema, whose relations are looked for, or other constraints")
    gold: Path | None = Field(None, description="true facts, to score the result against")
    labels: list[Path] = Field([], description="facts marked right or wrong, which the run honours")
    merges: list[Path] = Field([], description="a table of kind, name, other, same: your verdicts on names")
    out: Path = Field(Path("out"), description="the folder for the result")

    @property
    def other_inputs(self) -> list[Path]:
        single = [path for path in (self.gold, self.word_vectors) if path]
        return [*self.kb, *self.entities, *self.seeds, *self.constraints, *self.labels, *self.merges, *single]
