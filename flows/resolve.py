"""Resolve mentions into facts, and publish them."""

from prefect import flow

from efire.job import Job
from efire.pipeline import Stages, run_pipeline
from efire.runs.publish import Outcome, drafting
from efire.tasks import stages
from efire.tasks.artifacts import show_run
from efire.tasks.orphans import in_turn
from efire.tasks.reporting import FLOW_OPTIONS, conclude, reported
from efire.tasks.runner import flow_runner

PIPELINE = Stages(
    ingest=stages.ingest,
    names=stages.names,
    constraints=stages.constraints,
    redundancy=stages.redundancy,
    easy_first=stages.easy_first,
    evidence=stages.evidence,
    ilp=stages.ilp,
    evaluate=stages.evaluate,
)


@flow(name="efire-resolve", **FLOW_OPTIONS)
@reported
def resolve(job: Job) -> Outcome:
    """Resolve extractor outputs into ranked, conflict-free facts. Steps whose inputs have not changed are reused."""
    with drafting(job.out) as draft, in_turn(draft.scratch):
        given = job.begin(draft)
        with flow_runner(job.settings, job, job.dask) as run:
            run_pipeline(run, given, draft.folder, PIPELINE)
        with draft.closed():
            outcome = stages.quality_gate(job, draft)
            stages.publish(job, draft, outcome)
        conclude(stages.overview(outcome))
        show_run(outcome)
    outcome.require_accepted()
    return outcome
