"""What every extractor offers, and how one is trained, saved and loaded. A new kind is a class and a line in MODELS."""

import json
import logging
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from efire.engine.writing import replacing
from efire.errors import EfireError, InputError
from efire.extractors.settings import ModelName, TrainSettings
from efire.text.corpus import Mention, read_corpus

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
MODELS: dict[ModelName, str] = {
    "maxent": "maxent:MaxEnt",
    "cnn": "neural:Convolutional",
    "pcnn": "neural:Convolutional",
    "cnn-att": "neural:Attentive",
    "pcnn-att": "neural:Attentive",
}

Matrix = NDArray[np.float32]
Report = Callable[[float], None]


class Parameters(NamedTuple):
    """All that a trained model holds, as plain data: a model file can run no code."""

    arrays: dict[str, NDArray[Any]]
    names: dict[str, Any]


class Extractor(Protocol):
    relations: list[str]

    @classmethod
    def train(cls, mentions: Sequence[Mention], settings: TrainSettings, report: Report) -> Self: ...

    @classmethod
    def restore(cls, parameters: Parameters) -> Self: ...

    def parameters(self) -> Parameters: ...

    def distributions(self, mentions: Sequence[Mention]) -> Matrix:
        """A row for each mention, a column for each of `relations`. Rows sum to 1."""


@runtime_checkable
class PairRanker(Protocol):
    """An extractor that also judges a pair from all its sentences together."""

    def rank_pairs(self, mentions: Sequence[Mention]) -> tuple[list[tuple[str, str]], Matrix]: ...


def extractor_class(model: ModelName) -> type[Extractor]:
    module, name = MODELS[model].split(":")
    try:
        found: type[Extractor] = getattr(import_module(f"efire.extractors.{module}"), name)
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        raise EfireError(f"{model} needs PyTorch. In efire's checkout, run: pip install '.[neural]'") from None
    return found


def train(corpus: Path, out: Path, settings: TrainSettings, report: Report = lambda share: None) -> None:
    """Train on a labelled corpus, and save the model as one safetensors file."""
    kind = extractor_class(settings.model)
    if settings.word_vectors and settings.model == "maxent":
        raise InputError("maxent has no use for word vectors. Leave them out, or choose a neural model.")
    mentions = list(read_corpus(corpus, labelled=True))
    relations = {mention.relation for mention in mentions}
    if len(relations) < 2 or len({mention.pair for mention in mentions}) < 2:
        raise InputError(
            f"{corpus} has too little to learn from. It needs two pairs and two labels, of which NA may be one."
        )
    logger.info("Training %s on %s mentions with %d labels", settings.model, f"{len(mentions):,}", len(relations))
    with replacing(out, [corpus, settings.word_vectors]) as draft:
        arrays, names = kind.train(mentions, settings, report).parameters()
        header = {"format_version": FORMAT_VERSION, "model": settings.model, "names": names}
        draft.write_bytes(save(arrays, {"efire": json.dumps(header)}))


def load(path: Path) -> Extractor:
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()["efire"])
            if header["format_version"] != FORMAT_VERSION:
                raise InputError(f"{path} was trained by another release of efire. Train it again.")
            arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
        return extractor_class(header["model"]).restore(Parameters(arrays, header["names"]))
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a model ({error}). Give a file that `efire train` wrote.") from None
