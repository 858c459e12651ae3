"""Run steps, and hand each the tables that it declares."""

import logging
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from efire.engine.database import Database
from efire.engine.steps import Arguments, Call, ContractError, Output, Report, Step, Work
from efire.engine.tables import is_file, open_tables, table_named
from efire.settings import Settings

log = logging.getLogger("efire")


def execute(call: Call[Any], settings: Settings, folder: Path, **hooks: Any) -> Output[Any]:
    """Run a step into the empty `folder`. `hooks` are further fields of `Work`."""
    started, step = time.perf_counter(), call.step
    files = {name: [output.path(name) for output in parts] for name, parts in call.tables.items()}
    with (
        tempfile.TemporaryDirectory(prefix="scratch-", dir=folder.parent) as scratch,
        Database(folder.parent, settings.memory_limit, settings.threads) as db,
    ):
        open_tables(db, {name: parts for name, parts in files.items() if not is_file(name)})
        work = Work(db, folder, Path(scratch), files, settings.threads, **hooks)
        function: Callable[..., Any] = step.function
        report = function(work, *call.arguments, **step.settings(settings))
    written = {path.name.removesuffix(".parquet") for path in folder.iterdir()}
    if odd := (written ^ set(step.writes)) - set(step.may_write):
        raise ContractError(f"{step.name} and its declaration differ on writing {', '.join(sorted(odd))}.")
    return Output(step.name, folder, report, work.notes, time.perf_counter() - started, step.summarised)


@dataclass
class Runner:
    """Runs steps one after another under `scratch`. `tables` holds the latest of all that they wrote."""

    settings: Settings
    scratch: Path
    outputs: list[Output[Any]] = field(default_factory=list)
    tables: dict[str, list[Output[Any]]] = field(default_factory=dict)
    # Each table that a step took to be absent, and that step.
    missed: dict[str, str] = field(default_factory=dict)

    def __call__(
        self, step: Step[Arguments, Report], *arguments: Arguments.args, **settings: Arguments.kwargs
    ) -> Output[Report]:
        return self.each([step.on(*arguments, **settings)])[0]

    def each(self, calls: Iterable[Call[Report]]) -> list[Output[Report]]:
        """Run independent calls of one step. Each writes a part of its tables."""
        return self._run([replace(call, tables=self._inputs(call.step)) for call in calls])

    def sharded(self, call: Call[Report]) -> list[Output[Report]]:
        """Run a step once for each shard of the mentions."""
        tables = self._inputs(call.step)
        split = [name for name in tables if not is_file(name) and table_named(name).sharded]
        count = min(self.shard_count(), *(len(tables[name]) for name in split))
        shards = [tables | {name: tables[name][start::count] for name in split} for start in range(count)]
        return self._run([replace(call, tables=shard) for shard in shards])

    def reports(self, step: Step[..., Report]) -> list[Report]:
        return [output.report for output in self.outputs if output.step == step.name]

    def paths(self, name: str) -> list[Path]:
        """The parts of a table or file: none, if no step wrote it."""
        return [output.path(name) for output in self.tables.get(name, ())]

    def database(self, tables: str) -> Database:
        """For reading some of the tables outside a step."""
        db = Database()
        open_tables(db, {name: self.paths(name) for name in tables.split()})
        return db

    def branch(self, settings: Settings | None = None, keeping: str = "") -> Self:
        """A runner of the same kind that starts afresh, but for the tables that it is `keeping`."""
        tables = {name: self.tables[name] for name in keeping.split() if name in self.tables}
        return replace(self, settings=settings or self.settings, outputs=[], tables=tables, missed={})

    def warm_engine(self) -> Database:
        """While this is open, steps need not start DuckDB anew."""
        return Database(self.scratch, self.settings.memory_limit, self.settings.threads)

    def shard_count(self) -> int:
        """One machine needs only one."""
        return 1

    def execute_all(self, calls: Sequence[Call[Any]]) -> list[Output[Any]]:
        """The calls are of one step, and there is at least one."""
        return [execute(call, self.settings, Path(tempfile.mkdtemp(dir=self.scratch))) for call in calls]

    def _inputs(self, step: Step[..., Report]) -> dict[str, list[Output[Any]]]:
        if lacking := [name for name in step.reads if not self.tables.get(name)]:
            raise ContractError(f"{step.name} reads {', '.join(lacking)}, which no step before it wrote.")
        self.missed |= {name: step.name for name in step.may_read if not self.tables.get(name)}
        return {name: self.tables.get(name, []) for name in (*step.reads, *step.may_read)}

    def _run(self, calls: Sequence[Call[Any]]) -> list[Output[Any]]:
        if not calls:
            return []
        outputs, step = self.execute_all(calls), calls[0].step
        for name in (*step.writes, *step.may_write):
            parts = [output for output in outputs if output.path(name).exists()]
            if parts and name in self.missed:
                raise ContractError(f"{step.name} writes {name}, which {self.missed[name]} has already gone without.")
            earlier = self.tables.get(name, []) if table_named(name).gathered or not parts else []
            self.tables[name] = earlier + parts
        for note in dict.fromkeys(note for output in outputs for note in output.notes):
            log.warning("%s", note)
        self.outputs += outputs
        return outputs
