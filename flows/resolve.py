"""Resolve mentions into facts, and publish them."""

from prefect import flow

from efire.job import Job
from efire.pipeline import Stages, run_pipeline
from efire.runs.publish import latest_run
from efire.tasks import stages
from efire.tasks.artifacts import has_ui, show_run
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


@flow(name="efire-resolve", persist_result=False)
def resolve(job: Job) -> None:
    """Resolve extractor outputs into ranked, conflict-free facts. Steps whose inputs have not changed are reused."""
    given = job.sources()
    with job.publishing(given) as folder, flow_runner(job.settings, job, job.dask) as run:
        run_pipeline(run, given, folder, PIPELINE)
        if has_ui():
            # As a state, so that a fault in showing the result does not lose it.
            show_run(folder, latest_run(job.out), return_state=True)
