import argparse
import os

from efire.cli.options import add_options, read_options
from efire.cli.run import show_outcome
from efire.job import Job, run_directly


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, Job, positional="mentions")


def run(options: argparse.Namespace) -> int:
    # Nothing here needs BLAS's threads, which spin on the cores that DuckDB wants.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    job = read_options(options, Job)
    show_outcome(run_directly(job))
    return 0
