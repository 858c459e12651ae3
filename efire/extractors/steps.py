"""Training and extraction as steps, which a flow can cache."""

from typing import Any

from efire.engine.source import Source, file_digest
from efire.engine.steps import SETTING, Output, Work, step
from efire.extractors import base, extraction
from efire.extractors.registry import settings_for
from efire.extractors.settings import ModelName, TrainSettings

MODEL, MENTIONS = "model.safetensors", "extracted.parquet"


def source_in(output: Output[Any], name: str) -> Source:
    """A step's file as the input of another, whose cache key then depends on that file alone."""
    return Source(name, file_digest(output.folder / name), output.folder / name)


@step(writes=MODEL)
def train(
    work: Work,
    corpus: Source,
    word_vectors: list[Source],
    *,
    model: ModelName = SETTING,
    epochs: int = SETTING,
    seed: int = SETTING,
) -> None:
    """Train an extractor on a labelled corpus."""
    vectors = word_vectors[0].path if word_vectors else None
    settings = TrainSettings(model=model, epochs=epochs, seed=seed, word_vectors=vectors)
    base.train(corpus.file, work.folder / MODEL, settings, work.progress)


@step(writes=MODEL)
def train_by_name(work: Work, corpus: Source, name: str, options: dict[str, Any], word_vectors: list[Source]) -> None:
    """Train any extractor, with those of the options that it has."""
    own = type(settings_for(name)).model_fields
    given = {option: value for option, value in options.items() if option in own}
    given |= {"word_vectors": word_vectors[0].path} if word_vectors else {}
    base.train(corpus.file, work.folder / MODEL, settings_for(name, **given), work.progress)


@step(reads=MODEL, writes="extracted")
def extract(work: Work, corpus: Source) -> None:
    """Score every relation for each pair of entities in each sentence."""
    extraction.extract(corpus.file, work.file(MODEL), work.folder / MENTIONS)
