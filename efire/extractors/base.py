"""What every extractor offers, and how one is trained, saved and loaded."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from efire.engine.writing import replacing
from efire.errors import InputError
from efire.extractors.registry import Training, entry_named
from efire.extractors.scope import Scope
from efire.text.documents import Document, read_documents
from efire.text.parsing import ENGLISH

FORMAT_VERSION = 1

Matrix = NDArray[np.float32]
Report = Callable[[float], None]
Item = TypeVar("Item")


class Parameters(NamedTuple):
    """All that a trained model holds, as plain data: a model file can run no code."""

    arrays: dict[str, NDArray[Any]]
    names: dict[str, Any]


class Found(NamedTuple):
    """A mention. Its scores sum to at most 1, so relations that are scored independently are a mention each."""

    subject: str
    object: str
    scores: Mapping[str, float]
    document: str = ""
    sentence: str = ""
    subject_type: str | None = None
    object_type: str | None = None


class Extractor(ABC):
    """Turns documents into mentions. One that is trained also has `train`, `parameters` and `restore`."""

    # What it asks of a document: spaCy's parse, and entities, which are looked for where none are given.
    parses = False
    entities = False
    spacy_model = ENGLISH
    # What it finds in one document depends on the others.
    whole_corpus = False
    # The pairs that it may speak of, if it learnt from chosen ones.
    scope = Scope({}, [], {})

    @abstractmethod
    def extract(self, documents: Iterable[Document]) -> Iterator[Found]: ...

    def read(self, corpus: Path, name: str = "") -> Iterator[Document]:
        return read_documents(corpus, name)

    @classmethod
    def train(cls, corpus: Path, settings: Any, report: Report) -> Self:
        """`settings` are of the class that its entry names."""
        raise NotImplementedError

    @classmethod
    def restore(cls, parameters: Parameters) -> Self:
        raise NotImplementedError

    def parameters(self) -> Parameters:
        raise NotImplementedError


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def extractor_class(name: str) -> type[Extractor]:
    return entry_named(name).load()


def train(corpus: Path, out: Path, settings: Training, report: Report = lambda share: None) -> None:
    """Train on a corpus, and save the model as one safetensors file."""
    kind = extractor_class(settings.model)
    with replacing(out, [corpus, *(value for _, value in settings if isinstance(value, Path))]) as draft:
        trained = kind.train(corpus, settings, report)
        arrays, names = trained.parameters()
        header = {"format_version": FORMAT_VERSION, "model": settings.model, "names": names, "scope": trained.scope}
        draft.write_bytes(save(arrays, {"efire": json.dumps(header)}))


def load(path: Path) -> Extractor:
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()["efire"])
            if header["format_version"] != FORMAT_VERSION:
                raise InputError(f"{path} was trained by another release of efire. Train it again.")
            arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
        extractor = extractor_class(header["model"]).restore(Parameters(arrays, header["names"]))
        extractor.scope = Scope(*header.get("scope", extractor.scope))
        return extractor
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a model ({error}). Give a file that `efire train` wrote.") from None
