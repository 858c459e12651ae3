import argparse
import logging

from efire.cli.options import add_options, read_options
from efire.cli.server import prefect_session
from efire.engine.terminal import say, show_table
from efire.experiments.sets import Experiments, find_sets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, Experiments, positional="sets")


def run(options: argparse.Namespace) -> int:
    request = read_options(options, Experiments)
    find_sets(request)  # A wrong set is reported before Prefect starts.
    _say_each_note_once()
    with prefect_session():
        from efire.flows.experiments import experiments

        studies = experiments(request)
    for study in studies:
        rows = [
            (name, *(f"{each[column]:.3f}" for column in ("p25", "ap", "max_f1", "seconds")))
            for name, each in (study["methods"] | study["baselines"]).items()
        ]
        show_table(study["name"], ("method", "p25", "ap", "max_f1", "seconds"), rows)
    say(f"The report is {request.out / 'report.html'}, and its numbers are in results.json.")
    return 0


def _say_each_note_once() -> None:
    """Every trial of a set would repeat the notes on its input."""
    first: dict[str, logging.LogRecord] = {}
    for handler in logging.getLogger("efire").handlers:
        handler.addFilter(
            lambda record: record.levelno < logging.WARNING or first.setdefault(record.getMessage(), record) is record
        )
