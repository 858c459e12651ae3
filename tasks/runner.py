"""Run each step as a Prefect task: named, cached across runs, and retried on passing faults."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from prefect import State, Task, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import task_run
from prefect.states import Completed

from efire.engine.cache import Cache
from efire.engine.progress import Report, WatchedRunner
from efire.engine.source import Source
from efire.engine.steps import Call, Output
from efire.errors import EfireError
from efire.settings import Settings
from efire.settings.cache import CacheOptions
from efire.tasks.artifacts import has_ui, progress_artifact
from efire.tasks.reporting import cancellable, logging_to_the_run

RETRY_SECONDS = [1.0, 3.0, 9.0]
# Past this, unchanged files share one task: a task costs more than checking a file, and clutters the UI.
MOST_CACHED_TASKS = 5
LASTING_FAULTS = (FileNotFoundError, PermissionError, IsADirectoryError, NotADirectoryError, FileExistsError)


def is_passing(task: object, run: object, state: State[Any]) -> bool:
    """A fault of the disk or the network may pass. Bad input and our own mistakes will not."""
    return isinstance(state.data, OSError) and not isinstance(state.data, LASTING_FAULTS)


def retried(function: Any) -> Task[..., Any]:
    # Prefect's own cache is off: it would pickle a second record of each step, and trust files that it cannot see.
    return task(
        name=function.__name__.replace("_", " "),
        retries=len(RETRY_SECONDS),
        retry_delay_seconds=RETRY_SECONDS,
        retry_condition_fn=is_passing,
        cache_policy=NO_CACHE,
        persist_result=False,
    )(function)


@retried
def run_step(run: Callable[[], Output[Any]], inputs: Sequence[object]) -> State[Output[Any]]:
    """The `inputs` are there for Prefect, which draws the graph of the tasks from them."""
    with cancellable():
        output = run()
    if has_ui():
        get_run_logger().info("%s: %s", task_run.name, counts(output))
    return Completed(name="Cached" if output.cached else "Completed", data=output)


def counts(output: Output[Any]) -> str:
    """One line on a step: the rows of its tables, its figures for the summary, and its time."""
    from pyarrow.parquet import read_metadata

    parts = []
    if rows := [f"{path.stem} {read_metadata(path).num_rows:,}" for path in sorted(output.folder.glob("*.parquet"))]:
        parts.append("rows of " + ", ".join(rows))
    report = (
        {name: value for name, value in output.report.items() if value != 0 or value is False}
        if output.summarised
        else {}
    )
    if numbers := [f"{name} {_number(value)}" for name, value in report.items() if isinstance(value, int | float)]:
        parts.append(", ".join(numbers))
    parts.append("from the cache" if output.cached else f"{output.seconds:.2f} s")
    return "; ".join(parts).replace("_", " ")


def _number(value: float) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else f"{round(value, 4):,}"


def distinct_names(sources: Iterable[Source]) -> dict[str, str]:
    """For the `name` of each, as few of its folders as tell it from the others."""
    namesakes = defaultdict(set)
    for source in sources:
        namesakes[Path(source.name).name].add(source.name)
    names: dict[str, str] = {}
    for paths in namesakes.values():
        for depth in range(1, max(len(Path(path).parts) for path in paths) + 1):
            tails = {path: str(Path(*Path(path).parts[-depth:])) for path in paths}
            if len(set(tails.values())) == len(paths):
                break
        names |= tails
    return names


def _sources(call: Call[Any]) -> list[Source]:
    return [each for each in call.arguments if isinstance(each, Source)]


@dataclass
class FlowRunner(WatchedRunner):
    cache: Cache = field(kw_only=True)
    # What the tasks of the present step call each of its files.
    file_names: dict[str, str] = field(default_factory=dict, kw_only=True)

    def execute_all(self, calls: Sequence[Call[Any]]) -> list[Output[Any]]:
        self.file_names = distinct_names(source for call in calls for source in _sources(call))
        if len(calls) <= MOST_CACHED_TASKS:
            return self.compute(calls)

        def reuse() -> list[Output[Any] | None]:
            found = [self.cache.fetch(call, self.settings, self.scratch) for call in calls]
            get_run_logger().info("%s: %d of %d from the cache", calls[0].step.title, sum(map(bool, found)), len(found))
            return found

        found = retried(reuse).with_options(task_run_name=f"{calls[0].step.title}: reuse what is unchanged")()
        changed = [call for call, output in zip(calls, found, strict=True) if not output]
        computed = iter(self.compute(changed) if changed else ())
        return [output or next(computed) for output in found]

    def compute(self, calls: Sequence[Call[Any]]) -> list[Output[Any]]:
        """A task for each call."""
        return super().execute_all(calls)

    @contextmanager
    def progress(self, title: str) -> Iterator[Report]:
        def report(share: float) -> None:
            bar(share)
            artifact(share)

        with super().progress(title) as bar, progress_artifact(title) as artifact:
            yield report

    def hooks(self) -> dict[str, Any]:
        """Further fields of `Work`, for a step that runs in this process."""
        return {}

    def execute(self, call: Call[Any], report: Report) -> Output[Any]:
        named, parameters = self.task_for(call, progress=report, **self.hooks())
        output: Output[Any] = named(**parameters, return_state=True).result()
        return output

    def task_for(self, call: Call[Any], **hooks: Any) -> tuple[Task[..., Any], dict[str, Any]]:
        step = call.step
        name = " ".join([step.title, *(self.file_names[source.name] for source in _sources(call))])
        named = run_step.with_options(name=step.title, description=step.function.__doc__, task_run_name=lambda: name)
        inputs = {part.folder: part for parts in call.tables.values() for part in parts}
        run = partial(self.cache.run, call, self.settings, self.scratch, **hooks)
        return named, {"run": run, "inputs": list(inputs.values())}


@contextmanager
def flow_runner(settings: Settings, options: CacheOptions, dask: str | None = None) -> Iterator[FlowRunner]:
    """For use inside a flow. The folders of its outputs last until the block ends, and must not be changed."""
    cache = Cache(options.cache_folder)
    with logging_to_the_run(), cache.workspace(options.cache_limit) as scratch:
        if not dask:
            yield FlowRunner(settings, scratch, cache=cache)
            return
        if not find_spec("prefect_dask"):
            raise EfireError("--dask needs an optional extra: in the checkout, pip install '.[dask]'.")
        from efire.tasks.cluster import ClusterRunner, joined

        with joined(dask, scratch) as cluster:
            yield ClusterRunner(settings, scratch, cache=cache, dask=cluster)
