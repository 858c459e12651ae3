import argparse
from typing import TYPE_CHECKING

from efire.cli.options import add_options, read_options
from efire.cli.server import prefect_session
from efire.engine.terminal import say
from efire.job import Job

if TYPE_CHECKING:
    from efire.runs.publish import Outcome


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, Job, positional="mentions")


def run(options: argparse.Namespace) -> int:
    job = read_options(options, Job)
    show_outcome(outcome := run_flow(job))

    from efire.runs.folder import read_summary

    summary = read_summary(outcome.run)
    say(f"{len(summary['cached'])} of {len(summary['seconds'])} steps came from the cache in {job.cache_folder}.")
    return 0


def run_flow(job: Job) -> "Outcome":
    with prefect_session():
        from efire.flows.resolve import resolve

        return resolve(job)


def show_outcome(outcome: "Outcome") -> None:
    from efire.cli.overview import show_overview

    show_overview(outcome.run if outcome.is_trial else outcome.out)
    if outcome.is_trial:
        say(outcome)
