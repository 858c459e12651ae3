"""The stages of a run as Prefect tasks. Each step of a stage is a task within it, cached and retried on its own."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from prefect import State, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, Failed
from prefect.transactions import CommitMode, get_transaction

from efire import pipeline
from efire.engine.runner import Runner
from efire.engine.terminal import printable
from efire.job import Job
from efire.read.sources import Given
from efire.result import Result
from efire.runs.publish import Draft, GateError, Outcome
from efire.tasks.reporting import cancellable

NOTES_SHOWN = 3
# Neither a closure nor a parameter of the task, since Prefect sends both to Dask's workers.
_work: ContextVar[Callable[[], State[Any]]] = ContextVar("work")


def _stage() -> State[Any]:
    # A finished step stays finished. Prefect would roll the stage and all its steps back when one is retried.
    transaction = get_transaction()
    assert transaction
    transaction.commit_mode = CommitMode.EAGER
    with cancellable():
        state = _work.get()()
    transaction.children.clear()
    return state


def _as_task(name: str, description: str | None, work: Callable[[], State[Any]]) -> State[Any]:
    as_task = task(name=name, task_run_name=name, description=description, cache_policy=NO_CACHE, persist_result=False)
    token = _work.set(work)
    try:
        return as_task(_stage)(return_state=True)
    finally:
        _work.reset(token)


def stage_task(name: str, stage: pipeline.Stage) -> pipeline.Stage:
    def work(run: Runner, given: Given) -> State[Any]:
        before = len(run.outputs)
        stage(run, given)
        cached = [output.cached for output in run.outputs[before:]]
        state = "Skipped" if not cached else "Cached" if all(cached) else "Completed"
        return Completed(name=state, message=f"{stage.__doc__} Steps: {len(cached)}, cached: {sum(cached)}.")

    return lambda run, given: _as_task(name, stage.__doc__, lambda: work(run, given)).result()


ingest = stage_task("Ingest", pipeline.ingest)
names = stage_task("Names", pipeline.names)
constraints = stage_task("Constraints", pipeline.constraints)
redundancy = stage_task("Redundancy", pipeline.redundancy)
easy_first = stage_task("Easy first", pipeline.easy_first)
evidence = stage_task("Evidence", pipeline.evidence)
ilp = stage_task("ILP", pipeline.ilp)
evaluate = stage_task("Evaluate", pipeline.evaluate)


def quality_gate(job: Job, draft: Draft) -> Outcome:
    """Compare the run with the latest one, and refuse it if it differs by more than the job allows."""
    judged: list[Outcome] = []

    def work() -> State[Any]:
        judged.append(outcome := draft.judge(job.gate, job.trial))
        if outcome.is_refused:
            get_run_logger().error("%s", printable(outcome))
            return Failed(name="Refused", message=str(outcome), data=GateError(str(outcome)))
        if job.max_changed is None and job.max_p25_drop is None:
            return Completed(name="Skipped", message="The job sets neither max_changed nor max_p25_drop.")
        if not outcome.previous:
            return Completed(name="Skipped", message="There is no earlier run to compare with.")
        return Completed(message="; ".join(outcome.faults) or f"It is within the limits of {outcome.previous}.")

    state = _as_task("Quality gate", quality_gate.__doc__, work)
    if not judged:  # it broke, and did not refuse
        state.result()
    return judged[0]


def publish(job: Job, draft: Draft, outcome: Outcome) -> None:
    """Keep the run, and make it the latest unless it is a trial or was refused."""

    def work() -> State[Any]:
        job.publish(draft, outcome)
        if outcome.is_trial or outcome.is_refused:
            return Completed(name="Skipped", message=f"Not published, but kept as {outcome.run}.")
        return Completed(message=str(outcome))

    _as_task("Publish", publish.__doc__, work).result()


def overview(outcome: Outcome) -> str:
    result = Result(outcome.run)
    notes = [f"Note: {note}" for note in result.summary["notes"]]
    more = [f"{len(notes) - NOTES_SHOWN} more notes are in the log."] * (len(notes) > NOTES_SHOWN)
    return "\n".join([str(outcome), repr(result), *notes[:NOTES_SHOWN], *more])
