"""The survey's extractors, each measured."""

from prefect import flow

from efire.engine.steps import Info
from efire.engine.writing import filling
from efire.experiments.survey.request import Survey
from efire.experiments.survey.table import run_rows, write_table
from efire.settings import Settings
from efire.tasks.orphans import in_turn
from efire.tasks.reporting import FLOW_OPTIONS, conclude, reported
from efire.tasks.runner import flow_runner


@flow(name="efire-survey", **FLOW_OPTIONS)
@reported
def survey(request: Survey) -> list[Info]:
    """Train and score each row's extractor on its benchmark, and write one table."""
    with in_turn(), filling(request.out) as folder, flow_runner(Settings(), request) as run:
        results = run_rows(run, request)
        write_table(results, folder)
    conclude(f"The table is in {request.out}.")
    return results
