"""Resolve mentions into facts, and publish them."""

from prefect import flow

from efire.job import Job
from efire.pipeline import run_pipeline
from efire.publish import publishing
from efire.tasks.runner import flow_runner


@flow(name="efire-resolve", persist_result=False)
def resolve(job: Job) -> None:
    """Resolve extractor outputs into ranked, conflict-free facts. Steps whose inputs have not changed are reused."""
    given = job.sources()
    with publishing(job.out) as folder, flow_runner(job.settings, job) as run:
        run_pipeline(run, given, folder)
