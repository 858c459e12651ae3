"""Run each step as a Prefect task: named, cached across runs, and retried on passing faults."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from prefect import State, Task, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed

from efire.engine.cache import Cache
from efire.engine.progress import Report, WatchedRunner
from efire.engine.source import Source
from efire.engine.steps import Call, Output
from efire.errors import EfireError
from efire.settings import Settings
from efire.settings.cache import CacheOptions
from efire.tasks.artifacts import progress_artifact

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
    output = run()
    for note in output.notes:
        get_run_logger().warning("%s", note)
    return Completed(name="Cached" if output.cached else "Completed", data=output)


@dataclass
class FlowRunner(WatchedRunner):
    cache: Cache = field(kw_only=True)

    def execute_all(self, calls: Sequence[Call[Any]]) -> list[Output[Any]]:
        if len(calls) <= MOST_CACHED_TASKS:
            return self.compute(calls)

        def reuse() -> list[Output[Any] | None]:
            return [self.cache.fetch(call, self.settings, self.scratch) for call in calls]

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
        name = " ".join([step.title, *(Path(each.name).name for each in call.arguments if isinstance(each, Source))])
        named = run_step.with_options(name=step.title, description=step.function.__doc__, task_run_name=lambda: name)
        inputs = {part.folder: part for parts in call.tables.values() for part in parts}
        run = partial(self.cache.run, call, self.settings, self.scratch, **hooks)
        return named, {"run": run, "inputs": list(inputs.values())}


@contextmanager
def flow_runner(settings: Settings, options: CacheOptions, dask: str | None = None) -> Iterator[FlowRunner]:
    """For use inside a flow. The folders of its outputs last until the block ends, and must not be changed."""
    cache = Cache(options.cache_folder)
    with cache.workspace(options.cache_limit) as scratch:
        if not dask:
            yield FlowRunner(settings, scratch, cache=cache)
            return
        if not find_spec("prefect_dask"):
            raise EfireError("--dask needs an optional extra: in the checkout, pip install '.[dask]'.")
        from efire.tasks.cluster import ClusterRunner, joined

        with joined(dask, scratch) as cluster:
            yield ClusterRunner(settings, scratch, cache=cache, dask=cluster)
