"""The paper's experiments."""

from prefect import flow

from efire.engine.steps import Info
from efire.engine.writing import filling
from efire.experiments.report import write_report
from efire.experiments.sets import Experiments
from efire.experiments.study import run_study
from efire.settings import Settings
from efire.tasks.runner import flow_runner


@flow(name="efire-experiments", persist_result=False)
def experiments(request: Experiments) -> list[Info]:
    """Measure the paper's tables and figures on each data set, and write one report."""
    with filling(request.out) as folder, flow_runner(Settings(), request) as run:
        studies = run_study(run, request)
        write_report(studies, folder)
    return studies
