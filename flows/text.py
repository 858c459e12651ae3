"""From text and a knowledge base to facts."""

from prefect import flow

from efire.extractors.settings import TextJob
from efire.flows.resolve import resolve
from efire.from_text import text_to_mentions
from efire.tasks.runner import flow_runner


@flow(name="efire-from-text", persist_result=False)
def from_text(job: TextJob) -> None:
    """Label text from a knowledge base, train an extractor on it, extract mentions and resolve them into facts."""
    with flow_runner(job, job) as run:
        resolving = text_to_mentions(run, job)
    resolve(resolving)
