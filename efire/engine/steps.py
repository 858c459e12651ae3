"""What a step is.

A step is a function with a declaration: the tables that it reads, may read and writes. After `work`, its positional
parameters are its arguments, and its keyword-only ones are the settings that it reads. It sees the tables that it
declares, by name, and no others. A name with a suffix, such as slots.npz, is a file and not a table.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from efire.engine.database import Database
from efire.settings import Settings

Arguments = ParamSpec("Arguments")
Report = TypeVar("Report")
Info = dict[str, Any]
# The default of a keyword-only parameter, which the engine fills from the run's settings.
SETTING: Any = object()


class ContractError(RuntimeError):
    """A step and its declaration disagree, or steps ran in the wrong order. It is a fault in efire."""


@dataclass(frozen=True)
class Work:
    """What a running step is handed."""

    db: Database
    folder: Path
    scratch: Path
    # The parts of each table and file that the step reads.
    files: dict[str, list[Path]]
    threads: int | None = None
    # Maps a function over batches somewhere else than in this process's threads.
    spread: Callable[..., Iterable[Any]] | None = None
    progress: Callable[[float], None] = lambda share: None
    notes: list[str] = field(default_factory=list)

    def file(self, name: str) -> Path:
        [path] = self.files[name]
        return path

    def save(self, *tables: str) -> None:
        for table in tables:
            self.db.write(table, self.folder / f"{table}.parquet")

    def note(self, *sentences: str) -> None:
        """Tell the user something. It is told again whenever the step is reused."""
        self.notes.extend(sentences)


@dataclass(frozen=True, eq=False)
class Step(Generic[Arguments, Report]):
    function: Callable[Concatenate[Work, Arguments], Report]
    reads: list[str]
    may_read: list[str]
    writes: list[str]
    may_write: list[str]
    summarised: bool
    is_final: Callable[[Any], bool]
    depends_on: list[str] | None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")

    def on(self, *arguments: Arguments.args, **settings: Arguments.kwargs) -> "Call[Report]":
        if settings:
            raise ContractError(f"{self.name} takes {', '.join(settings)} from the run's settings.")
        return Call(self, arguments)

    def settings(self, settings: Settings) -> dict[str, Any]:
        parameters = inspect.signature(self.function).parameters.values()
        return {each.name: getattr(settings, each.name) for each in parameters if each.kind is each.KEYWORD_ONLY}

    def __reduce__(self) -> tuple[Any, ...]:
        return _imported, (self.function.__module__, self.name)


def step(
    *,
    reads: str = "",
    may_read: str = "",
    writes: str = "",
    may_write: str = "",
    summarised: bool = False,
    is_final: Callable[[Any], bool] = lambda report: True,
    depends_on: str | None = None,
) -> Callable[[Callable[Concatenate[Work, Arguments], Report]], Step[Arguments, Report]]:
    """Declare a step. Names are separated by spaces, and a table that it may read is empty if the run lacks it.

    Its report is plain JSON, which goes into summary.json if it is `summarised`. The cache keeps it if it `is_final`.
    A costly step lists the modules and libraries that it `depends_on`: an upgrade of the rest then leaves it cached.
    """
    tables = reads.split(), may_read.split(), writes.split(), may_write.split()
    code = None if depends_on is None else depends_on.split()
    return lambda function: Step(function, *tables, summarised, is_final, code)


@dataclass(frozen=True)
class Output(Generic[Report]):
    """A finished step. A cached one has the `digests` of its files."""

    step: str
    folder: Path
    report: Report
    notes: list[str]
    seconds: float
    summarised: bool = False
    digests: dict[str, str] | None = None
    cached: bool = False

    def path(self, name: str) -> Path:
        return self.folder / (name if "." in name else f"{name}.parquet")


@dataclass(frozen=True)
class Call(Generic[Report]):
    """A step with its arguments, and for each table that it reads, the outputs that hold its parts."""

    step: Step[..., Report]
    arguments: tuple[Any, ...] = ()
    tables: dict[str, list[Output[Any]]] = field(default_factory=dict)


def _imported(module: str, name: str) -> Any:
    from importlib import import_module

    return getattr(import_module(module), name)
