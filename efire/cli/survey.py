import argparse
from pathlib import Path

from efire.cli.options import add_options, read_options
from efire.cli.server import prefect_session
from efire.engine.terminal import say, show_table
from efire.experiments.survey.request import Survey


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help=Survey.model_fields["data"].description)
    add_options(parser, Survey, only=Survey.model_fields.keys() - {"data"})


def run(options: argparse.Namespace) -> int:
    request = read_options(options, Survey)

    from efire.experiments.survey.table import HEADER, cells, choose_rows

    choose_rows(request)  # Wrong data is reported before Prefect starts.
    with prefect_session():
        from efire.flows.survey import survey

        results = survey(request)
    show_table(f"Scored on {request.split}", HEADER, map(cells, results))
    say(f"The table is {request.out / 'survey.md'}, and its numbers are in survey.json.")
    return 0
