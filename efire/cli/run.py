import argparse

from efire.cli.options import add_options, read_options
from efire.job import Job
from efire.tasks.server import prefect_session


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, Job, positional="mentions")


def run(options: argparse.Namespace) -> int:
    job = read_options(options, Job)
    run_flow(job)

    from efire.cli.overview import show_overview

    show_overview(job.out)
    return 0


def run_flow(job: Job) -> None:
    with prefect_session():
        from efire.flows.resolve import resolve

        resolve(job)
