import argparse
import logging

from efire.cli.options import add_options, read_options
from efire.cli.server import prefect_session
from efire.errors import InputError
from efire.job import Job, job_name

# Names of a configuration file that tell no job from another.
NAMELESS = ("job", "config", "efire")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cron", default="0 2 * * *", metavar="EXPR", help="when to run, in UTC (default: 0 2 * * *)")
    parser.add_argument(
        "--name", help="the deployment's name (default: that of the job's file, or of its result's folder)"
    )
    parser.add_argument("--port", type=int, default=4200, help="of the server, if none is configured (default: 4200)")
    add_options(parser, Job, positional="mentions")


def run(options: argparse.Namespace) -> int:
    job = read_options(options, Job)
    if not 0 < options.port < 2**16:
        raise InputError(f"--port {options.port} is no port. Choose one from 1 to 65535.")
    if options.name and set(options.name) & set("/%&<>"):
        raise InputError(f"--name {options.name}: Prefect allows none of / % & < > in a name.")
    try:
        job.sources()
    except InputError as error:  # the files may yet arrive
        logging.getLogger("efire").warning("As things stand, a run would fail. %s", error)
    with prefect_session(options.port):
        from efire.cli.schedule import Served, serve
        from efire.flows.resolve import resolve
        from efire.tasks.reporting import prefect_name

        named = options.config and options.config.stem not in NAMELESS
        name = options.name or prefect_name(options.config.stem if named else job_name(job.out))
        serve(resolve, Served(name, job, options.config, lambda: read_options(options, Job)), options.cron)
    return 0
