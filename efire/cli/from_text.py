import argparse

from efire.cli.options import add_options, read_options
from efire.cli.server import prefect_session
from efire.extractors.settings import TextJob


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, TextJob, positional="text")


def run(options: argparse.Namespace) -> int:
    job = read_options(options, TextJob)
    with prefect_session():
        from efire.flows.text import from_text

        from_text(job)

    from efire.cli.overview import show_overview

    show_overview(job.out)
    return 0
