"""What a step is, and how one is run.

A step is a function whose signature is its whole declaration: after `work`, the positional parameters are its inputs
and the keyword-only ones are the settings it reads. It sees the tables of its inputs by name, writes its own into
`work.folder`, and returns what it has to report. A `Runner` decides where the folder is and whether to reuse one.
"""

import inspect
import logging
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from efire.database import Database
from efire.settings import Settings

Info = dict[str, Any]
Step = Callable[..., Info | None]
log = logging.getLogger("efire")


@dataclass(frozen=True)
class Output:
    """A finished step. `info` is plain JSON, and its `notes` are sentences for the user."""

    step: str
    folder: Path
    info: Info
    seconds: float
    digest: str = ""
    cached: bool = False

    def table(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"


@dataclass(frozen=True)
class Work:
    """What a running step is handed."""

    db: Database
    folder: Path
    scratch: Path
    threads: int | None = None
    # Maps a function over batches somewhere else than in this process's threads.
    spread: Callable[..., Iterable[Any]] | None = None
    progress: Callable[[float], None] = lambda share: None

    def save(self, *tables: str) -> None:
        for table in tables:
            self.db.write(table, self.folder / f"{table}.parquet")


def settings_of(step: Step, settings: Settings) -> dict[str, Any]:
    parameters = inspect.signature(step).parameters.values()
    return {each.name: getattr(settings, each.name) for each in parameters if each.kind is each.KEYWORD_ONLY}


def outputs_in(inputs: Iterable[object]) -> Iterator[Output]:
    for each in inputs:
        if isinstance(each, Output):
            yield each
        elif isinstance(each, list | tuple):
            yield from outputs_in(each)


def open_tables(db: Database, outputs: Iterable[Output]) -> None:
    """Make a view of each table. Tables of one name, from several files or shards, become one view."""
    paths = defaultdict(list)
    for output in outputs:
        for path in output.folder.glob("*.parquet"):
            paths[path.stem].append(path)
    for table, parts in paths.items():
        db.view(table, parts)


def execute(step: Step, inputs: Sequence[object], settings: Settings, folder: Path, **hooks: Any) -> Output:
    """Run a step into the empty `folder`. `hooks` are further fields of `Work`."""
    started = time.perf_counter()
    with (
        tempfile.TemporaryDirectory(prefix="scratch-", dir=folder.parent) as scratch,
        Database(folder.parent, settings.memory_limit, settings.threads) as db,
    ):
        open_tables(db, outputs_in(inputs))
        work = Work(db, folder, Path(scratch), settings.threads, **hooks)
        info = step(work, *inputs, **settings_of(step, settings))
    return Output(step.__name__, folder, info or {}, time.perf_counter() - started)


@dataclass
class Runner:
    """Runs steps one after another under `scratch`, and remembers their outputs."""

    settings: Settings
    scratch: Path
    outputs: list[Output] = field(default_factory=list)

    def __call__(self, step: Step, *inputs: object) -> Output:
        return self.each(step, [inputs])[0]

    def each(self, step: Step, calls: Sequence[Sequence[object]]) -> list[Output]:
        """Run a step once for each set of inputs. The calls are independent."""
        outputs = self.execute_all(step, calls)
        for note in dict.fromkeys(note for output in outputs for note in output.info.get("notes", ())):
            log.warning("%s", note)
        self.outputs += outputs
        return outputs

    def execute_all(self, step: Step, calls: Sequence[Sequence[object]]) -> list[Output]:
        return [execute(step, inputs, self.settings, Path(tempfile.mkdtemp(dir=self.scratch))) for inputs in calls]

    def warm_engine(self) -> Database:
        """While this is open, steps need not start DuckDB anew."""
        return Database(self.scratch, self.settings.memory_limit, self.settings.threads)

    def shards(self, files: list[Output]) -> list[list[Output]]:
        """Split ingested files into the groups that are summed apart. One machine needs only one."""
        return [files]
