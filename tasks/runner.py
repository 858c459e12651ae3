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

from efire.cache import Cache
from efire.errors import EfireError
from efire.job import CacheOptions
from efire.progress import Report, WatchedRunner, title_of
from efire.read.sources import Source
from efire.settings import Settings
from efire.steps import Output, Step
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
        name=title_of(function),
        retries=len(RETRY_SECONDS),
        retry_delay_seconds=RETRY_SECONDS,
        retry_condition_fn=is_passing,
        cache_policy=NO_CACHE,
        persist_result=False,
    )(function)


@retried
def run_step(run: Callable[[Sequence[object]], Output], inputs: Sequence[object]) -> State[Output]:
    """The inputs are a parameter of their own, from which Prefect draws the graph of the tasks."""
    output = run(inputs)
    for note in output.info.get("notes", ()):
        get_run_logger().warning("%s", note)
    return Completed(name="Cached" if output.cached else "Completed", data=output)


@dataclass
class FlowRunner(WatchedRunner):
    cache: Cache = field(kw_only=True)

    def execute_all(self, step: Step, calls: Sequence[Sequence[object]]) -> list[Output]:
        if len(calls) <= MOST_CACHED_TASKS:
            return self.compute(step, calls)

        def reuse() -> list[Output | None]:
            return [self.cache.fetch(step, inputs, self.settings, self.scratch) for inputs in calls]

        found = retried(reuse).with_options(task_run_name=f"{title_of(step)}: reuse what is unchanged")()
        computed = iter(self.compute(step, [inputs for inputs, output in zip(calls, found, strict=True) if not output]))
        return [output or next(computed) for output in found]

    def compute(self, step: Step, calls: Sequence[Sequence[object]]) -> list[Output]:
        """A task for each call."""
        return super().execute_all(step, calls)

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

    def execute(self, step: Step, inputs: Sequence[object], report: Report) -> Output:
        named, parameters = self.task_for(step, inputs, progress=report, **self.hooks())
        output: Output = named(**parameters, return_state=True).result()
        return output

    def task_for(self, step: Step, inputs: Sequence[object], **hooks: Any) -> tuple[Task[..., Any], dict[str, Any]]:
        files = [Path(each.name).name for each in inputs if isinstance(each, Source)]
        name = " ".join([title_of(step), *files])
        named = run_step.with_options(name=title_of(step), description=step.__doc__, task_run_name=lambda: name)
        run = partial(self.cache.run, step, settings=self.settings, scratch=self.scratch, **hooks)
        return named, {"run": run, "inputs": inputs}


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
