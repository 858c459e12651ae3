import argparse
import logging

from efire.cli.options import add_options, read_options
from efire.cli.server import prefect_session
from efire.errors import InputError
from efire.job import Job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cron", default="0 2 * * *", metavar="EXPR", help="when to run, in UTC (default: 0 2 * * *)")
    parser.add_argument("--name", default="serve", help="the deployment's name: one for each job (default: serve)")
    parser.add_argument("--port", type=int, default=4200, help="of the server, if none is configured (default: 4200)")
    add_options(parser, Job, positional="mentions")


def run(options: argparse.Namespace) -> int:
    job = read_options(options, Job)
    if not 0 < options.port < 2**16:
        raise InputError(f"--port {options.port} is no port. Choose one from 1 to 65535.")
    try:
        job.sources()
    except InputError as error:  # the files may yet arrive
        logging.getLogger("efire").warning("As things stand, a run would fail. %s", error)
    with prefect_session(options.port):
        from efire.cli.schedule import serve
        from efire.flows.resolve import resolve

        serve(resolve, job, options.name, options.cron)
    return 0
