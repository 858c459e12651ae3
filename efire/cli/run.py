import argparse

from efire.cli.options import add_options, read_options
from efire.cli.server import prefect_session
from efire.engine.terminal import say
from efire.job import Job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, Job, positional="mentions")


def run(options: argparse.Namespace) -> int:
    job = read_options(options, Job)
    run_flow(job)

    from efire.cli.overview import show_overview
    from efire.runs.folder import read_summary

    show_overview(job.out)
    summary = read_summary(job.out)
    say(f"{len(summary['cached'])} of {len(summary['seconds'])} steps came from the cache in {job.cache_folder}.")
    return 0


def run_flow(job: Job) -> None:
    with prefect_session():
        from efire.flows.resolve import resolve

        resolve(job)
