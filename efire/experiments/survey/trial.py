"""A row of the table, and what its measurement is handed."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from efire.extractors.base import Extractor, load, train
from efire.extractors.registry import settings_for
from efire.text.corpus import corpus_file

Item = TypeVar("Item")
Split = Literal["dev", "test"]
# The spaCy model of the rows that use word vectors.
VECTORS = "en_core_web_lg"


@dataclass
class Trial:
    # The folder of each data set that the row names.
    folders: dict[str, Path]
    scratch: Path
    split: Split = "test"
    most: int | None = None
    seed: int = 0
    # CPU seconds by activity, and the number of items that were timed as "extraction".
    seconds: dict[str, float] = field(default_factory=dict)
    extracted: int = 0

    def file(self, data: str, split: str | None = None) -> Path:
        """A split of a data set: by default, the one to score on."""

        return corpus_file(self.folders[data], split or self.split)

    def sample(self, items: Sequence[Item], most: int | None = None) -> list[Item]:
        """No more than the user, or the row, allows. The same places are drawn from any list of this length."""
        count = min(len(items), self.most or len(items), most or len(items))
        return [items[place] for place in sorted(random.Random(self.seed).sample(range(len(items)), count))]

    @contextmanager
    def timing(self, activity: Literal["training", "extraction"], items: int = 0) -> Iterator[None]:
        started = time.process_time()
        yield
        self.seconds[activity] = self.seconds.get(activity, 0) + time.process_time() - started
        self.extracted += items

    def train(self, corpus: Path, model: str, **options: Any) -> Extractor:
        """As `efire train` does it, and read back from its file, which is `scratch / model`."""
        with self.timing("training"):
            train(corpus, self.scratch / model, settings_for(model, seed=self.seed, **options))
        return load(self.scratch / model)


@dataclass(frozen=True)
class Row:
    name: str
    # The folders that it reads, such as semeval2010.
    data: tuple[str, ...]
    # Gives its figures by name, the main one first.
    measure: Callable[[Trial], dict[str, float]]
    published: str = ""
    # What its speed counts.
    unit: str = "pairs"
    # The optional packages and spaCy models that it imports.
    needs: tuple[str, ...] = ()
