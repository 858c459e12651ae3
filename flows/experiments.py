"""The paper's experiments."""

from prefect import flow

from efire.engine.steps import Info
from efire.engine.writing import filling
from efire.experiments.report import write_report
from efire.experiments.sets import Experiments
from efire.experiments.study import run_study
from efire.settings import Settings
from efire.tasks.orphans import in_turn
from efire.tasks.reporting import FLOW_OPTIONS, conclude, reported
from efire.tasks.runner import flow_runner


@flow(name="efire-experiments", **FLOW_OPTIONS)
@reported
def experiments(request: Experiments) -> list[Info]:
    """Measure the paper's tables and figures on each data set, and write one report."""
    with in_turn(), filling(request.out) as folder, flow_runner(Settings(), request) as run:
        studies = run_study(run, request)
        write_report(studies, folder)
    conclude(f"The report is {request.out / 'report.html'}.")
    return studies
