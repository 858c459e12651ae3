"""The stages of a run as Prefect tasks. Each step of a stage is a task within it, cached and retried on its own."""

from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed

from efire import pipeline
from efire.engine.runner import Runner
from efire.read.sources import Given


def stage_task(name: str, stage: pipeline.Stage) -> pipeline.Stage:
    def as_task(run: Runner, given: Given) -> None:
        @task(name=name, task_run_name=name, description=stage.__doc__, cache_policy=NO_CACHE, persist_result=False)
        def run_stage() -> State[Any]:
            before = len(run.outputs)
            stage(run, given)
            cached = [output.cached for output in run.outputs[before:]]
            return Completed(name="Skipped" if not cached else "Cached" if all(cached) else "Completed")

        run_stage(return_state=True).result()

    return as_task


ingest = stage_task("Ingest", pipeline.ingest)
names = stage_task("Names", pipeline.names)
constraints = stage_task("Constraints", pipeline.constraints)
redundancy = stage_task("Redundancy", pipeline.redundancy)
easy_first = stage_task("Easy first", pipeline.easy_first)
evidence = stage_task("Evidence", pipeline.evidence)
ilp = stage_task("ILP", pipeline.ilp)
evaluate = stage_task("Evaluate", pipeline.evaluate)
