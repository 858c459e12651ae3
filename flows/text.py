"""From documents to facts."""

from prefect import flow

from efire.extractors.settings import TextJob
from efire.flows.resolve import resolve
from efire.from_text import text_to_mentions
from efire.runs.publish import Outcome
from efire.tasks.reporting import FLOW_OPTIONS, reported
from efire.tasks.runner import flow_runner


@flow(name="efire-from-text", **FLOW_OPTIONS)
@reported
def from_text(job: TextJob) -> Outcome:
    """Extract mentions from documents, with the extractors that fit what is given, and resolve them into facts."""
    with flow_runner(job, job) as run:
        resolving = text_to_mentions(run, job)
    return resolve(resolving)
